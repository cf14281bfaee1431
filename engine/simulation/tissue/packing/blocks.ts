import { vec3d } from 'wgpu-matrix';
import * as L from '../../../../shaders/layout.ts';
import { sum } from '../../../core/math.ts';
import type { VolumeMuscle } from '../model.ts';
import type { BellyShape } from './belly.ts';
import { LANES, PADDING } from './colouring.ts';
import { along, type Material, mobilityAlong, sweptShear } from './material.ts';
import type { WordBuffer } from './words.ts';

/** A muscle as the packer's parts see it. */
export interface MuscleInPacking {
  readonly muscle: VolumeMuscle;
  readonly material: Material;
  readonly shape?: BellyShape;
  /** Its first vertex in the pooled arrays. */
  readonly firstVertex: number;
}

/** Writes the tets in `order`, and returns their address. */
export function packBlocks(
  out: WordBuffer,
  { muscle, material, firstVertex }: MuscleInPacking,
  order: Int32Array,
): number {
  const { tets } = muscle.lattice;
  const at = out.allocate((order.length / LANES) * L.BLOCK_STRIDE);
  for (let slot = 0; slot < order.length; slot++) {
    const lane = slot % LANES;
    const block = at + ((slot - lane) / LANES) * L.BLOCK_STRIDE;
    // Padding repeats the block's first tet without stiffness, so that it has a sound F and moves nothing.
    const tet = order[slot] === PADDING ? order[slot - lane] : order[slot];
    const frame = fibreFrame(muscle.fibres.subarray(3 * tet, 3 * tet + 3));
    for (let corner = 0; corner < 4; corner++) {
      out.setWord(block + L.TET_VERTICES + corner, lane, firstVertex + tets[4 * tet + corner]);
    }
    for (let i = 0; i < 9; i++) {
      const gradient = along(material.gradients, 4 * tet + 1 + (i % 3), frame[Math.floor(i / 3)]);
      out.setFloat(block + L.TET_INVERSE_REST + i, lane, gradient);
    }
    if (order[slot] === PADDING) continue;
    const mobilities = frame.map((axis) => mobilityAlong(material, tets, tet, axis));
    const mobility = sum(mobilities);
    out.setFloat(block + L.TET_MOBILITY, lane, mobility);
    out.setFloat(block + L.TET_FIBRE_MOBILITY, lane, mobilities[0]);
    out.setFloat(block + L.TET_SHEAR, lane, sweptShear(material.shear[tet], mobility));
    out.setFloat(block + L.TET_BULK, lane, material.bulk[tet]);
    out.setFloat(block + L.TET_MUSCLE, lane, material.contractile[tet]);
    out.setFloat(block + L.TET_TENDON, lane, material.tendon[tet]);
    out.setFloat(block + L.TET_FILLED, lane, material.filled[tet]);
  }
  return at;
}

const frameAxes = [vec3d.create(), vec3d.create(), vec3d.create()];

/** A right-handed frame whose first axis is the fibre. Valid until the next call. */
export function fibreFrame(fibre: Float32Array): readonly Float64Array[] {
  const [x, y, z] = frameAxes;
  vec3d.normalize(fibre, x);
  vec3d.normalize(vec3d.cross(x, Math.abs(x[0]) < 0.7 ? [1, 0, 0] : [0, 1, 0], y), y);
  vec3d.cross(x, y, z);
  return frameAxes;
}
