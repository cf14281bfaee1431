import type { EmbeddedPoints } from './lattice.ts';

/** Signed: positive when corners 0, 1, 2 run anticlockwise as seen from corner 3. */
export function tetVolume(positions: ArrayLike<number>, tets: ArrayLike<number>, tet: number): number {
  return faceNormals(positions, tets, tet, scratch) / 6;
}

/** Writes the gradients of the four barycentric weights into `out` (4 × 3, 1/m), and returns the volume. */
export function shapeGradients(
  positions: ArrayLike<number>,
  tets: ArrayLike<number>,
  tet: number,
  out: { [index: number]: number },
): number {
  const determinant = faceNormals(positions, tets, tet, scratch);
  for (let i = 0; i < 9; i++) out[3 + i] = scratch[i] / determinant;
  for (let axis = 0; axis < 3; axis++) out[axis] = -(out[3 + axis] + out[6 + axis] + out[9 + axis]);
  return determinant / 6;
}

/** Where embedded points are when their lattice's vertices are at `positions`; pointCount × 3. */
export function placePoints(
  points: EmbeddedPoints,
  tets: ArrayLike<number>,
  positions: ArrayLike<number>,
  out: Float32Array = new Float32Array(points.tets.length * 3),
): Float32Array {
  for (let point = 0; point < points.tets.length; point++) {
    let x = 0;
    let y = 0;
    let z = 0;
    for (let corner = 0; corner < 4; corner++) {
      const weight = points.weights[4 * point + corner];
      const at = 3 * tets[4 * points.tets[point] + corner];
      x += weight * positions[at];
      y += weight * positions[at + 1];
      z += weight * positions[at + 2];
    }
    out[3 * point] = x;
    out[3 * point + 1] = y;
    out[3 * point + 2] = z;
  }
  return out;
}

const scratch = new Float64Array(9);

/** With a, b, c the edges from corner 0, writes b × c, c × a and a × b, and returns a · (b × c). */
function faceNormals(p: ArrayLike<number>, tets: ArrayLike<number>, tet: number, out: Float64Array): number {
  const o = 3 * tets[4 * tet];
  for (let face = 0; face < 3; face++) {
    const u = 3 * tets[4 * tet + 1 + ((face + 1) % 3)];
    const v = 3 * tets[4 * tet + 1 + ((face + 2) % 3)];
    out[3 * face] = (p[u + 1] - p[o + 1]) * (p[v + 2] - p[o + 2]) - (p[u + 2] - p[o + 2]) * (p[v + 1] - p[o + 1]);
    out[3 * face + 1] = (p[u + 2] - p[o + 2]) * (p[v] - p[o]) - (p[u] - p[o]) * (p[v + 2] - p[o + 2]);
    out[3 * face + 2] = (p[u] - p[o]) * (p[v + 1] - p[o + 1]) - (p[u + 1] - p[o + 1]) * (p[v] - p[o]);
  }
  const a = 3 * tets[4 * tet + 1];
  return (p[a] - p[o]) * out[0] + (p[a + 1] - p[o + 1]) * out[1] + (p[a + 2] - p[o + 2]) * out[2];
}
