import { PointTree } from '../../core/geometry/point-tree.ts';
import { nearestOnTriangle, type Triangles } from '../../core/geometry/triangles.ts';
import { neighboursOf } from '../../simulation/skin/neighbours.ts';

/** Metres across the columns into which triangles are sorted. */
const COLUMN = 0.008;
/** Rays pass this far beside their points, so that none meets an edge exactly. */
const NUDGE = 1e-9;

/**
 * How far outside a closed mesh each of the points lies that does, in metres. A point is inside where the mesh winds
 * round it, so a limb that is pressed into another hides nothing.
 */
export function distancesOutside(
  skin: { positions: Float32Array; triangles: Uint32Array },
  parts: readonly Float32Array[],
) {
  const { positions, triangles } = skin;
  const columns = sortIntoColumns(skin);
  const tree = new PointTree(positions);
  const { starts, list } = neighboursOf(triangles, positions.length / 3);
  const nearest = new Float64Array(3);
  return parts.map((points) => {
    const distances: number[] = [];
    for (let i = 0; i < points.length; i += 3) {
      const [x, y, z] = [points[i], points[i + 1], points[i + 2]];
      if (windingAt(skin, columns.get(keyOf(columnOf(x), columnOf(y))) ?? [], x + NUDGE, y + Math.PI * NUDGE, z) > 0)
        continue;
      const vertex = tree.nearest(points, i / 3);
      const ring = [...list.subarray(starts[vertex], starts[vertex + 1])];
      const fan = ring.flatMap((a) =>
        ring.filter((b) => list.subarray(starts[a], starts[a + 1]).includes(b)).map((b) => [a, b]),
      );
      distances.push(
        Math.sqrt(Math.min(...fan.map(([a, b]) => nearestOnTriangle(positions, vertex, a, b, x, y, z, nearest)))),
      );
    }
    return distances;
  });
}

const columnOf = (value: number): number => Math.floor(value / COLUMN);
const keyOf = (i: number, j: number): number => ((i & 0x3fff) << 14) | (j & 0x3fff);

function sortIntoColumns({ positions, triangles }: Triangles): Map<number, number[]> {
  const columns = new Map<number, number[]>();
  for (let first = 0; first < triangles.length; first += 3) {
    const [xs, ys] = [0, 1].map((axis) => [0, 1, 2].map((k) => columnOf(positions[3 * triangles[first + k] + axis])));
    for (let i = Math.min(...xs); i <= Math.max(...xs); i++) {
      for (let j = Math.min(...ys); j <= Math.max(...ys); j++) {
        if (!columns.get(keyOf(i, j))?.push(first)) columns.set(keyOf(i, j), [first]);
      }
    }
  }
  return columns;
}

/** Counts the triangles that a ray along +Z leaves by, less those that it enters by. */
function windingAt({ positions: p, triangles }: Triangles, column: number[], x: number, y: number, z: number): number {
  let winding = 0;
  for (const first of column) {
    const a = 3 * triangles[first];
    const b = 3 * triangles[first + 1];
    const c = 3 * triangles[first + 2];
    const wa = span(p, b, c, x, y);
    const wb = span(p, c, a, x, y);
    if (!(wa * wb > 0)) continue;
    const wc = span(p, a, b, x, y);
    if (wa * wc > 0 && (wa * p[a + 2] + wb * p[b + 2] + wc * p[c + 2]) / (wa + wb + wc) > z) winding += Math.sign(wa);
  }
  return winding;
}

const span = (p: Triangles['positions'], a: number, b: number, x: number, y: number): number =>
  (p[a] - x) * (p[b + 1] - y) - (p[a + 1] - y) * (p[b] - x);
