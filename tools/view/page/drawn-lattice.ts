import type { Character, World } from '../../../api/index.ts';
import type { Poses } from '../../../engine/core/geometry/poses.ts';
import type { Body } from '../../../engine/simulation/anatomy/body.ts';
import { MOVES } from '../../../shaders/layout.ts';

/** A copy of a character's tets, at the very moment that its surfaces show. */
export interface DrawnLattice {
  readonly body: Body;
  readonly poses: Poses;
  readonly origin: ArrayLike<number>;
  /** For each muscle, vertexCount × 3, relative to `origin`. */
  readonly vertices: readonly Float32Array[];
}

/** On a GPU this is a read-back, so it is for the debug layers and for clicks alone. */
export async function readDrawnLattice(world: World, { entity }: Character): Promise<DrawnLattice> {
  const { Anatomy } = world.components;
  const { solver, packed, surfaceOrigin } = Anatomy.tissue[entity];
  const moment = { body: Anatomy.body[entity], poses: Anatomy.drawnPoses[entity].slice(), origin: [...surfaceOrigin] };
  // `deformSurfaces` leaves the blended lattice among the moves.
  const quads = await solver.read({ first: packed.header(MOVES), count: packed.vertexCount });
  const vertices = packed.muscles.map(({ vertices: { first, count } }) =>
    new Float32Array(3 * count).map((_, i) => quads[4 * first + i + Math.floor(i / 3)]),
  );
  return { ...moment, vertices };
}
