import { INFLUENCES, type SkinnedSurface } from '../../simulation/skin/skinning.ts';

/** A vertex with this much of its weight on one joint moves rigidly with it. */
const RIGID_WEIGHT = 0.99;

/** How a surface hangs together. Each array has a number for each vertex. */
export interface Pieces {
  /** The first vertex at the same place. */
  readonly welded: Uint32Array;
  /** The number of the connected piece that it is in. */
  readonly connected: Uint32Array;
  /** The same, if one joint carries all of that piece; else -1. */
  readonly rigid: Int32Array;
}

export async function findPieces({ positions, triangles, joints, weights }: SkinnedSurface): Promise<Pieces> {
  const { MeshoptSimplifier } = await import('meshoptimizer/simplifier');
  await MeshoptSimplifier.ready;
  const welded = MeshoptSimplifier.generatePositionRemap(positions, 3);
  const parents = welded.slice();
  const rootOf = (start: number): number => {
    let vertex = start;
    while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (let corner = 0; corner < triangles.length; corner++) {
    parents[rootOf(triangles[corner])] = rootOf(triangles[corner - (corner % 3)]);
  }
  const connected = welded.map((_, vertex) => rootOf(vertex));
  const sole = new Int32Array(welded.length).fill(-1);
  for (let slot = 0; slot < weights.length; slot++) {
    if (weights[slot] >= RIGID_WEIGHT) sole[Math.floor(slot / INFLUENCES)] = joints[slot];
  }
  const bends = new Uint8Array(welded.length);
  for (let vertex = 0; vertex < welded.length; vertex++) {
    if (sole[vertex] < 0 || sole[vertex] !== sole[connected[vertex]]) bends[connected[vertex]] = 1;
  }
  return { welded, connected, rigid: sole.map((_, vertex) => (bends[connected[vertex]] ? -1 : connected[vertex])) };
}
