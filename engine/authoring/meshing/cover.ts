import type { Lattice } from '../../core/geometry/lattice.ts';
import { marked } from '../../core/geometry/subsets.ts';
import type { Surface } from '../../core/geometry/surface.ts';
import { boundsOf } from '../../core/geometry/triangles.ts';
import type { Vec3 } from '../../core/geometry/vectors.ts';
import { clamp } from '../../core/math.ts';
import { chooseCoarsening, nestedCage } from './cage.ts';
import { chooseCells, fitGrid, tetEstimator } from './cell-counts.ts';
import { type Embed, embedder } from './embed.ts';
import { frameVolume, intoFrame } from './frame.ts';
import { type KuhnGrid, slotCount, slotMesh } from './kuhn.ts';
import { bridgeIslands, insideShares, touchedSlots } from './occupancy.ts';
import { scatterPoints } from './samples.ts';
import { measureShape, type Shape } from './shape.ts';
import { type VoxelGrid, voxelise } from './voxels.ts';

export interface CoverOptions {
  /** About how many tets to make. */
  readonly tets: number;
  /** The most vertices that the cage may have. */
  readonly cageVertices?: number;
}

export interface Cover {
  readonly lattice: Lattice;
  /** The inside, along the world's axes, at a spacing that suits the shape. Made when first read. */
  readonly voxels: VoxelGrid;
  /** Cubic metres inside the surface. */
  readonly volume: number;
  readonly embed: Embed;
}

const CAGE_VERTICES = 64;

/** One piece of Kuhn lattice, along the shape's principal axes, that holds all of its surface and its inside. */
export function coverSurface(surface: Surface, { tets, cageVertices = CAGE_VERTICES }: CoverOptions): Cover {
  const shape = measureShape(surface);
  const { grid, slots, fill } = occupyAbout(tets, shape);
  const mesh = slotMesh(grid, slots);
  const cage = nestedCage(grid, slots, chooseCoarsening(grid.cells, slots, cageVertices));
  matchVolume(fill, (6 * shape.volume) / Math.abs(frameVolume(grid)));
  let voxels: VoxelGrid | undefined;
  return {
    lattice: { ...mesh, fill, cage },
    get voxels() {
      voxels ??= voxelise([surface], voxelSpacing(shape));
      return voxels;
    },
    volume: shape.volume,
    embed: embedder(grid, slots, mesh),
  };
}

const VOXELS_ACROSS = 3;
const MOST_VOXELS = 1e6;

function voxelSpacing({ surface, thickness }: Shape): number {
  const { min, max } = boundsOf([surface]);
  const boxVolume = (max[0] - min[0]) * (max[1] - min[1]) * (max[2] - min[2]);
  return Math.max(thickness / VOXELS_ACROSS, Math.cbrt(boxVolume / MOST_VOXELS));
}

interface Occupied {
  readonly grid: KuhnGrid;
  readonly slots: Uint32Array;
  readonly fill: Float32Array;
}

const CLOSE_ENOUGH = 0.07;
const MOST_TRIES = 4;

/** Searches on a cheap estimate of the tet count, which each exact count corrects. */
function occupyAbout(tets: number, shape: Shape): Occupied {
  const points = scatterPoints(shape.surface, Math.min(2000 + 4 * Math.round(tets), 1e6)).positions;
  const estimate = tetEstimator(shape.box, points, shape.volume);
  const estimates = new Map<string, number>();
  const tried = new Map<string, Occupied>();
  let correction = 1.1;
  const count = (cells: Vec3) => {
    const key = cells.join();
    const guess = estimates.get(key) ?? estimate(cells);
    estimates.set(key, guess);
    return tried.get(key)?.slots.length ?? guess * correction;
  };
  const miss = ({ slots }: Occupied) => Math.abs(slots.length / tets - 1);
  while (tried.size < MOST_TRIES) {
    const cells = chooseCells(shape.box, tets, count);
    if (tried.has(cells.join())) break;
    const occupied = occupy(fitGrid(shape.box, cells), shape);
    correction *= occupied.slots.length / count(cells);
    tried.set(cells.join(), occupied);
    if (miss(occupied) <= CLOSE_ENOUGH) break;
  }
  return [...tried.values()].reduce((best, other) => (miss(other) < miss(best) ? other : best));
}

function occupy(grid: KuhnGrid, { surface, thickness }: Shape): Occupied {
  const local = { positions: intoFrame(grid, surface.positions), triangles: surface.triangles };
  const wanted = (VOXELS_ACROSS * Math.cbrt(Math.abs(frameVolume(grid)))) / thickness;
  const affordable = Math.cbrt((6 * MOST_VOXELS) / slotCount(grid.cells));
  // An odd count puts a layer of voxels through the middle of a flat sheet.
  const voxelsPerSide = Math.floor(clamp(affordable, 3, Math.max(5, wanted))) | 1;
  const shares = insideShares(local, grid.cells, voxelsPerSide);
  const touched = touchedSlots(local, grid.cells);
  const kept = touched.map((mark, slot) => (mark || shares[slot] > 0 ? 1 : 0));
  bridgeIslands(kept, grid.cells);
  const slots = marked(kept);
  // A tet that the surface passes through holds something, even if no voxel's centre falls there.
  const trace = 0.1 / voxelsPerSide ** 3;
  return { grid, slots, fill: Float32Array.from(slots, (slot) => Math.max(shares[slot], touched[slot] * trace)) };
}

/** Scales the partly full tets until all add up to `total`: voxels in step with a flat wall can miss by a whole layer. */
function matchVolume(fill: Float32Array, total: number): void {
  for (let round = 0; round < 4; round++) {
    const full = fill.reduce((sum, share) => sum + Math.floor(share), 0);
    const partial = fill.reduce((sum, share) => sum + (share % 1), 0);
    if (total <= full) return;
    for (const [tet, share] of fill.entries())
      if (share < 1) fill[tet] = Math.min(1, (share * (total - full)) / partial);
  }
}
