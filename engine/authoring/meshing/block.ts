import type { Lattice } from '../../core/geometry/lattice.ts';
import { perAxis } from '../../core/geometry/triangles.ts';
import type { Vec3 } from '../../core/geometry/vectors.ts';
import { nestedCage } from './cage.ts';
import { type Embed, embedder } from './embed.ts';
import { type KuhnGrid, slotCount, slotMesh } from './kuhn.ts';

/** A full box from the origin to `size`. Its cage is `coarsening` times coarser, and overhangs where that does not divide `cells`. */
export function blockLattice(size: Vec3, cells: Vec3, coarsening: number): { lattice: Lattice; embed: Embed } {
  const longestLast = [0, 1, 2].sort((a, b) => size[a] - size[b]);
  const grid: KuhnGrid = {
    origin: [0, 0, 0],
    axes: longestLast.map((axis) => perAxis((i) => (i === axis ? size[axis] / cells[axis] : 0))),
    cells: perAxis((i) => cells[longestLast[i]]),
  };
  const slots = new Uint32Array(slotCount(cells)).map((_, slot) => slot);
  const mesh = slotMesh(grid, slots);
  const cage = nestedCage(grid, slots, { factor: coarsening, offset: [0, 0, 0] });
  return {
    lattice: { ...mesh, fill: new Float32Array(slots.length).fill(1), cage },
    embed: embedder(grid, slots, mesh),
  };
}
