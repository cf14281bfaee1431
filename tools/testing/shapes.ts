import type { Surface } from '../../engine/core/geometry/surface.ts';
import type { Vec3 } from '../../engine/core/geometry/vectors.ts';

// Closed surfaces, wound outwards, whose volumes and distances are known exactly.

export function boxSurface(size: Vec3, corner: Vec3 = [0, 0, 0]): Surface {
  const positions = new Float32Array(24).map(
    (_, i) => corner[i % 3] + size[i % 3] * ((Math.floor(i / 3) >> (i % 3)) & 1),
  );
  const triangles = BOX_QUADS.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);
  return { name: 'box', positions, triangles: Uint32Array.from(triangles) };
}

/** Corner i of a box is at the far end of x, y or z where bit 0, 1 or 2 of i is set. */
export const BOX_QUADS = [
  [0, 2, 3, 1],
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 4, 6, 2],
  [1, 3, 7, 5],
];

const SEGMENTS = 64;

export function ellipsoidSurface([a, b, c]: Vec3, [x, y, z]: Vec3 = [0, 0, 0]): Surface {
  const [positions, triangles]: number[][] = [[], []];
  for (let ring = 0; ring <= SEGMENTS; ring++) {
    for (let step = 0; step < SEGMENTS; step++) {
      const [down, round] = [(Math.PI * ring) / SEGMENTS, (2 * Math.PI * step) / SEGMENTS];
      const radius = Math.sin(down);
      positions.push(x + a * radius * Math.cos(round), y + b * Math.cos(down), z + c * radius * Math.sin(round));
      const [here, next] = [ring * SEGMENTS + step, ring * SEGMENTS + ((step + 1) % SEGMENTS)];
      if (ring < SEGMENTS) triangles.push(here, next, next + SEGMENTS, here, next + SEGMENTS, here + SEGMENTS);
    }
  }
  return { name: 'ellipsoid', positions: Float32Array.from(positions), triangles: Uint32Array.from(triangles) };
}

export const sphereSurface = (radius: number, centre?: Vec3): Surface =>
  ellipsoidSurface([radius, radius, radius], centre);

/** Replaces each triangle by the corners that `edit` returns: none, itself reversed, or several. */
export function editTriangles(surface: Surface, edit: (corners: number[], triangle: number) => number[]): Surface {
  const triangles = Array.from({ length: surface.triangles.length / 3 }, (_, i) =>
    edit([...surface.triangles.subarray(3 * i, 3 * i + 3)], i),
  );
  return { ...surface, triangles: Uint32Array.from(triangles.flat()) };
}

export const insideOut = (surface: Surface): Surface => editTriangles(surface, (corners) => corners.reverse());

/** By the divergence theorem, so negative if the surface is wound inwards. */
export function signedVolume({ positions, triangles }: Pick<Surface, 'positions' | 'triangles'>): number {
  let sum = 0;
  for (let i = 0; i < triangles.length; i += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => positions.subarray(3 * triangles[i + corner]));
    sum += a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
  }
  return sum / 6;
}
