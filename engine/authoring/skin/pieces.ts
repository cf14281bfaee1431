import { MeshoptSimplifier } from 'meshoptimizer';
import { INFLUENCES, type SkinnedSurface } from '../../simulation/skin/skinning.ts';

/** A vertex with this much of its weight on one joint moves rigidly with it. */
const RIGID_WEIGHT = 0.99;

/** For each vertex, the first at the same place. `MeshoptSimplifier.ready` must have been awaited. */
export const weld = ({ positions }: SkinnedSurface): Uint32Array =>
  MeshoptSimplifier.generatePositionRemap(positions, 3);

/** For each vertex, the number of the connected piece that it is in, if one joint carries all of that; else -1. */
export function rigidPieces({ triangles, joints, weights }: SkinnedSurface, welded: Uint32Array): Int32Array {
  const parents = welded.slice();
  const rootOf = (start: number): number => {
    let vertex = start;
    while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (let corner = 0; corner < triangles.length; corner++) {
    parents[rootOf(triangles[corner])] = rootOf(triangles[corner - (corner % 3)]);
  }
  const soleJoint = (vertex: number): number => {
    const slot = weights.subarray(INFLUENCES * vertex, INFLUENCES * (vertex + 1)).findIndex((w) => w >= RIGID_WEIGHT);
    return slot < 0 ? -1 : joints[INFLUENCES * vertex + slot];
  };
  const sole = Int32Array.from(welded, (_, vertex) => soleJoint(vertex));
  const bends = new Uint8Array(welded.length);
  for (let vertex = 0; vertex < welded.length; vertex++) {
    if (sole[vertex] < 0 || sole[vertex] !== sole[rootOf(vertex)]) bends[rootOf(vertex)] = 1;
  }
  return sole.map((_, vertex) => (bends[rootOf(vertex)] ? -1 : rootOf(vertex)));
}
