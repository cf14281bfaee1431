/** m/s². */
export const GRAVITY = 9.81;

/** NaN stays NaN. */
export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** Of vectors of any length. */
export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** In place. */
export function addScaled<Sums extends Float32Array | Float64Array>(
  sums: Sums,
  values: ArrayLike<number>,
  scale: number,
): Sums {
  for (let i = 0; i < sums.length; i++) sums[i] += scale * values[i];
  return sums;
}

export const mean = (values: ArrayLike<number>): number => sum(values) / values.length;

/** Of an even number of values, the greater of the middle two. */
export const median = (values: ArrayLike<number>): number => Float64Array.from(values).sort()[values.length >> 1];

/** Eases from 0 to 1 as `value` goes from `from` to `to`, either of which may be the greater. */
export function smoothstep(from: number, to: number, value: number): number {
  const share = clamp((value - from) / (to - from), 0, 1);
  return share * share * (3 - 2 * share);
}
