/** Smooths a table of values in place, more along its rows than between them. `closed` rows wrap round. */
export function blur(values: Float32Array, columns: number, passes: number, closed = false): void {
  const across = new Float32Array(values.length);
  const lastRow = values.length - columns;
  for (let pass = 0; pass < passes; pass++) {
    for (let first = 0; first <= lastRow; first += columns) {
      const last = first + columns - 1;
      for (let i = first; i <= last; i++) {
        const before = i > first ? i - 1 : closed ? last : i;
        const after = i < last ? i + 1 : closed ? first : i;
        across[i] = (values[before] + 2 * values[i] + values[after]) / 4;
      }
    }
    for (let i = 0; i < values.length; i++) {
      values[i] = (across[i >= columns ? i - columns : i] + 4 * across[i] + across[i < lastRow ? i + columns : i]) / 6;
    }
  }
}
