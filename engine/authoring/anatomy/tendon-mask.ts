import type { EmbeddedPoints, Lattice } from '../../core/geometry/lattice.ts';
import { PointTree } from '../../core/geometry/point-tree.ts';
import { perAxis } from '../../core/geometry/triangles.ts';
import type { Vec3 } from '../../core/geometry/vectors.ts';
import { clamp, smoothstep, sum } from '../../core/math.ts';
import type { Cover } from '../meshing/cover.ts';
import type { VoxelGrid } from '../meshing/voxels.ts';
import { ENDS, type End } from './description.ts';
import { tetCentres } from './fibres.ts';
import type { Part } from './parts.ts';
import { dotAt, greatest, indicesOf, least } from './point-set.ts';
import { TUNING } from './tuning.ts';

/** The tendon share at each of the points (count × 3). */
export type TendonMask = (points: Float32Array) => Float32Array;

export function findTendons(part: Part, cover: Cover, fibres: Float32Array): TendonMask {
  const { tendon: painted, positions } = part.surface;
  if (part.isTendon) return maskOf(() => 1);
  if (painted) {
    const tree = new PointTree(positions);
    return maskOf((points, i) => painted[tree.nearest(points, i)]);
  }
  const { fill } = cover.lattice;
  const cosines = fill.map((share, tet) => share * dotAt(fibres, tet, part.longAxis));
  const isSlender = sum(cosines.map(Math.abs)) > TUNING.tendon.alignment * sum(fill);
  const ends = part.rule.tendonAt ?? (isSlender ? ENDS : []);
  if (ends.length === 0) return maskOf(() => 0);
  const towardsInsertion = perAxis((axis) => (sum(cosines) < 0 ? -1 : 1) * part.longAxis[axis]);
  return thinEnds(part, cover.voxels, towardsInsertion, ends);
}

const maskOf =
  (shareAt: (points: Float32Array, index: number) => number): TendonMask =>
  (points) =>
    new Float32Array(points.length / 3).map((_, i) => shareAt(points, i));

/** Tendon is where the cross-section has fallen well below the belly's, and all that lies beyond. */
function thinEnds({ samples }: Part, voxels: VoxelGrid, longAxis: Vec3, ends: readonly End[]): TendonMask {
  const {
    slice,
    sections: [thin, thick],
  } = TUNING.tendon;
  const heights = indicesOf(samples.areas).map((i) => dotAt(samples.positions, i, longAxis));
  const start = least(heights);
  const last = Math.max(1, Math.round((greatest(heights) - start) / slice));
  const sliceAt = (height: number) => clamp((height - start) / slice, 0, last);
  const sections = new Array<number>(last + 2).fill(0);
  forEachVoxelHeight(voxels, longAxis, (height) => {
    const at = sliceAt(height);
    sections[Math.floor(at)] += 1 - (at % 1);
    sections[Math.floor(at) + 1] += at % 1;
  });
  // Only half of each end slice lies within the muscle.
  sections[0] *= 2;
  sections[last] *= 2;
  const widest = greatest(sections);
  const belly = sections.indexOf(widest);
  for (let i = belly + 1; i < sections.length; i++) sections[i] = Math.min(sections[i], sections[i - 1]);
  for (let i = belly - 1; i >= 0; i--) sections[i] = Math.min(sections[i], sections[i + 1]);
  if (!ends.includes('origin')) sections.fill(widest, 0, belly);
  if (!ends.includes('insertion')) sections.fill(widest, belly);
  return maskOf((points, i) => {
    const at = sliceAt(dotAt(points, i, longAxis));
    const section = sections[Math.floor(at)] * (1 - (at % 1)) + sections[Math.floor(at) + 1] * (at % 1);
    return 1 - smoothstep(thin, thick, section / widest);
  });
}

function forEachVoxelHeight({ origin, spacing, size, inside }: VoxelGrid, axis: Vec3, visit: (height: number) => void) {
  const base = dotAt(origin, 0, axis);
  for (let z = 0, voxel = 0; z < size[2]; z++) {
    for (let y = 0; y < size[1]; y++) {
      for (let x = 0; x < size[0]; x++)
        if (inside[voxel++]) visit(base + spacing * (x * axis[0] + y * axis[1] + z * axis[2]));
    }
  }
}

/** The mean over the surface in each tet, since a tet's centre may lie far from the sliver of muscle that it holds. */
export function tendonByTet(
  mask: TendonMask,
  lattice: Lattice,
  samples: Float32Array,
  embedded: EmbeddedPoints,
): Float32Array {
  const totals = mask(tetCentres(lattice));
  const counts = new Float32Array(totals.length).fill(1);
  mask(samples).forEach((share, i) => {
    totals[embedded.tets[i]] += share;
    counts[embedded.tets[i]]++;
  });
  return totals.map((total, tet) => total / counts[tet]);
}
