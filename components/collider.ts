type Extents = readonly [x: number, y: number, z: number];

/** A shape about its own origin. `size` is its whole extent, metres. A capsule lies along Y, and a plane faces +Y. */
export type ColliderShape =
  { readonly type: 'plane' } | { readonly type: 'box' | 'sphere' | 'capsule'; readonly size: Extents } | HeightField;

/** Ground that is solid all the way down. Its `size` in y is the height of its highest point. */
export interface HeightField {
  readonly type: 'heightfield';
  readonly size: Extents;
  readonly columns: number;
  /** Metres: rows from −Z to +Z, each of `columns` points from −X to +X. */
  readonly heights: Float32Array;
}

/** A part of the level, which all characters share. */
export const createCollider = () => ({
  name: [] as string[],
  /** Counts up as colliders are added. Unlike an entity, it is never used again, and is the same after a restore. */
  serial: [] as number[],
  shape: [] as ColliderShape[],
  /** Coulomb's coefficient, against any bone. */
  friction: [] as number[],
  /** Whether it is a volume of water, which bones pass into, rather than a solid. */
  water: [] as boolean[],
  /** Where it is to go: a position, then a unit quaternion as x, y, z, w. Write this to move it. */
  target: [] as Float64Array[],
  /** Where `move-colliders` has brought it by the end of this tick. */
  pose: [] as Float64Array[],
  /** Over this tick, in the world's axes: of its origin (m/s), then its spin (rad/s). */
  velocity: [] as Float64Array[],
});
