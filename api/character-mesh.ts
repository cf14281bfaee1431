import type { Body } from '../engine/simulation/anatomy/body.ts';
import type { Tissue } from '../engine/simulation/tissue/tissue.ts';

/** All that a renderer needs to draw a character's muscles and bones. Its arrays are live: do not write to them. */
export interface CharacterMesh {
  readonly vertexCount: number;
  /**
   * Eight floats a vertex: its position relative to `origin`, and its strain; its normal, and its activation.
   * They are in memory on the CPU back end, and in a buffer of the solver's device on the GPU.
   * That buffer is replaced as a crowd grows, so read this each frame.
   */
  readonly vertices:
    | { readonly floats: Float32Array }
    | { readonly device: GPUDevice; readonly buffer: GPUBuffer; readonly byteOffset: number };
  /** In world space. It travels with the character, so that positions stay precise far from the world's origin. */
  readonly origin: ArrayLike<number>;
  readonly muscles: readonly {
    readonly name: string;
    /** Its range of `vertices`. */
    readonly first: number;
    readonly count: number;
    /** Counted from `first`. */
    readonly triangles: Uint32Array;
    /** At each vertex, from 0 in the belly to 1 in a tendon. */
    readonly tendon: Float32Array;
  }[];
  /** Rigid, in the rest pose. */
  readonly bones: readonly {
    readonly name: string;
    readonly positions: Float32Array;
    readonly triangles: Uint32Array;
  }[];
  /** Seven numbers for each of `bones`: a translation t, then a quaternion R. A point p is drawn at R p + t. */
  readonly bonePoses: Float64Array;
}

/** @internal */
export function createMesh(body: Body, tissue: Tissue, bonePoses: Float64Array): CharacterMesh {
  const muscles = body.muscles.map(({ name, surface: { triangles, tendon } }, index) => {
    return { name, ...tissue.packed.muscles[index].surface, triangles, tendon };
  });
  return {
    vertexCount: muscles.reduce((sum, { count }) => sum + count, 0),
    get vertices() {
      return tissue.surfaces;
    },
    origin: tissue.surfaceOrigin,
    muscles,
    bones: body.boneSurfaces,
    bonePoses,
  };
}
