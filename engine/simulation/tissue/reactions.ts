import * as L from '../../../shaders/layout.ts';
import type { Tissue } from './tissue.ts';

/** The force with which the tissue pulled on each bone through its pins, in the last substep. Newtons, boneCount × 3. */
export async function pinReactions({ packed, solver }: Tissue): Promise<Float64Array> {
  const count = packed.muscles.reduce((sum, { anchors }) => sum + anchors.count, 0);
  const impulses = await solver.read({ first: packed.header(L.ANCHOR_NORMALS), count });
  const records = new Uint32Array(packed.model.buffer, 16 * packed.header(L.ANCHORS));
  const forces = new Float64Array(3 * packed.source.fields.length);
  for (let anchor = 0; anchor < count; anchor++) {
    const [kind, bone] = records.subarray(4 * (anchor * L.ANCHOR_STRIDE + L.ANCHOR_INFO));
    if (kind !== L.PIN) continue;
    const impulse = impulses.subarray(4 * anchor);
    for (let axis = 0; axis < 3; axis++) forces[3 * bone + axis] -= impulse[axis] / packed.substepSeconds ** 2;
  }
  return forces;
}
