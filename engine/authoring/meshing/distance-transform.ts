import { DISTANCE_STEP, type DistanceField } from '../../core/geometry/distance-field.ts';
import { nearestOnTriangle, type Triangles } from '../../core/geometry/triangles.ts';
import type { Vec3 } from '../../core/geometry/vectors.ts';
import { type VoxelGrid, voxelise } from './voxels.ts';

/** Metres of grid beyond the surfaces. */
const PADDING = 0.01;
const MOST_STEPS = 127;

/** Signed distance to the union of the surfaces: exact within a voxel of them, and spread outwards from there. */
export function distanceField(surfaces: readonly Triangles[], spacing = 0.002): DistanceField {
  const grid = voxelise(surfaces, spacing, PADDING);
  const { origin, size, inside } = grid;
  const nearest: Nearest = {
    distanceSq: new Float32Array(inside.length).fill(Infinity),
    seeds: new Int32Array(inside.length).fill(-1),
    points: new Float32Array(3 * inside.length),
  };
  for (const surface of surfaces) seed(surface, grid, nearest);
  forgetBuried(grid, nearest);
  const reach = (MOST_STEPS * DISTANCE_STEP) / spacing;
  for (const sense of [1, -1, 1] as const) sweep(size, nearest, sense, reach);
  const distances = new Int8Array(inside.length).fill(MOST_STEPS);
  for (let i = 0; i < inside.length; i++) {
    if (nearest.distanceSq[i] < reach * reach)
      distances[i] = (Math.sqrt(nearest.distanceSq[i]) * MOST_STEPS) / reach + 0.5;
    if (inside[i]) distances[i] *= -1;
  }
  return { origin, spacing, size, distances };
}

/** For each voxel, the nearest surface point known so far, in grid units. */
interface Nearest {
  readonly distanceSq: Float32Array;
  /** The voxel at the surface whose point it is, or −1. Only such voxels have `points`. */
  readonly seeds: Int32Array;
  readonly points: Float32Array;
}

function seed({ positions, triangles }: Triangles, { origin, spacing, size }: VoxelGrid, nearest: Nearest): void {
  const p = new Float64Array(positions).map((value, i) => (value - origin[i % 3]) / spacing);
  const [low, high, point] = [new Float64Array(3), new Float64Array(3), new Float64Array(3)];
  const gapSq = (at: number, axis: number) => Math.max(0, low[axis] - at, at - high[axis]) ** 2;
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const a = triangles[corner];
    const b = triangles[corner + 1];
    const c = triangles[corner + 2];
    for (let axis = 0; axis < 3; axis++) {
      low[axis] = Math.min(p[3 * a + axis], p[3 * b + axis], p[3 * c + axis]);
      high[axis] = Math.max(p[3 * a + axis], p[3 * b + axis], p[3 * c + axis]);
    }
    for (let z = Math.floor(low[2]); z < high[2] + 1; z++) {
      for (let y = Math.floor(low[1]); y < high[1] + 1; y++) {
        const rowGapSq = gapSq(z, 2) + gapSq(y, 1);
        for (let x = Math.floor(low[0]); x < high[0] + 1; x++) {
          const voxel = x + size[0] * (y + size[1] * z);
          if (rowGapSq + gapSq(x, 0) >= nearest.distanceSq[voxel]) continue;
          const distanceSq = nearestOnTriangle(p, a, b, c, x, y, z, point);
          if (distanceSq >= nearest.distanceSq[voxel]) continue;
          nearest.distanceSq[voxel] = distanceSq;
          nearest.seeds[voxel] = voxel;
          for (let axis = 0; axis < 3; axis++) nearest.points[3 * voxel + axis] = point[axis];
        }
      }
    }
  }
}

/** Where surfaces overlap, some triangles lie deep inside the union. They are no way out of it. */
function forgetBuried({ size, inside }: VoxelGrid, { distanceSq, seeds }: Nearest): void {
  const [row, slice] = [size[0], size[0] * size[1]];
  for (let i = 0; i < inside.length; i++) {
    if (!inside[i]) continue;
    if (inside[i - 1] & inside[i + 1] & inside[i - row] & inside[i + row] & inside[i - slice] & inside[i + slice]) {
      distanceSq[i] = Infinity;
      seeds[i] = -1;
    }
  }
}

/** Passes through the grid forwards or backwards; each voxel tries the points of the three neighbours just passed. */
function sweep(
  [width, height, depth]: Vec3,
  { distanceSq, seeds, points }: Nearest,
  sense: 1 | -1,
  reach: number,
): void {
  const strides = Int32Array.of(sense, sense * width, sense * width * height);
  const farSq = (reach + 1) ** 2;
  for (let z = sense > 0 ? 0 : depth - 1; z >= 0 && z < depth; z += sense) {
    for (let y = sense > 0 ? 0 : height - 1; y >= 0 && y < height; y += sense) {
      for (let x = sense > 0 ? 0 : width - 1; x >= 0 && x < width; x += sense) {
        const voxel = x + width * (y + height * z);
        let own = seeds[voxel];
        for (let axis = 0; axis < 3; axis++) {
          // At a face of the grid this wraps to the far side, whose point is as real as any other, and loses.
          const from = voxel - strides[axis];
          const seed = from >= 0 && from < seeds.length ? seeds[from] : -1;
          if (seed < 0 || seed === own) continue;
          const dx = points[3 * seed] - x;
          const dy = points[3 * seed + 1] - y;
          const dz = points[3 * seed + 2] - z;
          const trial = dx * dx + dy * dy + dz * dz;
          if (trial >= distanceSq[voxel] || trial > farSq) continue;
          distanceSq[voxel] = trial;
          seeds[voxel] = own = seed;
        }
      }
    }
  }
}
