import { vec3d } from 'wgpu-matrix';
import type { HeightField } from '../../../components/collider.ts';
import type { OnContact, OrientedBox } from './oriented-box.ts';

/** A box's edges are tried for ridges this often, metres. */
const EDGE_STEP = 0.03;
/** A ridge or a peak counts if it is this much nearer than the corners around it, metres. */
const PROUD = 0.002;

const [X, Y, Z] = [Float64Array.of(1, 0, 0), Float64Array.of(0, 1, 0), Float64Array.of(0, 0, 1)];
const [point, normal, deepest] = Array.from({ length: 3 }, () => new Float64Array(3));
const corners = Array.from({ length: 8 }, () => new Float64Array(3));
const gaps = new Float64Array(8);

/**
 * How far a point is above the triangle under it, along that triangle's normal, which it writes. Infinite off the field.
 * Each cell is split along the diagonal from its (+X, −Z) corner to its (−X, +Z) one.
 */
export function heightAbove({ size, columns, heights }: HeightField, p: Float64Array, normal: Float64Array): number {
  const rows = heights.length / columns;
  const x = (p[0] / size[0] + 0.5) * (columns - 1);
  const z = (p[2] / size[2] + 0.5) * (rows - 1);
  if (!(x >= 0 && z >= 0 && x <= columns - 1 && z <= rows - 1)) return Number.POSITIVE_INFINITY;
  const column = Math.min(Math.floor(x), columns - 2);
  const row = Math.min(Math.floor(z), rows - 2);
  const at = row * columns + column;
  const isNear = x - column + z - row < 1;
  const alongX = isNear ? heights[at + 1] - heights[at] : heights[at + columns + 1] - heights[at + columns];
  const alongZ = isNear ? heights[at + columns] - heights[at] : heights[at + columns + 1] - heights[at + 1];
  const height = heights[at + 1] + (x - column - 1) * alongX + (z - row) * alongZ;
  vec3d.normalize(vec3d.set((-alongX * (columns - 1)) / size[0], 1, (-alongZ * (rows - 1)) / size[2], normal), normal);
  return (p[1] - height) * normal[1];
}

/** The box's corners against the ground, its edges against ridges, and its underside against the highest peak. */
export function collideHeightField(bone: OrientedBox, field: HeightField, margin: number, onContact: OnContact): void {
  const { size, columns, heights } = field;
  const rows = heights.length / columns;
  const [left, right] = spanOf(bone.centre[0], bone.reach(X), size[0], columns);
  const [back, front] = spanOf(bone.centre[2], bone.reach(Z), size[2], rows);
  const bottom = bone.centre[1] - bone.reach(Y);
  let [highest, peakGap] = [Number.NEGATIVE_INFINITY, margin];
  for (let row = back; row <= front; row++) {
    for (let column = left; column <= right; column++) {
      const height = heights[row * columns + column];
      highest = Math.max(highest, height);
      if (height < bottom - margin) continue;
      vec3d.set((column / (columns - 1) - 0.5) * size[0], height, (row / (rows - 1) - 0.5) * size[2], point);
      const rise = riseInto(bone, point, normal);
      if (rise >= peakGap) continue;
      peakGap = rise;
      deepest.set(point);
    }
  }
  if (highest < bottom - margin) return;
  const least = collideEdges(bone, field, margin, onContact);
  if (peakGap >= Math.min(least - PROUD, margin)) return;
  riseInto(bone, deepest, normal);
  if (peakGap * normal[1] < least - PROUD)
    onContact(vec3d.addScaled(deepest, Y, peakGap, point), normal, peakGap * normal[1]);
}

/** @returns The least gap that it found. */
function collideEdges(bone: OrientedBox, field: HeightField, margin: number, onContact: OnContact): number {
  let least = Number.POSITIVE_INFINITY;
  for (let i = 0; i < 8; i++) {
    gaps[i] = heightAbove(field, bone.corner(i, corners[i]), normal);
    if (gaps[i] < margin) onContact(corners[i], normal, gaps[i]);
    least = Math.min(least, gaps[i]);
  }
  for (let edge = 0; edge < 24; edge++) {
    const k = edge % 3;
    const from = Math.floor(edge / 3);
    const to = from | (1 << k);
    if (from === to) continue;
    const steps = Math.ceil((2 * bone.half[k]) / EDGE_STEP);
    let [gap, share] = [Math.min(gaps[from] - PROUD, gaps[to] - PROUD, margin), 0];
    for (let step = 1; step < steps; step++) {
      const here = heightAbove(field, vec3d.lerp(corners[from], corners[to], step / steps, point), normal);
      if (here >= gap) continue;
      gap = here;
      share = step / steps;
    }
    if (share === 0) continue;
    heightAbove(field, vec3d.lerp(corners[from], corners[to], share, point), normal);
    // An edge that rests on a ridge is pushed square to itself, and not down one side.
    vec3d.addScaled(normal, bone.axes[k], -vec3d.dot(normal, bone.axes[k]), normal);
    onContact(point, vec3d.normalize(normal, normal), gap);
    least = Math.min(least, gap);
  }
  return least;
}

/** The first and last of `count` points over `extent` that bound the cells within `reach` of `centre`. */
function spanOf(centre: number, reach: number, extent: number, count: number): [number, number] {
  const first = Math.floor(((centre - reach) / extent + 0.5) * (count - 1));
  const last = Math.ceil(((centre + reach) / extent + 0.5) * (count - 1));
  return [Math.max(first, 0), Math.min(last, count - 1)];
}

/** How far straight up from `p` the box's underside is, and infinite if it is not over it. Writes that face's inward normal. */
function riseInto(box: OrientedBox, p: Float64Array, inward: Float64Array): number {
  let [enters, leaves] = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
  for (let k = 0; k < 3; k++) {
    const tilt = box.axes[k][1];
    const sign = tilt < 0 ? -1 : 1;
    const along = sign * box.coordinate(k, p);
    const near = (-box.half[k] - along) / Math.abs(tilt);
    leaves = Math.min(leaves, (box.half[k] - along) / Math.abs(tilt));
    if (!(near > enters)) continue;
    enters = near;
    vec3d.scale(box.axes[k], sign, inward);
  }
  return enters < leaves ? enters : Number.POSITIVE_INFINITY;
}
