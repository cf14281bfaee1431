/** Which vertices of a closed, evenly wound mesh share an edge. */
export class Neighbours {
  /** Those of vertex v are `list[starts[v]]` up to `list[starts[v + 1]]`. */
  readonly starts: Uint32Array;
  readonly list: Uint32Array;
  private readonly spare: Float32Array;

  constructor(
    triangles: Uint32Array,
    readonly count: number,
  ) {
    this.starts = new Uint32Array(count + 1);
    for (const vertex of triangles) this.starts[vertex + 1]++;
    for (let vertex = 0; vertex < count; vertex++) this.starts[vertex + 1] += this.starts[vertex];
    // Each edge leaves each of its ends in just one triangle.
    const next = this.starts.slice();
    this.list = new Uint32Array(triangles.length);
    for (let corner = 0; corner < triangles.length; corner++) {
      this.list[next[triangles[corner]]++] = triangles[corner % 3 === 2 ? corner - 2 : corner + 1];
    }
    this.spare = new Float32Array(count);
  }

  /** Replaces each vertex's value by the mean of itself and its neighbours, `passes` times. */
  smooth(values: Float32Array, passes: number): void {
    const { starts, list, count, spare } = this;
    for (let pass = 0; pass < passes; pass++) {
      spare.set(values);
      for (let vertex = 0; vertex < count; vertex++) {
        let sum = spare[vertex];
        for (let i = starts[vertex]; i < starts[vertex + 1]; i++) sum += spare[list[i]];
        values[vertex] = sum / (starts[vertex + 1] - starts[vertex] + 1);
      }
    }
  }

  /** Walks from `vertex` along edges for as long as that comes nearer the point, and gives where it ends. */
  walk(positions: Float32Array, vertex: number, x: number, y: number, z: number): number {
    const { starts, list } = this;
    let nearest = vertex;
    let least = distanceSquared(positions, vertex, x, y, z);
    for (let from = -1; from !== nearest; ) {
      from = nearest;
      for (let i = starts[from], end = starts[from + 1]; i < end; i++) {
        const trial = distanceSquared(positions, list[i], x, y, z);
        if (!(trial < least)) continue;
        least = trial;
        nearest = list[i];
      }
    }
    return nearest;
  }
}

export function distanceSquared(positions: Float32Array, vertex: number, x: number, y: number, z: number): number {
  const dx = positions[3 * vertex] - x;
  const dy = positions[3 * vertex + 1] - y;
  const dz = positions[3 * vertex + 2] - z;
  return dx * dx + dy * dy + dz * dz;
}

/** How many passes of `smooth` blur with a standard deviation of so many edges. */
export const passesFor = (edges: number): number => Math.max(1, Math.round((7 / 3) * edges ** 2));
