import { clamp } from '../../core/math.ts';
import { forEachPausing } from '../../core/pause.ts';
import type { Fit } from './fit.ts';

/** Metres: a piece further than this from the one under it does not lie on it. Triangles are sorted into cubes as large. */
const REACH = 0.04;
/** Metres that flesh keeps from armour. */
const LINING = 0.001;
/** A triangle that spans more cubes than this is a sail or a floor, and no layer. */
const MOST_CUBES = 4096;
/** A piece is worn if at least this share of it lies on another. */
const LEAST_WORN = 0.2;

/** What lies over what, with a number for each vertex. */
export interface Layers {
  /** 1 on a piece that bends and is worn over another. */
  readonly cloth: Uint8Array;
  /** Metres up to a prop, such as a plate of armour; else Infinity. */
  readonly headroom: Float32Array;
}

/** @param rises For each vertex, the way out of the body, or zeros where no muscle lies under it. */
export async function findLayers({ character, pieces, isProp }: Fit, rises: Float32Array): Promise<Layers> {
  const { positions, triangles } = character.surface;
  const { connected } = pieces;
  const layers = {
    cloth: new Uint8Array(connected.length),
    headroom: new Float32Array(connected.length).fill(Infinity),
  };
  if (connected.every((piece) => piece === connected[0])) return layers;

  const cubes = new Map<number, number[]>();
  const corners = new Float64Array(9);
  await forEachPausing(triangles.length / 3, (triangle) => {
    for (let i = 0; i < 9; i++) corners[i] = positions[3 * triangles[3 * triangle + Math.floor(i / 3)] + (i % 3)];
    forEachCube(corners, (key) => {
      if (!cubes.get(key)?.push(triangle)) cubes.set(key, [triangle]);
    });
  });
  const [tested, worn] = [0, 1].map(() => new Uint32Array(connected.length));
  const ray = new Float64Array(6);
  await forEachPausing(connected.length, (vertex) => {
    const length = Math.hypot(rises[3 * vertex], rises[3 * vertex + 1], rises[3 * vertex + 2]);
    if (length === 0) return;
    for (let k = 0; k < 6; k++) {
      ray[k] = positions[3 * vertex + (k % 3)] + ((k < 3 ? -REACH : REACH) * rises[3 * vertex + (k % 3)]) / length;
    }
    let liesOnAnother = false;
    forEachCube(ray, (key) => {
      for (const triangle of cubes.get(key) ?? []) {
        const other = triangles[3 * triangle];
        if (connected[other] === connected[vertex]) continue;
        const height = REACH * (2 * crossing(positions, triangles, triangle, ray) - 1);
        if (!isProp(other)) liesOnAnother ||= height < 0;
        else if (height > 0) layers.headroom[vertex] = clamp(height - LINING, 0, layers.headroom[vertex]);
      }
    });
    tested[connected[vertex]]++;
    if (liesOnAnother) worn[connected[vertex]]++;
  });
  for (const [vertex, piece] of connected.entries())
    layers.cloth[vertex] = Number(worn[piece] > LEAST_WORN * tested[piece]);
  return layers;
}

/** Visits the cubes that the box around some points touches. */
function forEachCube(points: Float64Array, visit: (key: number) => void): void {
  const [low, high] = [Infinity, -Infinity].map((start) => [start, start, start]);
  for (let i = 0; i < points.length; i++) {
    low[i % 3] = Math.min(low[i % 3], Math.floor(points[i] / REACH));
    high[i % 3] = Math.max(high[i % 3], Math.floor(points[i] / REACH));
  }
  if ((high[0] - low[0] + 1) * (high[1] - low[1] + 1) * (high[2] - low[2] + 1) > MOST_CUBES) return;
  for (let x = low[0]; x <= high[0]; x++) {
    for (let y = low[1]; y <= high[1]; y++) {
      for (let z = low[2]; z <= high[2]; z++) visit((x & 1023) | ((y & 1023) << 10) | ((z & 1023) << 20));
    }
  }
}

const edges = new Float64Array(12);

/** Where a segment passes through a triangle, from 0 to 1; NaN if it does not. By Cramer's rule. */
function crossing(p: Float32Array, triangles: Uint32Array, triangle: number, segment: Float64Array): number {
  for (let k = 0; k < 3; k++) {
    const corner = p[3 * triangles[3 * triangle] + k];
    edges[k] = p[3 * triangles[3 * triangle + 1] + k] - corner;
    edges[3 + k] = p[3 * triangles[3 * triangle + 2] + k] - corner;
    edges[6 + k] = segment[k] - segment[3 + k];
    edges[9 + k] = segment[k] - corner;
  }
  const whole = determinant(0, 3, 6);
  const u = determinant(9, 3, 6) / whole;
  const v = determinant(0, 9, 6) / whole;
  const t = determinant(0, 3, 9) / whole;
  return u >= 0 && v >= 0 && u + v <= 1 && t >= 0 && t <= 1 ? t : Number.NaN;
}

const determinant = (a: number, b: number, c: number): number =>
  edges[a] * (edges[b + 1] * edges[c + 2] - edges[b + 2] * edges[c + 1]) +
  edges[a + 1] * (edges[b + 2] * edges[c] - edges[b] * edges[c + 2]) +
  edges[a + 2] * (edges[b] * edges[c + 1] - edges[b + 1] * edges[c]);
