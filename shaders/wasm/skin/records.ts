import { add, addProduct, div, mul, splat } from '../tissue/quads';

/** The address of element `index` of an array whose elements are `stride` quads long. */
// @inline
export function record(array: usize, index: u32, stride: u32): usize {
  return array + 16 * stride * index;
}

// @inline
export function quad(at: usize, index: u32): v128 {
  return v128.load(at + 16 * index);
}

// @inline
export function setQuad(at: usize, index: u32, value: v128): void {
  v128.store(at + 16 * index, value);
}

// @inline
export function word(at: usize, index: u32): u32 {
  return load<u32>(at + 4 * index);
}

/** A float, in every lane. */
// @inline
export function floats(at: usize, index: u32): v128 {
  return v128.load32_splat(at + 4 * index);
}

/** A zero vector stays zero. */
// @inline
export function unit(vector: v128): v128 {
  const squares = mul(vector, vector);
  const xy = add(v128.shuffle<f32>(squares, squares, 0, 0, 0, 0), v128.shuffle<f32>(squares, squares, 1, 1, 1, 1));
  return div(vector, f32x4.sqrt(add(add(xy, v128.shuffle<f32>(squares, squares, 2, 2, 2, 2)), splat(1e-30))));
}

/** Writes x, y and z alone. */
// @inline
export function setTriple(array: usize, index: u32, value: v128): void {
  v128.store64_lane(array + 12 * index, value, 0);
  v128.store32_lane(array + 12 * index + 8, value, 2);
}

export function copyWords(count: u32, from: usize, to: usize): void {
  memory.copy(to, from, 4 * count);
}

/** A matrix, by its columns, times a vector. */
// @inline
export function combine(x: v128, y: v128, z: v128, by: v128): v128 {
  const xy = add(mul(x, v128.shuffle<f32>(by, by, 0, 0, 0, 0)), mul(y, v128.shuffle<f32>(by, by, 1, 1, 1, 1)));
  return addProduct(xy, z, v128.shuffle<f32>(by, by, 2, 2, 2, 2));
}
