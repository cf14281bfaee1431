import { DISTANCE_STEP, type DistanceField, distanceAt } from '../../core/geometry/distance-field.ts';
import { type Poses, unposePoint } from '../../core/geometry/poses.ts';
import type { TissueModel, VolumeMuscle } from './model.ts';

/** For each surface point that is deeper in one of the muscle's obstacles than it lay at rest: by how many metres. */
export function penetrations(
  muscle: VolumeMuscle,
  positions: Float32Array,
  fields: TissueModel['fields'],
  poses: Poses,
): number[] {
  const depths = new Float32Array(muscle.surface.tets.length);
  const unposed = new Float32Array(positions.length);
  for (const bone of muscle.obstacles) {
    const field = fields[bone];
    if (!field) continue;
    for (let i = 0; i < positions.length; i += 3) {
      for (let axis = 0; axis < 3; axis++) place[axis] = positions[i + axis];
      unposePoint(poses, bone, place, place);
      for (let axis = 0; axis < 3; axis++) unposed[i + axis] = place[axis];
    }
    deepen(depths, muscle, unposed, field);
  }
  const found: number[] = [];
  for (let point = 0; point < depths.length; point++) if (depths[point] > 0) found.push(depths[point]);
  return found;
}

const place = new Float64Array(3);

/** Runs over a whole body's surface every tick, so it rules out what it can by the tet, then by the nearest sample. */
function deepen(depths: Float32Array, muscle: VolumeMuscle, unposed: Float32Array, field: DistanceField): void {
  const { surface, lattice } = muscle;
  const { distances, spacing } = field;
  const [left, bottom, back] = field.origin;
  const [width, height, depth] = field.size;
  const nearby = tetsInGrid(lattice.tets, unposed, field);
  const surelyOutside = spacing / DISTANCE_STEP;
  for (let point = 0; point < depths.length; point++) {
    if (nearby[surface.tets[point]] === 0) continue;
    locate(muscle, point, unposed);
    const x = ((place[0] - left) / spacing + 0.5) | 0;
    const y = ((place[1] - bottom) / spacing + 0.5) | 0;
    const z = ((place[2] - back) / spacing + 0.5) | 0;
    if (x < 0 || y < 0 || z < 0 || x >= width || y >= height || z >= depth) continue;
    if (distances[x + width * (y + height * z)] > surelyOutside) continue;
    const distance = distanceAt(field, place);
    if (distance >= 0) continue;
    locate(muscle, point, lattice.positions);
    depths[point] = Math.max(depths[point], Math.min(distanceAt(field, place), 0) - distance);
  }
}

function tetsInGrid(tets: Uint32Array, positions: Float32Array, { origin, spacing, size }: DistanceField): Uint8Array {
  // A bit for each face of the grid that a vertex lies beyond.
  const beyond = new Uint8Array(positions.length / 3);
  for (let axis = 0; axis < 3; axis++) {
    const low = origin[axis];
    const high = low + spacing * size[axis];
    for (let vertex = 0; vertex < beyond.length; vertex++) {
      const value = positions[3 * vertex + axis];
      beyond[vertex] |= (value < low ? 1 : value > high ? 8 : 0) << axis;
    }
  }
  const inGrid = new Uint8Array(tets.length / 4);
  for (let i = 0; i < tets.length; i += 4) {
    inGrid[i >> 2] = (beyond[tets[i]] & beyond[tets[i + 1]] & beyond[tets[i + 2]] & beyond[tets[i + 3]]) === 0 ? 1 : 0;
  }
  return inGrid;
}

function locate({ surface, lattice }: VolumeMuscle, point: number, positions: Float32Array): void {
  let x = 0;
  let y = 0;
  let z = 0;
  for (let corner = 0; corner < 4; corner++) {
    const weight = surface.weights[4 * point + corner];
    const at = 3 * lattice.tets[4 * surface.tets[point] + corner];
    x += weight * positions[at];
    y += weight * positions[at + 1];
    z += weight * positions[at + 2];
  }
  place[0] = x;
  place[1] = y;
  place[2] = z;
}
