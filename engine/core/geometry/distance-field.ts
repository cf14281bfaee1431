import type { Vec3 } from './vectors.ts';

/** Metres for one unit of `DistanceField.distances`, which so reaches ±31.75 mm. */
export const DISTANCE_STEP = 0.00025;

/** Signed distance to a bone in the rest pose, negative inside. The grid reaches at least 8 mm beyond the bone. */
export interface DistanceField {
  /** Where sample (0, 0, 0) lies, metres. */
  readonly origin: Vec3;
  /** Metres between samples. */
  readonly spacing: number;
  /** Samples along each axis, at least 2. */
  readonly size: Vec3;
  /** In units of `DISTANCE_STEP`, x fastest. */
  readonly distances: Int8Array;
}

/** Trilinear distance in metres; infinite off the grid. */
export function distanceAt({ origin, spacing, size, distances: d }: DistanceField, p: ArrayLike<number>): number {
  const x = (p[0] - origin[0]) / spacing;
  const y = (p[1] - origin[1]) / spacing;
  const z = (p[2] - origin[2]) / spacing;
  if (!(x >= 0 && y >= 0 && z >= 0 && x < size[0] - 1 && y < size[1] - 1 && z < size[2] - 1)) return Infinity;
  const row = size[0];
  const slice = row * size[1];
  const i = Math.floor(x) + Math.floor(y) * row + Math.floor(z) * slice;
  const u = x - Math.floor(x);
  const v = y - Math.floor(y);
  const w = z - Math.floor(z);
  const near = mix(mix(d[i], d[i + 1], u), mix(d[i + row], d[i + row + 1], u), v);
  const far = mix(mix(d[i + slice], d[i + slice + 1], u), mix(d[i + slice + row], d[i + slice + row + 1], u), v);
  return mix(near, far, w) * DISTANCE_STEP;
}

const mix = (a: number, b: number, share: number): number => a + (b - a) * share;
