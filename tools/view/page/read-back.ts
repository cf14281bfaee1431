import type { CharacterMesh } from '../../../api/character-mesh.ts';
import type { Character, World } from '../../../api/index.ts';
import { VERTEX } from '../../../api/three/muscle-mesh.ts';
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

/** On a GPU this is a read-back, so it is for the debug layers alone. */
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

/** The mesh's vertices, in memory. */
export async function readSurfaces({ vertices, vertexCount }: CharacterMesh): Promise<Float32Array> {
  const length = VERTEX.stride * vertexCount;
  if ('floats' in vertices) return vertices.floats.subarray(0, length);
  const { device, buffer, byteOffset } = vertices;
  const staging = device.createBuffer({ size: 4 * length, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  try {
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, byteOffset, staging, 0, staging.size);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ);
    return new Float32Array(staging.getMappedRange().slice(0));
  } finally {
    staging.destroy();
  }
}
