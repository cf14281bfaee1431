import { ShapeUtils, Vector2 } from 'three';
import { InputError } from '../core/errors.ts';
import type { TetMesh } from '../core/geometry/lattice.ts';
import type { Surface } from '../core/geometry/surface.ts';
import { tetVolume } from '../core/geometry/tets.ts';
import { clamp } from '../core/math.ts';
import { EXPORT_AGAIN } from './scanner.ts';

// What the mesh readers share: each parses its own syntax, and hands the numbers here to be checked.

/** Reads a file that a mesh file refers to, by its path from that file's folder. */
export type ReadSibling = (name: string) => Promise<Uint8Array>;

export type Paint = Pick<Surface, 'pinMask' | 'fibres' | 'tendon'>;

export interface TetFile extends TetMesh {
  /** The share of each tet that is inside the shape: 1, unless the file says otherwise. */
  readonly fill: Float32Array;
  readonly paint: Paint;
}

export const ONLY_TETS = 'Mesh it with tetrahedra only, or export its surface as OBJ.';

/** What files call each painted attribute, in lower case, and its numbers a vertex. */
const PAINTS = [
  { key: 'pinMask', names: ['pin'], width: 1 },
  { key: 'fibres', names: ['fiber', 'fibre'], width: 3 },
  { key: 'tendon', names: ['tendon'], width: 1 },
] as const;

/** A file's name without its folder or extension. */
export const stemOf = (file: string): string => file.replace(/^.*[\\/]/, '').replace(/\.[^.]*$/, '');

export const extensionOf = (file: string): string => /\.[^.\\/]*$/.exec(file)?.[0].toLowerCase() ?? '';

/** Gathers the attributes that `find` knows, with masks checked and directions made unit. */
export function readPaint(
  place: string,
  vertexCount: number,
  find: (name: string, width: number) => ArrayLike<number> | undefined,
): Paint {
  const paint: { -readonly [Key in keyof Paint]: Paint[Key] } = {};
  for (const { key, names, width } of PAINTS) {
    const found = names.map((name) => find(name, width)).find((values) => values !== undefined);
    if (!found) continue;
    if (found.length !== width * vertexCount) {
      throw new InputError(place, `${names[0]} does not have ${width} to each vertex`, EXPORT_AGAIN);
    }
    const values = new Float32Array(found);
    checkFinite(place, values, width, names[0]);
    paint[key] = width === 1 ? checkShares(place, values, names[0]) : normalised(values);
  }
  return paint;
}

/** Shares may be out of range by this much, through rounding. */
const SHARE_SLACK = 1e-3;

function checkShares(place: string, values: Float32Array, what: string): Float32Array {
  const bad = values.find((value) => !(value >= -SHARE_SLACK && value <= 1 + SHARE_SLACK));
  if (bad !== undefined) throw new InputError(place, `${what} has the value ${bad}`, 'Use values from 0 to 1.');
  return values.map((value) => clamp(value, 0, 1));
}

const normalised = (vectors: Float32Array): Float32Array =>
  vectors.map((value, i) => {
    const o = i - (i % 3);
    return value / (Math.hypot(vectors[o], vectors[o + 1], vectors[o + 2]) || 1);
  });

function checkFinite(place: string, values: Float32Array, width: number, what: string): Float32Array {
  const bad = values.findIndex((value) => !Number.isFinite(value));
  if (bad < 0) return values;
  throw new InputError(place, `the ${what} of vertex ${Math.floor(bad / width)} is ${values[bad]}`, EXPORT_AGAIN);
}

export const checkPositions = (place: string, positions: ArrayLike<number>): Float32Array =>
  checkFinite(place, new Float32Array(positions), 3, 'position');

export function checkIndices(place: string, indices: ArrayLike<number>, vertexCount: number): Uint32Array {
  for (let i = 0; i < indices.length; i++) {
    if (Number.isInteger(indices[i]) && indices[i] >= 0 && indices[i] < vertexCount) continue;
    throw new InputError(place, `vertex ${indices[i]} is used, but there are only ${vertexCount}`, EXPORT_AGAIN);
  }
  return new Uint32Array(indices);
}

const MOST_CORNERS = 10_000;

/** Triangles for polygons, concave ones too, wound as they are. */
export function triangulate(place: string, positions: Float32Array, polygons: readonly number[][]): Uint32Array {
  const triangles: number[] = [];
  for (const polygon of polygons) {
    if (polygon.length > MOST_CORNERS) {
      throw new InputError(place, `a face has over ${MOST_CORNERS} corners`, 'Triangulate the mesh as you export it.');
    }
    if (polygon.length === 3) triangles.push(...polygon);
    else if (polygon.length > 3)
      triangles.push(...clipEars(positions, checkIndices(place, polygon, positions.length / 3)));
  }
  return checkIndices(place, triangles, positions.length / 3);
}

function clipEars(positions: Float32Array, polygon: Uint32Array): number[] {
  const outlines = [0, 1, 2].map((axis) =>
    Array.from(
      polygon,
      (vertex) => new Vector2(positions[3 * vertex + axis], positions[3 * vertex + ((axis + 1) % 3)]),
    ),
  );
  const areas = outlines.map((outline) => ShapeUtils.area(outline));
  const widest = areas.reduce((best, area, axis) => (Math.abs(area) > Math.abs(areas[best]) ? axis : best), 0);
  // The ears always come out anticlockwise.
  return ShapeUtils.triangulateShape(outlines[widest], []).flatMap((ear) =>
    (areas[widest] > 0 ? ear : ear.reverse()).map((corner) => polygon[corner]),
  );
}

/** Turns every tet the right way out, and leaves out flat ones and repeats. */
export function tetFile(
  file: string,
  points: ArrayLike<number>,
  corners: ArrayLike<number>,
  { fill, paint = {} }: { fill?: ArrayLike<number>; paint?: Paint } = {},
): TetFile {
  const positions = checkPositions(file, points);
  const all = checkIndices(file, corners, positions.length / 3);
  const kept = new Map<string, number>();
  for (let tet = 0; 4 * tet < all.length; tet++) {
    const volume = tetVolume(positions, all, tet);
    if (volume < 0) all.subarray(4 * tet + 2, 4 * tet + 4).reverse();
    const sorted = all.slice(4 * tet, 4 * tet + 4).sort();
    if (volume !== 0 && new Set(sorted).size === 4) kept.set(sorted.join(), tet);
  }
  if (kept.size === 0) {
    throw new InputError(file, 'there are no tetrahedra with any volume', ONLY_TETS);
  }
  const order = [...kept.values()];
  const tets = new Uint32Array(4 * order.length).map((_, i) => all[4 * order[i >> 2] + (i & 3)]);
  const shares = Float32Array.from(order, (tet) => (fill ? fill[tet] : 1));
  return { positions, tets, fill: checkShares(file, shares, 'fill'), paint };
}
