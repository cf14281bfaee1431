import { addProduct, splat, sum } from '../tissue/quads';
import { floats, quad, word } from './records';

export function gather(count: u32, indices: usize, from: usize, to: usize): void {
  for (let i: u32 = 0; i < count; i++) store<u32>(to + 4 * i, word(from, word(indices, i)));
}

/** Multiplies a matrix, by rows of `quads` quads, with a vector. */
export function multiplyRows(rows: u32, quads: u32, matrix: usize, vector: usize, out: usize): void {
  for (let row: u32 = 0; row < rows; row++) {
    let total = splat(0);
    for (let i: u32 = 0; i < quads; i++) total = addProduct(total, quad(matrix, row * quads + i), quad(vector, i));
    store<f32>(out + 4 * row, sum(total));
  }
}

/**
 * Adds a weighted sum of a region's modes to its vertices' heights.
 * @param modes For each four vertices and then each mode, four signed bytes.
 */
export function addModes(quads: u32, vertices: usize, count: u32, modes: usize, weights: usize, heights: usize): void {
  for (let i: u32 = 0; i < quads; i++) {
    let total = splat(0);
    for (let mode: u32 = 0; mode < count; mode++) {
      const bytes = v128.load32_zero(modes + 4 * (i * count + mode));
      const values = f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(i16x8.extend_low_i8x16_s(bytes)));
      total = addProduct(total, values, floats(weights, mode));
    }
    addTo(heights, word(vertices, 4 * i), f32x4.extract_lane(total, 0));
    addTo(heights, word(vertices, 4 * i + 1), f32x4.extract_lane(total, 1));
    addTo(heights, word(vertices, 4 * i + 2), f32x4.extract_lane(total, 2));
    addTo(heights, word(vertices, 4 * i + 3), f32x4.extract_lane(total, 3));
  }
}

// @inline
function addTo(heights: usize, vertex: u32, value: f32): void {
  store<f32>(heights + 4 * vertex, load<f32>(heights + 4 * vertex) + value);
}
