/** Lists of numbers, one for each vertex: that of vertex v is `list[starts[v]]` up to `list[starts[v + 1]]`. */
export interface Adjacency {
  readonly starts: Uint32Array;
  readonly list: Uint32Array;
}

/** Each vertex's triangles, as pairs of their other two corners in winding order. `starts` counts pairs. */
export function fansOf(triangles: Uint32Array, count: number): Adjacency {
  const starts = new Uint32Array(count + 1);
  for (let corner = 0; corner < triangles.length; corner++) starts[triangles[corner] + 1]++;
  for (let vertex = 0; vertex < count; vertex++) starts[vertex + 1] += starts[vertex];
  const next = starts.slice();
  const list = new Uint32Array(2 * triangles.length);
  for (let corner = 0; corner < triangles.length; corner++) {
    const first = corner - (corner % 3);
    const at = 2 * next[triangles[corner]]++;
    list[at] = triangles[first + ((corner + 1) % 3)];
    list[at + 1] = triangles[first + ((corner + 2) % 3)];
  }
  return { starts, list };
}

/** Which vertices of a closed, evenly wound mesh share an edge. */
export function neighboursOf(triangles: Uint32Array, count: number): Adjacency {
  const { starts, list: pairs } = fansOf(triangles, count);
  // Each edge leaves each of its ends in just one triangle.
  const list = new Uint32Array(triangles.length);
  for (let i = 0; i < list.length; i++) list[i] = pairs[2 * i];
  return { starts, list };
}

/** Gives each vertex's value as the mean of itself and its neighbours, `passes` times over. */
export function blurred({ starts, list }: Adjacency, values: Float32Array, passes: number): Float32Array {
  let [from, to] = [values.slice(), values.slice()];
  for (let pass = 0; pass < passes; pass++) {
    for (let vertex = 0; vertex < from.length; vertex++) {
      let sum = from[vertex];
      for (let i = starts[vertex]; i < starts[vertex + 1]; i++) sum += from[list[i]];
      to[vertex] = sum / (starts[vertex + 1] - starts[vertex] + 1);
    }
    [from, to] = [to, from];
  }
  return from;
}

/** How many passes of `blurred` blur with a standard deviation of so many edges. */
export const passesFor = (edges: number): number => Math.max(1, Math.round((7 / 3) * edges ** 2));
