import type { Poses } from '../../core/geometry/poses.ts';
import type { Rig } from '../anatomy/body.ts';
import type { SkinModel } from './model.ts';
import type { SkinnedSurface } from './skinning.ts';

/** A mesh before skinning, in the space and order of the model's own. */
export interface SkinMesh {
  readonly positions: Float32Array;
  /** Undefined where the model has none. */
  readonly normals: Float32Array | undefined;
  /** For shading, 0 to 1 a vertex: how tense the muscle under it is, and how deep it lies in a furrow beside tense ones. */
  readonly effort: Float32Array;
  readonly groove: Float32Array;
}

/** The built-in skin or a user's character, stood as one figure stands. It holds no state, so characters share it. */
export interface BoundModel {
  readonly model: SkinModel;
  readonly isBuiltIn: boolean;
  /** The runtime's metres for one of the model's units. */
  readonly scale: number;
  /** The bones that copy the figure. */
  readonly rig: Rig;
  /** For each of those, its node. */
  readonly joints: readonly number[];
  /** For each of the model's nodes, the bone that carries it, and its matrix when that bone is at rest. */
  readonly carriers: readonly number[];
  readonly restMatrices: readonly Float64Array[];
  /** The bind pose, standing at the origin: each node's matrix, and the poses of the rig's bones and of the figure's. */
  readonly bindMatrices: readonly Float64Array[];
  readonly bindPoses: Poses;
  readonly figurePoses: Poses;
  /** All its meshes as one, in that pose. Its `joints` are nodes. */
  readonly surface: SkinnedSurface;
  /** For each mesh, from its own space to that one. */
  readonly meshMatrices: readonly Float64Array[];
}
