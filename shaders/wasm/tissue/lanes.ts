import { quad, setQuad, slot } from './buffers';
import { addProduct, mul, sub } from './quads';

// Vectors and matrices of four tets at once, a tet a lane. They are too big for registers, so they are passed by
// address: a vector is three quads, and a matrix is three vectors, its columns.

export const MATRIX_BYTES: usize = 144;

/** This thread's own working memory. */
export let scratch: usize = 0;

export function setScratch(at: usize): void {
  scratch = at;
}

// @inline
export function column(matrix: usize, index: u32): usize {
  return slot(matrix, 3 * index);
}

// @inline
export function setVector(out: usize, x: v128, y: v128, z: v128): void {
  setQuad(out, 0, x);
  setQuad(out, 1, y);
  setQuad(out, 2, z);
}

// @inline
export function dots(a: usize, b: usize): v128 {
  return addProduct(addProduct(mul(quad(a, 0), quad(b, 0)), quad(a, 1), quad(b, 1)), quad(a, 2), quad(b, 2));
}

/** out = a b. All of `a` is read first, so that it stays in registers. */
// @inline
export function multiply(out: usize, a: usize, b: usize): void {
  const ax = quad(a, 0);
  const ay = quad(a, 1);
  const az = quad(a, 2);
  const bx = quad(a, 3);
  const by = quad(a, 4);
  const bz = quad(a, 5);
  const cx = quad(a, 6);
  const cy = quad(a, 7);
  const cz = quad(a, 8);
  setVector(out, dotWith(ax, bx, cx, b), dotWith(ay, by, cy, b), dotWith(az, bz, cz, b));
  const second = column(b, 1);
  setVector(column(out, 1), dotWith(ax, bx, cx, second), dotWith(ay, by, cy, second), dotWith(az, bz, cz, second));
  const third = column(b, 2);
  setVector(column(out, 2), dotWith(ax, bx, cx, third), dotWith(ay, by, cy, third), dotWith(az, bz, cz, third));
}

// @inline
function dotWith(x: v128, y: v128, z: v128, b: usize): v128 {
  return dotOf(x, y, z, quad(b, 0), quad(b, 1), quad(b, 2));
}

// @inline
function dotOf(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return addProduct(addProduct(mul(ax, bx), ay, by), az, bz);
}

/** Writes cof F, the gradient of the determinant, and FᵀF as xx, yy, zz, xy, xz, yz. Returns the determinant. */
// @inline
export function cofactorAndGram(cofactor: usize, gram: usize, F: usize): v128 {
  const ax = quad(F, 0);
  const ay = quad(F, 1);
  const az = quad(F, 2);
  const bx = quad(F, 3);
  const by = quad(F, 4);
  const bz = quad(F, 5);
  const cx = quad(F, 6);
  const cy = quad(F, 7);
  const cz = quad(F, 8);
  setVector(gram, dotOf(ax, ay, az, ax, ay, az), dotOf(bx, by, bz, bx, by, bz), dotOf(cx, cy, cz, cx, cy, cz));
  setVector(
    column(gram, 1),
    dotOf(ax, ay, az, bx, by, bz),
    dotOf(ax, ay, az, cx, cy, cz),
    dotOf(bx, by, bz, cx, cy, cz),
  );
  setCross(column(cofactor, 0), bx, by, bz, cx, cy, cz);
  setCross(column(cofactor, 1), cx, cy, cz, ax, ay, az);
  setCross(column(cofactor, 2), ax, ay, az, bx, by, bz);
  return dotWith(ax, ay, az, cofactor);
}

// @inline
function setCross(out: usize, ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): void {
  setVector(out, sub(mul(ay, bz), mul(az, by)), sub(mul(az, bx), mul(ax, bz)), sub(mul(ax, by), mul(ay, bx)));
}

/** Writes four quads: the x, y, z and w of a, b, c and d. */
// @inline
export function transpose(out: usize, a: v128, b: v128, c: v128, d: v128): void {
  const abLow = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const abHigh = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const cdLow = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const cdHigh = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  setQuad(out, 0, v128.shuffle<f64>(abLow, cdLow, 0, 2));
  setQuad(out, 1, v128.shuffle<f64>(abLow, cdLow, 1, 3));
  setQuad(out, 2, v128.shuffle<f64>(abHigh, cdHigh, 0, 2));
  setQuad(out, 3, v128.shuffle<f64>(abHigh, cdHigh, 1, 3));
}

/** The same, without w. */
// @inline
export function transposeVector(out: usize, a: v128, b: v128, c: v128, d: v128): void {
  const abLow = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const cdLow = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const z = v128.shuffle<f64>(v128.shuffle<f32>(a, b, 2, 6, 3, 7), v128.shuffle<f32>(c, d, 2, 6, 3, 7), 0, 2);
  setVector(out, v128.shuffle<f64>(abLow, cdLow, 0, 2), v128.shuffle<f64>(abLow, cdLow, 1, 3), z);
}
