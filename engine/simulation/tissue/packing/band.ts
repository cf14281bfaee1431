// Symmetric size × size matrices, and their banded form: see MUSCLE_BAND in shaders/layout.ts.

/** The band that holds every entry of a mesh's matrices, and of their factors. */
export function bandOf(tets: Uint32Array, size: number): number[] {
  const lastRows = new Uint32Array(size);
  for (const [i, vertex] of tets.entries()) {
    lastRows[vertex] = Math.max(lastRows[vertex], ...tets.subarray(i & ~3, (i & ~3) + 4));
  }
  const band = [0];
  for (let column = 0, last = 0; column < size; column++) {
    last = Math.max(last, column, lastRows[column]);
    band.push(band[column] + last - column + 1);
  }
  return band;
}

export function banded(matrix: Float64Array, band: readonly number[]): Float64Array {
  const size = band.length - 1;
  const entries = new Float64Array(band[size]);
  for (let k = 0; k < size; k++)
    entries.set(matrix.subarray(k * (size + 1)).subarray(0, band[k + 1] - band[k]), band[k]);
  return entries;
}

/** L D Lᵀ in place, of a positive definite matrix, with 1 / D on the diagonal. */
export function factorised(entries: Float64Array, band: readonly number[]): Float64Array {
  for (let k = 0; k + 1 < band.length; k++) {
    const [first, end] = [band[k], band[k + 1]];
    entries[first] = 1 / entries[first];
    for (let e = first + 1; e < end; e++) {
      const factor = entries[e] * entries[first];
      for (let f = e; f < end; f++) entries[band[k + e - first] + f - e] -= factor * entries[f];
      entries[e] = factor;
    }
  }
  return entries;
}

/** The whole inverse, from what `factorised` gives. */
export function inverseOf(factor: Float64Array, band: readonly number[]): Float64Array {
  const size = band.length - 1;
  const inverse = new Float64Array(size * size);
  for (let row = 0; row < size; row++) {
    const x = inverse.subarray(row * size);
    x[row] = 1;
    for (let k = row; k < size; k++) {
      for (let e = band[k] + 1; e < band[k + 1]; e++) x[k + e - band[k]] -= factor[e] * x[k];
      x[k] *= factor[band[k]];
    }
    for (let k = size - 1; k >= 0; k--) {
      for (let e = band[k] + 1; e < band[k + 1]; e++) x[k] -= factor[e] * x[k + e - band[k]];
    }
  }
  return inverse;
}
