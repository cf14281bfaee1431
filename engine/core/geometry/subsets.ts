/** The indices of the entries that are not 0, ascending. */
export function marked(marks: Uint8Array): Uint32Array {
  const indices: number[] = [];
  for (let i = 0; i < marks.length; i++) if (marks[i]) indices.push(i);
  return Uint32Array.from(indices);
}

/** For each of `count` values, where it stands in `values`, or −1. */
export function inverse(values: Uint32Array, count: number): Int32Array {
  const places = new Int32Array(count).fill(-1);
  for (let i = 0; i < values.length; i++) places[values[i]] = i;
  return places;
}
