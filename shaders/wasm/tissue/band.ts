import { allOf, float, quad, setFloat, setQuad, word } from './buffers';
import { mul, sub } from './quads';

// Banded matrices: see MUSCLE_BAND.

/** L D Lᵀ in place, with 1 / D on the diagonal. The matrix is positive definite, so it needs no pivoting. */
export function factorise(matrix: usize, band: usize, size: u32): void {
  for (let k: u32 = 0; k < size; k++) {
    const first = word(band, k);
    const end = matrix + 4 * word(band, k + 1);
    const pivot: f32 = 1 / float(matrix, first);
    setFloat(matrix, first, pivot);
    for (let entry = matrix + 4 * (first + 1), column = k + 1; entry < end; entry += 4, column++) {
      const factor = float(entry, 0) * pivot;
      for (let from = entry, to = matrix + 4 * word(band, column); from < end; from += 4, to += 4) {
        setFloat(to, 0, float(to, 0) - factor * float(from, 0));
      }
      setFloat(entry, 0, factor);
    }
  }
}

/** Solves two factorised systems in place, whose waits overlap: `first` for the quads at `x`, and `second` for those at `y`. */
export function substitute(first: usize, second: usize, band: usize, size: u32, x: usize, y: usize): void {
  for (let k: u32 = 0; k < size; k++) {
    const xk = quad(x, k);
    const yk = quad(y, k);
    const pivot = word(band, k);
    for (let entry = pivot + 1, i = k + 1, end = word(band, k + 1); entry < end; entry++, i++) {
      setQuad(x, i, sub(quad(x, i), mul(xk, allOf(first, entry))));
      setQuad(y, i, sub(quad(y, i), mul(yk, allOf(second, entry))));
    }
    setQuad(x, k, mul(xk, allOf(first, pivot)));
    setQuad(y, k, mul(yk, allOf(second, pivot)));
  }
  for (let k = size; k-- > 0; ) {
    let xk = quad(x, k);
    let yk = quad(y, k);
    const pivot = word(band, k);
    // The nearest row was solved last, so it is read last.
    for (let entry = word(band, k + 1) - 1, i = k + entry - pivot; entry > pivot; entry--, i--) {
      xk = sub(xk, mul(quad(x, i), allOf(first, entry)));
      yk = sub(yk, mul(quad(y, i), allOf(second, entry)));
    }
    setQuad(x, k, xk);
    setQuad(y, k, yk);
  }
}
