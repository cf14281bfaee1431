import { InputError } from '../../core/errors.ts';
import { boundsOf, perAxis, type Triangles } from '../../core/geometry/triangles.ts';
import type { Vec3 } from '../../core/geometry/vectors.ts';
import { clamp } from '../../core/math.ts';
import { boxFrame, frameVolume, intoFrame, type OrientedBox } from './frame.ts';

export interface VoxelGrid {
  /** The centre of voxel (0, 0, 0), metres. */
  readonly origin: Vec3;
  /** Metres between centres. */
  readonly spacing: number;
  readonly size: Vec3;
  /** 1 where the centre is inside, x fastest. */
  readonly inside: Uint8Array;
}

const LARGEST_GRID = 1e8;

/** The union of the surfaces, on a grid whose outer centres lie at least `padding` metres beyond them. */
export function voxelise(surfaces: readonly Triangles[], spacing: number, padding = spacing / 2): VoxelGrid {
  const { min, max } = boundsOf(surfaces);
  const size = perAxis((axis) => Math.ceil((max[axis] - min[axis] + 2 * padding) / spacing) + 1);
  if (!(size[0] * size[1] * size[2] <= LARGEST_GRID)) {
    const extent = max.map((value, axis) => Number((value - min[axis]).toPrecision(3))).join(' × ');
    throw new InputError(`a mesh of ${extent} m`, `too large for voxels of ${spacing} m`, 'Check its units.');
  }
  const origin = perAxis((axis) => (min[axis] + max[axis] - (size[axis] - 1) * spacing) / 2);
  const inside = new Uint8Array(size[0] * size[1] * size[2]);
  for (const { positions, triangles } of surfaces) {
    const local = new Float64Array(positions.length);
    for (let i = 0; i < local.length; i++) local[i] = (positions[i] - origin[i % 3]) / spacing;
    markInside({ positions: local, triangles }, size, inside);
  }
  return { origin, spacing, size, inside };
}

const VOLUME_STEPS = 48;

/** Cubic metres inside a surface, counted on a grid that lies askew to its box, so that no flat wall falls between layers. */
export function enclosedVolume({ positions, triangles }: Triangles, box: OrientedBox): number {
  if (!(box.extents[0] > 1e-5 * box.extents[2])) return 0;
  const steps = perAxis((axis) => box.extents[axis] / VOLUME_STEPS);
  const frame = boxFrame(box, steps, [0, 0, 0]);
  const local = intoFrame(frame, positions);
  for (let i = 0; i < local.length; i += 3) {
    // Shears, which keep volume.
    local[i] += 0.083 * local[i + 1] + 0.047 * local[i + 2];
    local[i + 1] += 0.071 * local[i + 2] - 0.053 * local[i];
    local[i + 2] -= 0.061 * local[i] + 0.037 * local[i + 1];
  }
  const { inside } = voxelise([{ positions: local, triangles }], 1);
  let count = 0;
  for (let i = 0; i < inside.length; i++) count += inside[i];
  return count * Math.abs(frameVolume(frame));
}

/** Of the six rays that leave a point along ±x, ±y and ±z. Four lets a hole, or both ends of a tube, be outvoted. */
const VOTES_FOR_INSIDE = 4;

/** Sets `inside` to 1 at each whole-numbered point of the grid that the surface, in grid units, encloses. */
export function markInside(surface: Triangles, size: Vec3, inside: Uint8Array): void {
  const { min, max } = boundsOf([surface]);
  const first = perAxis((axis) => Math.max(0, Math.ceil(min[axis])));
  const span = perAxis((axis) => Math.min(size[axis] - 1, Math.floor(max[axis])) - first[axis] + 1);
  if (!span.every((count) => count > 0)) return;
  const votes = new Uint8Array(span[0] * span[1] * span[2]);
  for (let axis = 0; axis < 3; axis++) voteAlong(axis, castRays(surface, axis, first, span), span, votes);
  for (let z = 0, i = 0; z < span[2]; z++) {
    for (let y = 0, width = span[0]; y < span[1]; y++) {
      const row = first[0] + size[0] * (first[1] + y + size[1] * (first[2] + z));
      for (let x = 0; x < width; x++) if (votes[i++] >= VOTES_FOR_INSIDE) inside[row + x] = 1;
    }
  }
}

/** Rays are moved this far off the grid lines, so that none meets an edge of a tidy mesh exactly. */
const NUDGE_U = Math.SQRT2 * 1e-7;
const NUDGE_V = Math.PI * 1e-7;

/** The rays along one axis. Gap k of a ray lies just before its point k. */
interface Rays {
  /** Signed crossings in each gap of each ray. */
  readonly crossings: Int8Array;
  /** For each ray: the sum of its crossings, and the first and last gaps that have any. */
  readonly totals: Int32Array;
  readonly firstGaps: Int32Array;
  readonly lastGaps: Int32Array;
}

function castRays({ positions: p, triangles }: Triangles, axis: number, first: Vec3, span: Vec3): Rays {
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  const [shiftU, shiftV, shiftDepth] = [first[u] + NUDGE_U, first[v] + NUDGE_V, first[axis]];
  const [columns, rows, length] = [span[u], span[v], span[axis]];
  const crossings = new Int8Array(columns * rows * (length + 1));
  const [totals, firstGaps, lastGaps] = [0, length, 0].map((value) => new Int32Array(columns * rows).fill(value));
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const a = 3 * triangles[corner];
    const b = 3 * triangles[corner + 1];
    const c = 3 * triangles[corner + 2];
    const au = p[a + u] - shiftU;
    const bu = p[b + u] - shiftU;
    const cu = p[c + u] - shiftU;
    const lastU = Math.min(columns - 1, Math.max(au, bu, cu));
    for (let i = Math.max(0, Math.ceil(Math.min(au, bu, cu))); i <= lastU; i++) {
      const av = p[a + v] - shiftV;
      const bv = p[b + v] - shiftV;
      const cv = p[c + v] - shiftV;
      const lastV = Math.min(rows - 1, Math.max(av, bv, cv));
      for (let j = Math.max(0, Math.ceil(Math.min(av, bv, cv))); j <= lastV; j++) {
        const wa = (bu - i) * (cv - j) - (bv - j) * (cu - i);
        const wb = (cu - i) * (av - j) - (cv - j) * (au - i);
        const wc = (au - i) * (bv - j) - (av - j) * (bu - i);
        if (!(wa * wb > 0 && wa * wc > 0)) continue;
        const depth = (wa * p[a + axis] + wb * p[b + axis] + wc * p[c + axis]) / (wa + wb + wc) - shiftDepth;
        const gap = clamp(Math.ceil(depth), 0, length);
        const ray = j * columns + i;
        crossings[ray * (length + 1) + gap] += wa > 0 ? 1 : -1;
        totals[ray] += wa > 0 ? 1 : -1;
        if (gap < firstGaps[ray]) firstGaps[ray] = gap;
        if (gap > lastGaps[ray]) lastGaps[ray] = gap;
      }
    }
  }
  return { crossings, totals, firstGaps, lastGaps };
}

function voteAlong(
  axis: number,
  { crossings, totals, firstGaps, lastGaps }: Rays,
  span: Vec3,
  votes: Uint8Array,
): void {
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  const strides = [1, span[0], span[0] * span[1]];
  const [length, stride] = [span[axis], strides[axis]];
  for (let ray = 0; ray < totals.length; ray++) {
    const total = totals[ray];
    // Only a ray through a hole casts votes beyond its outermost crossings.
    const from = total % 2 === 0 ? firstGaps[ray] : 0;
    const to = total % 2 === 0 ? lastGaps[ray] : length;
    if (from >= to) continue;
    // Crossings that pair up but do not cancel are wound both ways, so only their parity means anything.
    const mask = total !== 0 && total % 2 === 0 ? 1 : -1;
    const start = (ray % span[u]) * strides[u] + Math.floor(ray / span[u]) * strides[v];
    for (let k = from, winding = 0; k < to; k++) {
      winding += crossings[ray * (length + 1) + k];
      votes[start + k * stride] += (winding & mask ? 1 : 0) + ((winding - total) & mask ? 1 : 0);
    }
  }
}
