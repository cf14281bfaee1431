import { addReal, index, real, setReal } from './arrays';

// Row i of M holds dof i's ancestors, then itself; so an ancestor's row is a prefix of it, and nothing fills in.

/** out += M x. */
export function multiplyMass(size: usize, rowStart: usize, column: usize, M: usize, x: usize, out: usize): void {
  for (let row: usize = 0; row < size; row++) {
    const last = index(rowStart, row + 1) - 1;
    const own = real(x, row);
    let sum = real(M, last) * own;
    for (let entry = index(rowStart, row); entry < last; entry++) {
      sum += real(M, entry) * real(x, index(column, entry));
      addReal(out, index(column, entry), real(M, entry) * own);
    }
    addReal(out, row, sum);
  }
}

/** Solves (M + diagonal) x = f by Lᵀ D L, which takes the place of M. `x` holds f on entry. */
export function solveMass(size: usize, rowStart: usize, column: usize, M: usize, x: usize, diagonal: usize): void {
  for (let row = size; row-- > 0; ) {
    const start = index(rowStart, row);
    const last = index(rowStart, row + 1) - 1;
    const inverse = 1 / (real(M, last) + real(diagonal, row));
    const own = real(x, row);
    for (let entry = last; entry-- > start; ) {
      const ratio = real(M, entry) * inverse;
      subtractRow(M + 8 * index(rowStart, index(column, entry)), M + 8 * start, entry + 1 - start, ratio);
      setReal(M, entry, ratio);
      addReal(x, index(column, entry), -ratio * own);
    }
    setReal(x, row, own * inverse);
  }
  for (let row: usize = 0; row < size; row++) {
    const last = index(rowStart, row + 1) - 1;
    let sum = real(x, row);
    for (let entry = index(rowStart, row); entry < last; entry++) sum -= real(M, entry) * real(x, index(column, entry));
    setReal(x, row, sum);
  }
}

/**
 * The same for a dense lower triangle H, of `size` numbers a row, whose zeros are passed over. Dofs are listed depth
 * first, so going from the last row up fills in little.
 */
export function solveSymmetric(size: usize, H: usize, x: usize): void {
  for (let k = size; k-- > 1; ) {
    const row = H + 8 * k * size;
    const inverse = 1 / real(row, k);
    let first: usize = 0;
    while (first < k && real(row, first) === 0) first++;
    for (let i = first; i < k; i++) {
      if (real(row, i) === 0) continue;
      const ratio = real(row, i) * inverse;
      subtractRow(H + 8 * (i * size + first), row + 8 * first, i + 1 - first, ratio);
      addReal(x, i, -ratio * real(x, k));
    }
  }
  for (let k: usize = 0; k < size; k++) {
    let rest = real(x, k);
    for (let i: usize = 0; i < k; i++) rest -= real(H, k * size + i) * real(x, i);
    setReal(x, k, rest / real(H, k * size + k));
  }
}

// @inline
function subtractRow(to: usize, from: usize, count: usize, ratio: f64): void {
  const ratios = f64x2.splat(ratio);
  for (; count > 1; count -= 2, to += 16, from += 16) {
    v128.store(to, f64x2.sub(v128.load(to), f64x2.mul(ratios, v128.load(from))));
  }
  if (count > 0) addReal(to, 0, -ratio * real(from, 0));
}
