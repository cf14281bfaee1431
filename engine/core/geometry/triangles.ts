import type { Surface } from './surface.ts';
import type { Vec3 } from './vectors.ts';

/** The shape of a surface, in any coordinates. */
export interface Triangles {
  readonly positions: Float32Array | Float64Array;
  readonly triangles: Surface['triangles'];
}

export interface Bounds {
  readonly min: Vec3;
  readonly max: Vec3;
}

export const perAxis = (value: (axis: number) => number): Vec3 => [value(0), value(1), value(2)];

/** The box around every triangle. Vertices that no triangle uses do not count. */
export function boundsOf(surfaces: readonly Triangles[]): Bounds {
  const min: [number, number, number] = [Infinity, Infinity, Infinity];
  const max: [number, number, number] = [-Infinity, -Infinity, -Infinity];
  for (const { positions, triangles } of surfaces) {
    for (let i = 0; i < triangles.length; i++) {
      for (let axis = 0; axis < 3; axis++) {
        const value = positions[3 * triangles[i] + axis];
        if (value < min[axis]) min[axis] = value;
        if (value > max[axis]) max[axis] = value;
      }
    }
  }
  return { min, max };
}

/** Writes a triangle's normal, as wound and as long as its area, into `out`, and returns the area. */
export function areaNormal({ positions: p, triangles }: Triangles, triangle: number, out: Float64Array): number {
  const a = 3 * triangles[3 * triangle];
  const b = 3 * triangles[3 * triangle + 1];
  const c = 3 * triangles[3 * triangle + 2];
  out[0] = ((p[b + 1] - p[a + 1]) * (p[c + 2] - p[a + 2]) - (p[b + 2] - p[a + 2]) * (p[c + 1] - p[a + 1])) / 2;
  out[1] = ((p[b + 2] - p[a + 2]) * (p[c] - p[a]) - (p[b] - p[a]) * (p[c + 2] - p[a + 2])) / 2;
  out[2] = ((p[b] - p[a]) * (p[c + 1] - p[a + 1]) - (p[b + 1] - p[a + 1]) * (p[c] - p[a])) / 2;
  return Math.sqrt(out[0] * out[0] + out[1] * out[1] + out[2] * out[2]);
}

/** The sum of the area normals around each vertex: not of unit length. */
export function vertexNormals(mesh: Triangles): Float32Array {
  const sums = new Float32Array(mesh.positions.length);
  const normal = new Float64Array(3);
  for (let corner = 0; corner < mesh.triangles.length; corner++) {
    if (corner % 3 === 0) areaNormal(mesh, corner / 3, normal);
    for (let axis = 0; axis < 3; axis++) sums[3 * mesh.triangles[corner] + axis] += normal[axis];
  }
  return sums;
}

export function surfaceArea(surface: Triangles): number {
  const normal = new Float64Array(3);
  let area = 0;
  for (let triangle = 0; 3 * triangle < surface.triangles.length; triangle++) {
    area += areaNormal(surface, triangle, normal);
  }
  return area;
}

/** Writes the point nearest (x, y, z) of the triangle on vertices a, b, c into `out`; returns the squared distance. */
export function nearestOnTriangle(
  p: Triangles['positions'],
  a: number,
  b: number,
  c: number,
  x: number,
  y: number,
  z: number,
  out: Float64Array,
): number {
  // With the edges u and v from corner a, minimise |s u + t v − w|² over s ≥ 0, t ≥ 0, s + t ≤ 1.
  let uu = 0;
  let uv = 0;
  let vv = 0;
  let uw = 0;
  let vw = 0;
  for (let axis = 0; axis < 3; axis++) {
    const u = p[3 * b + axis] - p[3 * a + axis];
    const v = p[3 * c + axis] - p[3 * a + axis];
    const w = (axis === 0 ? x : axis === 1 ? y : z) - p[3 * a + axis];
    uu += u * u;
    uv += u * v;
    vv += v * v;
    uw += u * w;
    vw += v * w;
  }
  const determinant = uu * vv - uv * uv;
  let s = (vv * uw - uv * vw) / determinant;
  let t = (uu * vw - uv * uw) / determinant;
  if (!(s >= 0 && t >= 0 && s + t <= 1 && determinant > 1e-12 * uu * vv)) {
    const onU = clampedRatio(uw, uu);
    const onV = clampedRatio(vw, vv);
    const across = clampedRatio(uu - uv - uw + vw, uu - 2 * uv + vv);
    const costU = onU * (onU * uu - 2 * uw);
    const costV = onV * (onV * vv - 2 * vw);
    s = 1 - across;
    t = across;
    if (Math.min(costU, costV) < s * (s * uu + 2 * t * uv - 2 * uw) + t * (t * vv - 2 * vw)) {
      s = costU < costV ? onU : 0;
      t = costU < costV ? 0 : onV;
    }
  }
  for (let axis = 0; axis < 3; axis++) {
    out[axis] = (1 - s - t) * p[3 * a + axis] + s * p[3 * b + axis] + t * p[3 * c + axis];
  }
  return (out[0] - x) ** 2 + (out[1] - y) ** 2 + (out[2] - z) ** 2;
}

const clampedRatio = (top: number, bottom: number): number => (top <= 0 ? 0 : top >= bottom ? 1 : top / bottom);
