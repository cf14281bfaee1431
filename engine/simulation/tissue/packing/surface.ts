import { vec3d } from 'wgpu-matrix';
import * as L from '../../../../shaders/layout.ts';
import { placePoints } from '../../../core/geometry/tets.ts';
import { vertexNormals } from '../../../core/geometry/triangles.ts';
import { clamp } from '../../../core/math.ts';
import type { VolumeMuscle } from '../model.ts';
import { LANES } from './colouring.ts';
import { along } from './material.ts';
import type { WordBuffer } from './words.ts';

/** Writes the points of a muscle's render surface, and returns their address. Its tets lie at `blocksAt`, in `order`. */
export function packSurface(
  out: WordBuffer,
  { surface, lattice }: VolumeMuscle,
  order: Int32Array,
  blocksAt: number,
): number {
  const { positions, tets } = lattice;
  const lanes = new Uint32Array(lattice.fill.length);
  for (const [slot, tet] of order.entries()) {
    if (tet >= 0) lanes[tet] = 4 * (blocksAt + Math.floor(slot / LANES) * L.BLOCK_STRIDE) + (slot % LANES);
  }
  const normals = vertexNormals({ positions: placePoints(surface, tets, positions), triangles: surface.triangles });
  const normal = vec3d.create();
  const rises = vec3d.create();
  const shares = new Int16Array(8 * surface.tets.length);
  for (const [point, tet] of surface.tets.entries()) {
    vec3d.set(normals[3 * point], normals[3 * point + 1], normals[3 * point + 2], normal);
    for (let edge = 0; edge < 3; edge++) {
      rises[edge] = along(positions, tets[4 * tet + edge + 1], normal) - along(positions, tets[4 * tet], normal);
    }
    const steepest = vec3d.length(rises) || 1;
    for (let edge = 0; edge < 3; edge++) {
      shares[8 * point + 2 * edge] = toShare(surface.weights[4 * point + edge + 1] / L.SURFACE_RANGE);
      shares[8 * point + 2 * edge + 1] = toShare(rises[edge] / steepest);
    }
  }
  const at = out.allocate(surface.tets.length);
  out.setPacked(at, 0, shares);
  for (const [point, tet] of surface.tets.entries()) out.setWord(at + point, L.SURFACE_LANE, lanes[tet]);
  return at;
}

const toShare = (value: number): number => Math.round(32767 * clamp(value, -1, 1));
