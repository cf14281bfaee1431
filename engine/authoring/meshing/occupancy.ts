import { perAxis, type Triangles } from '../../core/geometry/triangles.ts';
import type { Vec3 } from '../../core/geometry/vectors.ts';
import { sum } from '../../core/math.ts';
import { AXIS_ORDERS, forEachNeighbour, slotAt, slotCount } from './kuhn.ts';
import { markInside } from './voxels.ts';

// Which slots of a Kuhn grid a shape takes up. Surfaces here are in grid units.

/** 1 for each slot that any part of a triangle lies in. */
export function touchedSlots({ positions: p, triangles }: Triangles, cells: Vec3): Uint8Array {
  const touched = new Uint8Array(slotCount(cells));
  const slots = new Uint32Array(p.length / 3);
  for (let i = 0; i < slots.length; i++) slots[i] = slotAt(cells, p[3 * i], p[3 * i + 1], p[3 * i + 2]);
  const triangle = new Float64Array(9);
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const a = slots[triangles[corner]];
    const b = slots[triangles[corner + 1]];
    const c = slots[triangles[corner + 2]];
    touched[a] = touched[b] = touched[c] = 1;
    if (a === b && b === c) continue;
    for (let axis = 0; axis < 3; axis++) {
      triangle[axis] = p[3 * triangles[corner] + axis];
      triangle[3 + axis] = p[3 * triangles[corner + 1] + axis];
      triangle[6 + axis] = p[3 * triangles[corner + 2] + axis];
    }
    touchPieces(triangle, 3, 0, cells, touched);
  }
  return touched;
}

/** Normals of the six families of planes that the tets' faces lie in. */
const FAMILIES = Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, 1, -1, 0, 0, 1, -1, -1, 0, 1);
/** Each family adds at most two corners to a convex polygon. */
const MOST_CORNERS = 16;
const slabs = Array.from({ length: 6 }, () => new Float64Array(3 * MOST_CORNERS));
const heights = Array.from({ length: 6 }, () => new Float64Array(MOST_CORNERS));

/** Cuts a polygon into slabs between the planes of each family from `firstFamily` on, until each piece is in one tet. */
function touchPieces(
  polygon: Float64Array,
  count: number,
  firstFamily: number,
  cells: Vec3,
  touched: Uint8Array,
): void {
  for (let family = firstFamily; family < 6; family++) {
    const height = heights[family];
    const nx = FAMILIES[3 * family];
    const ny = FAMILIES[3 * family + 1];
    const nz = FAMILIES[3 * family + 2];
    let low = Infinity;
    let high = -Infinity;
    for (let i = 0; i < count; i++) {
      height[i] = nx * polygon[3 * i] + ny * polygon[3 * i + 1] + nz * polygon[3 * i + 2];
      if (height[i] < low) low = height[i];
      if (height[i] > high) high = height[i];
    }
    if (high < Math.floor(low) + 1) continue;
    for (let floor = Math.floor(low); floor <= high; floor++) {
      const corners = clipToSlab(polygon, height, count, floor, slabs[family]);
      if (corners >= 3) touchPieces(slabs[family], corners, family + 1, cells, touched);
    }
    return;
  }
  const x = (polygon[0] + polygon[3] + polygon[6]) / 3;
  const y = (polygon[1] + polygon[4] + polygon[7]) / 3;
  const z = (polygon[2] + polygon[5] + polygon[8]) / 3;
  touched[slotAt(cells, x, y, z)] = 1;
}

/** Writes the part of a polygon at heights from `floor` to `floor + 1`, and returns its corner count. */
function clipToSlab(polygon: Float64Array, height: Float64Array, count: number, floor: number, out: Float64Array) {
  let length = 0;
  for (let i = 0; i < count; i++) {
    const j = i + 1 < count ? i + 1 : 0;
    const from = height[i] - floor;
    const to = height[j] - floor;
    if (from >= 0 && from <= 1) for (let axis = 0; axis < 3; axis++) out[length++] = polygon[3 * i + axis];
    for (let side = 0; side < 2; side++) {
      const plane = to > from ? side : 1 - side;
      if ((from - plane) * (to - plane) >= 0) continue;
      const share = (plane - from) / (to - from);
      for (let axis = 0; axis < 3; axis++) {
        out[length++] = polygon[3 * i + axis] + share * (polygon[3 * j + axis] - polygon[3 * i + axis]);
      }
    }
  }
  return Math.min(length / 3, MOST_CORNERS);
}

/** The share of each slot that is inside, from `n`³ voxels a cell. */
export function insideShares({ positions, triangles }: Triangles, cells: Vec3, n: number): Float32Array {
  const size = perAxis((axis) => n * cells[axis]);
  const inside = new Uint8Array(size[0] * size[1] * size[2]);
  const inVoxels = new Float64Array(positions.length);
  for (let i = 0; i < positions.length; i++) inVoxels[i] = n * positions[i] - 0.5;
  markInside({ positions: inVoxels, triangles }, size, inside);
  const sixths = voxelSixths(n);
  const shares = new Float32Array(slotCount(cells));
  for (let z = 0, voxel = 0; z < size[2]; z++) {
    for (let y = 0; y < size[1]; y++) {
      const cellRow = cells[0] * (Math.floor(y / n) + cells[1] * Math.floor(z / n));
      const voxelRow = n * ((y % n) + n * (z % n));
      for (let x = 0, width = size[0]; x < width; x++) {
        if (!inside[voxel++]) continue;
        const slot = 6 * (cellRow + Math.floor(x / n));
        for (let order = 0; order < 6; order++) shares[slot + order] += sixths[6 * (voxelRow + (x % n)) + order];
      }
    }
  }
  return shares.map((total) => total / n ** 3);
}

/** For each voxel of a cell, the sixths of it that lie in each tet. Those on a diagonal plane are split evenly. */
function voxelSixths(n: number): Uint8Array {
  const sixths = new Uint8Array(6 * n ** 3);
  const at = [0, 0, 0];
  for (let voxel = 0; voxel < n ** 3; voxel++) {
    at[0] = voxel % n;
    at[1] = Math.floor(voxel / n) % n;
    at[2] = Math.floor(voxel / (n * n));
    for (let order = 0; order < 6; order++) {
      const a = at[AXIS_ORDERS[order][0]];
      const b = at[AXIS_ORDERS[order][1]];
      const c = at[AXIS_ORDERS[order][2]];
      if (a >= b && b >= c) sixths[6 * voxel + order] = a === c ? 1 : a === b || b === c ? 3 : 6;
    }
  }
  return sixths;
}

/** Keeps more slots, in short chains, until all the kept ones are one piece, joined through faces. */
export function bridgeIslands(kept: Uint8Array, cells: Vec3): void {
  const cameFrom = new Int32Array(kept.length).fill(-1);
  const frontier: number[] = [];
  let stranded = sum(kept);
  const claimIsland = (landing: number) => {
    const first = frontier.push(landing) - 1;
    cameFrom[landing] = landing;
    for (let i = first; i < frontier.length; i++, stranded--) {
      forEachNeighbour(cells, frontier[i], (slot) => {
        if (!kept[slot] || cameFrom[slot] >= 0) return;
        cameFrom[slot] = slot;
        frontier.push(slot);
      });
    }
  };
  claimIsland(kept.indexOf(1));
  while (stranded > 0) {
    // Breadth first from all that is joined so far, to the nearest island.
    const joined = frontier.length;
    let [shore, landing] = [-1, -1];
    for (let i = 0; landing < 0; i++) {
      forEachNeighbour(cells, frontier[i], (slot) => {
        if (cameFrom[slot] >= 0) return;
        if (kept[slot]) [shore, landing] = [frontier[i], slot];
        else cameFrom[frontier[frontier.push(slot) - 1]] = frontier[i];
      });
    }
    for (let slot = shore; !kept[slot]; slot = cameFrom[slot], stranded++) kept[slot] = 1;
    for (const slot of frontier.splice(joined)) cameFrom[slot] = -1;
    claimIsland(landing);
  }
}
