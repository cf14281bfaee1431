import { areaNormal, surfaceArea, type Triangles } from '../../core/geometry/triangles.ts';

export interface SurfaceSamples {
  /** Points on the surface, count × 3. */
  readonly positions: Float32Array;
  /** Unit vectors out of the shape, count × 3. */
  readonly normals: Float32Array;
  /** The surface that each point stands for, m². They add up to the whole. */
  readonly areas: Float32Array;
}

/** Steps of the R2 sequence (Roberts 2018), which fills a square evenly however early it is cut short. */
const R2 = [0.7548776662466927, 0.5698402909980532];

/** `count` points that each stand for the same area, with the normals of their triangles as wound. */
export function scatterPoints(surface: Triangles, count: number): Omit<SurfaceSamples, 'areas'> {
  const { positions: p, triangles } = surface;
  const positions = new Float32Array(3 * count);
  const normals = new Float32Array(3 * count);
  const share = surfaceArea(surface) / count;
  const normal = new Float64Array(3);
  for (let corner = 0, point = 0, covered = 0; corner < triangles.length; corner += 3) {
    const area = areaNormal(surface, corner / 3, normal);
    for (covered += area; point < count && (point + 0.5) * share < covered; point++) {
      const radial = Math.sqrt((0.5 + point * R2[0]) % 1);
      const t = radial * ((0.5 + point * R2[1]) % 1);
      for (let axis = 0; axis < 3; axis++) {
        positions[3 * point + axis] =
          (1 - radial) * p[3 * triangles[corner] + axis] +
          (radial - t) * p[3 * triangles[corner + 1] + axis] +
          t * p[3 * triangles[corner + 2] + axis];
        normals[3 * point + axis] = normal[axis] / area;
      }
    }
  }
  return { positions, normals };
}

const CANDIDATES_PER_SAMPLE = 6;
/** Discs of this radius, in spacings, pack to about one a square spacing. */
const DISC_RADIUS = 0.76;

/** Poisson-disc samples, about one to each `spacing`² of surface. The two faces of a thin sheet each get their own. */
export function sampleSurface(surface: Triangles, spacing: number): SurfaceSamples {
  const area = surfaceArea(surface);
  const count = Math.ceil((CANDIDATES_PER_SAMPLE * area) / spacing ** 2);
  const candidates = scatterPoints(surface, count);
  const discs = discSet(candidates, DISC_RADIUS * spacing);
  const chosen: number[] = [];
  for (let point = 0; point < count; point++) {
    if (discs.nearest(point) >= 0) continue;
    discs.add(point);
    chosen.push(point);
  }
  const areas = new Float64Array(count);
  for (let point = 0; point < count; point++) areas[discs.nearest(point)] += area / count;
  const pick = (values: Float32Array, scale: number) =>
    new Float32Array(3 * chosen.length).map((_, i) => scale * values[3 * chosen[Math.floor(i / 3)] + (i % 3)]);
  return {
    positions: pick(candidates.positions, 1),
    normals: pick(candidates.normals, windsOutward(candidates) ? 1 : -1),
    areas: Float32Array.from(chosen, (point) => areas[point]),
  };
}

/** The sign of the volume, taken about the centroid so that holes matter little. */
function windsOutward({ positions, normals }: Omit<SurfaceSamples, 'areas'>): boolean {
  const centroid = [0, 0, 0];
  for (let i = 0; i < positions.length; i++) centroid[i % 3] += (3 * positions[i]) / positions.length;
  let flux = 0;
  for (let i = 0; i < positions.length; i++) flux += (positions[i] - centroid[i % 3]) * normals[i];
  return flux >= 0;
}

/** A spatial hash of some of the points. `nearest` looks within `radius`, among those that do not face away. */
function discSet({ positions: p, normals: n }: Omit<SurfaceSamples, 'areas'>, radius: number) {
  const heads = new Int32Array(2 ** Math.ceil(Math.log2(p.length / 3 + 1))).fill(-1);
  const next = new Int32Array(p.length / 3);
  const cell = (value: number) => Math.floor(value / (2 * radius));
  const bucket = (x: number, y: number, z: number) =>
    (Math.imul(x, 73856093) ^ Math.imul(y, 19349663) ^ Math.imul(z, 83492791)) & (heads.length - 1);
  return {
    add(point: number): void {
      const head = bucket(cell(p[3 * point]), cell(p[3 * point + 1]), cell(p[3 * point + 2]));
      next[point] = heads[head];
      heads[head] = point;
    },
    nearest(point: number): number {
      const a = 3 * point;
      const x = cell(p[a] - radius);
      const y = cell(p[a + 1] - radius);
      const z = cell(p[a + 2] - radius);
      let best = -1;
      let bestSq = radius * radius;
      for (let octant = 0; octant < 8; octant++) {
        const head = bucket(x + (octant & 1), y + ((octant >> 1) & 1), z + (octant >> 2));
        for (let other = heads[head]; other >= 0; other = next[other]) {
          const b = 3 * other;
          const distanceSq = (p[a] - p[b]) ** 2 + (p[a + 1] - p[b + 1]) ** 2 + (p[a + 2] - p[b + 2]) ** 2;
          if (distanceSq >= bestSq || n[a] * n[b] + n[a + 1] * n[b + 1] + n[a + 2] * n[b + 2] < -0.3) continue;
          best = other;
          bestSq = distanceSq;
        }
      }
      return best;
    },
  };
}
