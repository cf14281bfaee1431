import * as L from '../../../shaders/layout.ts';
import type { PackedTissue } from './packing/pack.ts';

// The state as the first releases saved it: eight doubles, the inputs, and then quads. Those were eleven for each vertex,
// as now; four and a quarter for each anchor; and for each muscle its summary, its cage's inverse and three cage arrays.

export const FIRST_OWN_BYTES = 64;

function summaryStarts({ vertexCount, muscles }: PackedTissue): number[] {
  const anchors = muscles.reduce((count, { anchors }) => count + anchors.count, 0);
  const starts = [11 * vertexCount + 4 * anchors + Math.ceil((anchors + muscles.length) / 4)];
  for (const [i, { cageSize }] of muscles.entries()) starts.push(starts[i] + 1 + cageSize ** 2 / 4 + 3 * cageSize);
  return starts;
}

export const firstStateBytes = (packed: PackedTissue): number =>
  FIRST_OWN_BYTES + 16 * (packed.inputQuads + summaryStarts(packed)[packed.muscles.length]);

/** Today's `carried` quads, with the shape and the summaries of the `first`. The next tick must be a jump, which finds the rest. */
export function migrateCarried(packed: PackedTissue, first: Float32Array): Float32Array<ArrayBuffer> {
  const carried = new Float32Array(4 * packed.carried.count);
  carried.set(first.subarray(0, 4 * packed.header(L.STEPS)));
  const records = new Uint32Array(packed.model.buffer, 16 * packed.header(L.MUSCLES));
  for (const [muscle, start] of summaryStarts(packed).slice(0, -1).entries()) {
    carried.set(first.subarray(4 * start, 4 * start + 4), 4 * records[4 * muscle * L.MUSCLE_STRIDE + L.MUSCLE_SUMMARY]);
  }
  return carried;
}
