import { dot, scale } from '../tissue/quads';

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
  return scale(vector, 1 / sqrt<f32>(dot(vector, vector) + 1e-30));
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
