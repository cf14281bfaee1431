import { vec3d } from 'wgpu-matrix';
import { areaNormal, type Bounds, boundsOf, type Triangles } from '../core/geometry/triangles.ts';

// Inside is told from outside by counting signed crossings. That needs each face once, and solids wound alike.

/** A sheet whose area normals cancel to within this share of its area encloses something. */
const CLOSED = 0.05;
/** A shell is a cavity if this many of its vertices, and its outermost ones, are all inside other shells. */
const PROBES = 24;

/** Triangles that are joined across edges that have just two, with the sense in which each agrees with the first. */
type Sheet = Map<number, 1 | -1>;

/**
 * The surface with each face once and all its shells wound alike, but for the walls of cavities, which face into them.
 * Vertices in one place count as one, as many formats split them.
 */
export function mendWinding<Shape extends Triangles>(surface: Shape): Shape {
  const places = firstInPlace(surface.positions);
  const weld = (corners: Uint32Array) => corners.map((vertex) => places[vertex]);
  const kept = singleFaces(weld(surface.triangles));
  const triangles = cornersOf(surface.triangles, kept);
  const flip = (face: number) => triangles.subarray(3 * face, 3 * face + 3).reverse();
  const sheets = findSheets(weld(triangles));
  for (const sheet of sheets) {
    const majority = [...sheet.values()].reduce((sum: number, sense) => sum + sense, 0) >= 0 ? 1 : -1;
    for (const [face, sense] of sheet) if (sense !== majority) flip(face);
  }
  const shells = sheets.flatMap((sheet) => shellOf({ ...surface, triangles }, [...sheet.keys()]) ?? []);
  shells.sort((a, b) => Math.abs(b.volume) - Math.abs(a.volume));
  const isAlike = ({ volume }: Shell) => volume * shells[0].volume > 0;
  const solids = shells.filter(isAlike);
  for (const shell of shells) if (!isAlike(shell) && !liesWithin(shell, solids)) shell.faces.forEach(flip);
  return { ...surface, triangles };
}

const cornersOf = (triangles: Uint32Array, faces: readonly number[]) =>
  new Uint32Array(3 * faces.length).map((_, i) => triangles[3 * faces[Math.floor(i / 3)] + (i % 3)]);

/** For each of `count` triples of whole numbers, the first that equals it. */
function firstEqual(count: number, part: (triple: number, k: number) => number): Uint32Array {
  const bits = Math.ceil(Math.log2(2 * count + 2));
  const table = new Int32Array(2 ** bits).fill(-1);
  return new Uint32Array(count).map((_, i) => {
    const [a, b, c] = [part(i, 0), part(i, 1), part(i, 2)];
    const mixed = Math.imul(
      Math.imul(Math.imul(a, 0x9e3779b1) ^ (a >>> 15) ^ b, 0x85ebca6b) ^ (b >>> 15) ^ c,
      0xc2b2ae35,
    );
    for (let slot = mixed >>> (32 - bits); ; slot = (slot + 1) % table.length) {
      if (table[slot] < 0) table[slot] = i;
      const first = table[slot];
      if (part(first, 0) === a && part(first, 1) === b && part(first, 2) === c) return first;
    }
  });
}

function firstInPlace(positions: Triangles['positions']): Uint32Array {
  // Adding 0 turns −0 into 0.
  const bits = new Int32Array(Float32Array.from(positions, (value) => value + 0).buffer);
  return firstEqual(positions.length / 3, (vertex, axis) => bits[3 * vertex + axis]);
}

/**
 * The faces to keep. Of those that are repeated, one is, unless they are a wall between two solids: that comes once
 * from each, and joins no other face as a patch of double-sided ones does.
 */
function singleFaces(triangles: Uint32Array): number[] {
  const sorted = triangles.slice();
  for (let i = 0; i < sorted.length; i += 3) {
    sorted[i] = Math.min(triangles[i], triangles[i + 1], triangles[i + 2]);
    sorted[i + 2] = Math.max(triangles[i], triangles[i + 1], triangles[i + 2]);
    sorted[i + 1] = triangles[i] + triangles[i + 1] + triangles[i + 2] - sorted[i] - sorted[i + 2];
  }
  const firsts = firstEqual(triangles.length / 3, (face, corner) => sorted[3 * face + corner]);
  const kept = [...firsts.keys()].filter((face) => firsts[face] === face);
  const repeated = new Set(firsts.filter((first, face) => first !== face));
  if (repeated.size === 0 || repeated.size === kept.length) return kept;
  const single = cornersOf(triangles, kept);
  const twins = twinEdges(single);
  const isWall = (faces: number[]) =>
    faces.every((face) => repeated.has(kept[face])) &&
    faces.some((face) => twins.subarray(3 * face, 3 * face + 3).includes(CROWDED));
  const sheets = findSheets(single).map((sheet) => [...sheet.keys()]);
  const walls = new Set(sheets.filter(isWall).flat());
  return kept.filter((_, face) => !walls.has(face));
}

function findSheets(triangles: Uint32Array): Sheet[] {
  const twins = twinEdges(triangles);
  const isTaken = new Uint8Array(triangles.length / 3);
  const sheets: Sheet[] = [];
  for (let first = 0; first < isTaken.length; first++) {
    if (isTaken[first]) continue;
    const sheet: Sheet = new Map([[first, 1]]);
    isTaken[first] = 1;
    for (const [face, sense] of sheet) {
      for (let edge = 3 * face; edge < 3 * face + 3; edge++) {
        const neighbour = Math.floor(twins[edge] / 3);
        if (neighbour < 0 || isTaken[neighbour]) continue;
        isTaken[neighbour] = 1;
        // Neighbours that agree run along their shared edge from opposite ends.
        sheet.set(neighbour, triangles[twins[edge]] === triangles[edge] ? (-sense as 1 | -1) : sense);
      }
    }
    sheets.push(sheet);
  }
  return sheets;
}

/** A sheet that is closed, or nearly. */
interface Shell extends Triangles, Bounds {
  readonly faces: readonly number[];
  /** Negative if it is wound inwards. */
  readonly volume: number;
}

function shellOf({ positions, triangles }: Triangles, faces: number[]): Shell | undefined {
  const shape = { positions, triangles: cornersOf(triangles, faces) };
  const bounds = boundsOf([shape]);
  const [normal, gap] = [new Float64Array(3), [0, 0, 0]];
  let [area, volume] = [0, 0];
  for (let face = 0; face < faces.length; face++) {
    area += areaNormal(shape, face, normal);
    for (let axis = 0; axis < 3; axis++) {
      gap[axis] += normal[axis];
      volume += (normal[axis] * (positions[3 * shape.triangles[3 * face] + axis] - bounds.min[axis])) / 3;
    }
  }
  return vec3d.length(gap) < CLOSED * area ? { ...shape, ...bounds, faces, volume } : undefined;
}

function liesWithin({ positions, triangles, min, max }: Shell, solids: readonly Shell[]): boolean {
  const outermost = [min, max].flatMap((ends) =>
    ends.map((end, axis) => triangles.find((vertex) => positions[3 * vertex + axis] === end) as number),
  );
  const spread = Array.from({ length: PROBES }, (_, i) => triangles[Math.floor((i * triangles.length) / PROBES)]);
  return [...outermost, ...spread].every((vertex) =>
    solids.some((solid) => encloses(solid, [...positions.subarray(3 * vertex, 3 * vertex + 3)])),
  );
}

/** By the solid angle that the shell fills, seen from the point (Van Oosterom and Strackee 1983). */
function encloses({ positions, triangles, min, max }: Shell, point: number[]): boolean {
  if (point.some((x, axis) => x <= min[axis] || x >= max[axis])) return false;
  const look = (corner: number, out: Float64Array) => {
    for (let axis = 0; axis < 3; axis++) out[axis] = positions[3 * triangles[corner] + axis] - point[axis];
    return Math.sqrt(vec3d.dot(out, out));
  };
  const [a, b, c, normal] = Array.from({ length: 4 }, () => new Float64Array(3));
  let angle = 0;
  for (let i = 0; i < triangles.length; i += 3) {
    const toA = look(i, a);
    const toB = look(i + 1, b);
    const toC = look(i + 2, c);
    const below = toA * toB * toC + toC * vec3d.dot(a, b) + toA * vec3d.dot(b, c) + toB * vec3d.dot(c, a);
    angle += 2 * Math.atan2(vec3d.dot(a, vec3d.cross(b, c, normal)), below);
  }
  return Math.abs(angle) > 2 * Math.PI;
}

const CROWDED = -2;

/** Edge i runs from corner i to the next of its triangle. Gives the one other edge there, or −1, or `CROWDED`. */
function twinEdges(triangles: Uint32Array): Int32Array {
  const end = (edge: number) => triangles[edge % 3 === 2 ? edge - 2 : edge + 1];
  const firsts = firstEqual(triangles.length, (edge, k) => (k === 0 ? Math.min : Math.max)(triangles[edge], end(edge)));
  const twins = new Int32Array(triangles.length).fill(-1);
  for (const [edge, first] of firsts.entries()) {
    if (first === edge) continue;
    twins[first] = twins[first] === -1 ? edge : CROWDED;
    twins[edge] = first;
  }
  return twins.map((twin) => (twins[twin] === CROWDED ? CROWDED : twin));
}
