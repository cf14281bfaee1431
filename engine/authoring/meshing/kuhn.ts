import type { TetMesh } from '../../core/geometry/lattice.ts';
import { inverse, marked } from '../../core/geometry/subsets.ts';
import type { Vec3 } from '../../core/geometry/vectors.ts';
import { clamp } from '../../core/math.ts';
import { type Frame, frameVolume, outOfFrame } from './frame.ts';

// Kuhn's split cuts each cell into six tets about its main diagonal, one for each order of the three axes: the tet
// holds the points whose offsets in the cell fall in that order. Its faces lie where x, y, z, x − y, y − z or z − x is
// a whole number, so a grid k times coarser, at any whole offset, is nested in it.

/** Cells that are unit cubes of the frame. A **slot** is a place for a tet: 6 × its cell (x fastest) + its order. */
export interface KuhnGrid extends Frame {
  readonly cells: Vec3;
}

/** Even permutations first. */
export const AXIS_ORDERS: readonly Vec3[] = [
  [0, 1, 2],
  [1, 2, 0],
  [2, 0, 1],
  [1, 0, 2],
  [2, 1, 0],
  [0, 2, 1],
];

export const slotCount = (cells: Vec3): number => 6 * cells[0] * cells[1] * cells[2];

/** The slot that holds a point in grid units. A point off the grid gets one in the nearest cell. */
export function slotAt(cells: Vec3, x: number, y: number, z: number): number {
  const i = clamp(Math.floor(x), 0, cells[0] - 1);
  const j = clamp(Math.floor(y), 0, cells[1] - 1);
  const k = clamp(Math.floor(z), 0, cells[2] - 1);
  const u = x - i;
  const v = y - j;
  const w = z - k;
  const order = u >= v ? (v >= w ? 0 : u >= w ? 5 : 2) : u >= w ? 3 : v >= w ? 1 : 4;
  return 6 * (i + cells[0] * (j + cells[1] * k)) + order;
}

/** The x, y and z of an index that runs x fastest. */
export function unflatten(size: Vec3, index: number): [number, number, number] {
  return [index % size[0], Math.floor(index / size[0]) % size[1], Math.floor(index / (size[0] * size[1]))];
}

/** In grid units. */
export function slotCentre(cells: Vec3, slot: number): Vec3 {
  const centre = unflatten(cells, Math.floor(slot / 6));
  for (let rank = 0; rank < 3; rank++) centre[AXIS_ORDERS[slot % 6][rank]] += (3 - rank) / 4;
  return centre;
}

/** Calls `visit` with each slot that shares a face with this one. */
export function forEachNeighbour(cells: Vec3, slot: number, visit: (neighbour: number) => void): void {
  const order = slot % 6;
  const first = AXIS_ORDERS[order][0];
  const last = AXIS_ORDERS[order][2];
  const cell = unflatten(cells, (slot - order) / 6);
  const strides = [6, 6 * cells[0], 6 * cells[0] * cells[1]];
  const across = ACROSS_FACES[order];
  if (cell[first] + 1 < cells[first]) visit(slot - order + strides[first] + across[0]);
  visit(slot - order + across[1]);
  visit(slot - order + across[2]);
  if (cell[last] > 0) visit(slot - order - strides[last] + across[3]);
}

const orderOf = (first: number, second: number): number =>
  AXIS_ORDERS.findIndex(([a, b]) => a === first && b === second);

/** For each order, that of the tet opposite each corner. */
const ACROSS_FACES = AXIS_ORDERS.map(([a, b, c]) => [orderOf(b, c), orderOf(b, a), orderOf(a, c), orderOf(c, a)]);

/** Writes the four grid points of a slot, numbered x fastest, from the low end of the cell's diagonal to the high. */
export function slotCorners(cells: Vec3, slot: number, out: Uint32Array): void {
  const cell = Math.floor(slot / 6);
  const row = Math.floor(cell / cells[0]);
  out[0] = cell + row + Math.floor(row / cells[1]) * (cells[0] + 1);
  for (let rank = 0; rank < 3; rank++) {
    const axis = AXIS_ORDERS[slot % 6][rank];
    out[rank + 1] = out[rank] + (axis > 0 ? cells[0] + 1 : 1) * (axis > 1 ? cells[1] + 1 : 1);
  }
}

/** A tet for each slot, with the vertices that they use in grid order. */
export function slotMesh(grid: KuhnGrid, slots: Uint32Array): TetMesh {
  const pointCounts: Vec3 = [grid.cells[0] + 1, grid.cells[1] + 1, grid.cells[2] + 1];
  const used = new Uint8Array(pointCounts[0] * pointCounts[1] * pointCounts[2]);
  const rightHanded = frameVolume(grid) > 0;
  const tets = new Uint32Array(4 * slots.length);
  const corners = new Uint32Array(4);
  for (const [tet, slot] of slots.entries()) {
    slotCorners(grid.cells, slot, corners);
    const even = slot % 6 < 3;
    if (even !== rightHanded) [corners[2], corners[3]] = [corners[3], corners[2]];
    tets.set(corners, 4 * tet);
    for (const point of corners) used[point] = 1;
  }
  const points = marked(used);
  const vertices = inverse(points, used.length);
  const positions = new Float32Array(3 * points.length);
  for (const [vertex, point] of points.entries()) {
    positions.set(outOfFrame(grid, unflatten(pointCounts, point)), 3 * vertex);
  }
  return { positions, tets: tets.map((point) => vertices[point]) };
}
