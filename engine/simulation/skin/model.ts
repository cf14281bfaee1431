/** A rigged mesh, as glTF and three.js both hold one. Matrices are 4 × 4, by columns. */
export interface SkinModel {
  /** Names it in messages. */
  readonly name: string;
  readonly nodes: readonly SkinNode[];
  readonly meshes: readonly SkinModelMesh[];
}

export interface SkinNode {
  readonly name: string;
  /** The index of an earlier node, or -1. */
  readonly parent: number;
  /** In the model's world, in any pose. */
  readonly matrix: ArrayLike<number>;
  /** The VRM humanoid bone that its file says it is, such as `leftUpperArm`. This outranks its name. */
  readonly role?: string;
}

/** A vertex p is drawn at the weighted sum over its joints j of `nodes[skeleton[j]].matrix × inverseBinds[j] × p`. */
export interface SkinModelMesh {
  /** Three numbers a vertex. */
  readonly positions: Float32Array;
  readonly normals?: Float32Array;
  readonly triangles: Uint32Array;
  /** Four numbers a vertex. */
  readonly joints: Uint16Array;
  readonly weights: Float32Array;
  /** How much of the effect each vertex shows, from 0 to 1: the glTF attribute `_MUSCLE`. */
  readonly mask?: Float32Array;
  /** For each joint, its node. */
  readonly skeleton: readonly number[];
  readonly inverseBinds: readonly ArrayLike<number>[];
}
