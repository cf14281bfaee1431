import type { Cage } from '../../core/geometry/lattice.ts';
import { inverse, marked } from '../../core/geometry/subsets.ts';
import { perAxis } from '../../core/geometry/triangles.ts';
import type { Vec3 } from '../../core/geometry/vectors.ts';
import { outOfFrame } from './frame.ts';
import { type KuhnGrid, slotAt, slotCentre, slotCorners, slotCount, slotMesh } from './kuhn.ts';

/** A grid with `factor` fine cells to each side of its own, which starts `offset` fine cells before the fine one. */
export interface Coarsening {
  readonly factor: number;
  readonly offset: Vec3;
}

/** The coarse tets that hold one of the fine grid's `slots`. */
export function nestedCage(fine: KuhnGrid, slots: Uint32Array, coarsening: Coarsening): Cage {
  const { factor, offset } = coarsening;
  const cells = coarseCells(fine.cells, coarsening);
  const origin = outOfFrame(fine, [-offset[0], -offset[1], -offset[2]]);
  const axes = fine.axes.map((edge) => perAxis((axis) => factor * edge[axis]));
  const parentSlots = slots.map((slot) => parentSlot(cells, coarsening, slotCentre(fine.cells, slot)));
  const kept = new Uint8Array(slotCount(cells));
  for (const slot of parentSlots) kept[slot] = 1;
  const cageSlots = marked(kept);
  const tetAt = inverse(cageSlots, kept.length);
  return { ...slotMesh({ origin, axes, cells }, cageSlots), parents: parentSlots.map((slot) => tetAt[slot]) };
}

/** The finest coarsening whose cage has at most `maxVertices`, or else a single cell, at the offset that needs fewest. */
export function chooseCoarsening(cells: Vec3, slots: Uint32Array, maxVertices: number): Coarsening {
  // Far-flung tets come first, so that a count can give up early.
  const centres = Array.from(slots, (_, i) => slotCentre(cells, slots[(i * LARGE_PRIME) % slots.length]));
  for (let factor = 2; ; factor++) {
    let best: Coarsening | undefined;
    let limit = maxVertices;
    for (const offset of trialOffsets(cells, factor)) {
      const count = countVertices(cells, centres, { factor, offset }, limit);
      if (count <= limit) [best, limit] = [{ factor, offset }, count - 1];
    }
    if (best) return best;
    if (factor >= Math.max(...cells)) return { factor, offset: [0, 0, 0] };
  }
}

const LARGE_PRIME = 15485863;

/** Along each axis: centred, flush with either end, and quarter steps, which are all there are up to a factor of 4. */
function trialOffsets(cells: Vec3, factor: number): Vec3[] {
  const [xs, ys, zs] = cells.map((count) => {
    const slack = Math.ceil(count / factor) * factor - count;
    return [...new Set([slack / 2, slack, 0, factor / 4, factor / 2, (3 * factor) / 4].map(Math.floor))];
  });
  return xs.flatMap((x) => ys.flatMap((y) => zs.map((z): Vec3 => [x, y, z])));
}

/** Stops counting once past `limit`. */
function countVertices(fineCells: Vec3, centres: readonly Vec3[], coarsening: Coarsening, limit: number): number {
  const cells = coarseCells(fineCells, coarsening);
  const seen = new Uint8Array(slotCount(cells));
  const vertices = new Set<number>();
  const corners = new Uint32Array(4);
  for (let i = 0; i < centres.length && vertices.size <= limit; i++) {
    const slot = parentSlot(cells, coarsening, centres[i]);
    if (seen[slot]) continue;
    seen[slot] = 1;
    slotCorners(cells, slot, corners);
    for (let corner = 0; corner < 4; corner++) vertices.add(corners[corner]);
  }
  return vertices.size;
}

const coarseCells = (fineCells: Vec3, { factor, offset }: Coarsening): Vec3 =>
  perAxis((axis) => Math.ceil((fineCells[axis] + offset[axis]) / factor));

const parentSlot = (cells: Vec3, { factor, offset }: Coarsening, p: Vec3): number =>
  slotAt(cells, (p[0] + offset[0]) / factor, (p[1] + offset[1]) / factor, (p[2] + offset[2]) / factor);
