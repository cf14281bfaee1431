import type { EmbeddedPoints, TetMesh } from '../../core/geometry/lattice.ts';
import { inverse } from '../../core/geometry/subsets.ts';
import { shapeGradients } from '../../core/geometry/tets.ts';
import { nearestOnTriangle, perAxis } from '../../core/geometry/triangles.ts';
import { intoFrame } from './frame.ts';
import { type KuhnGrid, slotAt, slotCount, unflatten } from './kuhn.ts';

/** Finds the tet that holds each point (count × 3). A point outside takes the nearest, with weights that extrapolate. */
export type Embed = (positions: Float32Array) => EmbeddedPoints;

/** A weight no further below 0 than this is rounding, and its point is on a face. */
const ROUNDING = 1e-4;

/** `mesh` has a tet for each of the grid's `slots`. */
export function embedder(grid: KuhnGrid, slots: Uint32Array, mesh: TetMesh): Embed {
  const tetAt = inverse(slots, slotCount(grid.cells));
  return (positions) => {
    const local = intoFrame(grid, positions);
    const tets = new Uint32Array(positions.length / 3);
    const weights = new Float32Array(4 * tets.length);
    for (let point = 0; point < tets.length; point++) {
      const slot = slotAt(grid.cells, local[3 * point], local[3 * point + 1], local[3 * point + 2]);
      tets[point] = tetAt[slot];
      if (tetAt[slot] >= 0 && weigh(mesh, tets[point], positions, point, weights)) continue;
      tets[point] = nearestTet(grid, tetAt, mesh, slot, positions.subarray(3 * point, 3 * point + 3));
      weigh(mesh, tets[point], positions, point, weights);
    }
    return { tets, weights };
  };
}

const gradients = new Float64Array(12);
const nearest = new Float64Array(3);

/** Writes the point's barycentric weights, and says whether it is in the tet. */
function weigh(mesh: TetMesh, tet: number, points: Float32Array, point: number, weights: Float32Array): boolean {
  shapeGradients(mesh.positions, mesh.tets, tet, gradients);
  const base = 3 * mesh.tets[4 * tet];
  let least = 0;
  let positiveSum = 0;
  for (let corner = 0; corner < 4; corner++) {
    let weight = corner === 0 ? 1 : 0;
    for (let axis = 0; axis < 3; axis++) {
      weight += gradients[3 * corner + axis] * (points[3 * point + axis] - mesh.positions[base + axis]);
    }
    weights[4 * point + corner] = weight;
    least = Math.min(least, weight);
    positiveSum += Math.max(0, weight);
  }
  if (least < -ROUNDING) return false;
  for (let i = 4 * point; i < 4 * point + 4; i++) weights[i] = Math.max(0, weights[i]) / positiveSum;
  return true;
}

/** Searches a box of cells about `slot` that grows until it holds all that could be nearer. */
function nearestTet(grid: KuhnGrid, tetAt: Int32Array, mesh: TetMesh, slot: number, [x, y, z]: Float32Array): number {
  const { cells } = grid;
  const home = unflatten(cells, Math.floor(slot / 6));
  const sides = grid.axes.map((edge) => Math.hypot(...edge));
  let best = 0;
  let bestSq = Infinity;
  for (let reach = Math.min(...sides); ; reach *= 2) {
    const low = perAxis((axis) => Math.max(0, home[axis] - Math.ceil(reach / sides[axis])));
    const high = perAxis((axis) => Math.min(cells[axis], home[axis] + Math.ceil(reach / sides[axis]) + 1));
    for (let k = low[2]; k < high[2]; k++) {
      for (let j = low[1]; j < high[1]; j++) {
        const row = cells[0] * (j + cells[1] * k);
        for (let trial = 6 * (row + low[0]); trial < 6 * (row + high[0]); trial++) {
          const distanceSq = tetAt[trial] < 0 ? Infinity : distanceSqToFaces(mesh, tetAt[trial], x, y, z);
          if (distanceSq < bestSq) [best, bestSq] = [tetAt[trial], distanceSq];
        }
      }
    }
    if (bestSq <= reach * reach || cells.every((count, axis) => high[axis] - low[axis] === count)) return best;
  }
}

function distanceSqToFaces({ positions, tets }: TetMesh, tet: number, x: number, y: number, z: number): number {
  let least = Infinity;
  for (let face = 0; face < 4; face++) {
    const a = tets[4 * tet + face];
    const b = tets[4 * tet + ((face + 1) % 4)];
    const c = tets[4 * tet + ((face + 2) % 4)];
    least = Math.min(least, nearestOnTriangle(positions, a, b, c, x, y, z, nearest));
  }
  return least;
}
