import { mat3n, quatn, vec3n } from 'wgpu-matrix';
import type { UpAxis } from './roles.ts';

/** Where a joint is in its rig's world, in the rig's own unit. */
export interface Placement {
  readonly position: number[];
  readonly rotation: number[];
}

/** A placement for each joint. */
export type RigPose = readonly Placement[];

/** A skeleton as an animator made it, from any format. */
export interface Rig {
  /** `parent` is an index, and -1 for a root. */
  readonly joints: readonly { readonly name: string; readonly parent: number }[];
  /** The bind pose, or a BVH file's zero pose. It may lie any way up, and need not be one that a body can take. */
  readonly rest: RigPose;
}

/** A rig's recorded motion. */
export interface Take extends Rig {
  readonly frameTime: number;
  readonly frameCount: number;
  /** Where the format says so. */
  readonly up?: UpAxis;
  pose(frame: number): RigPose;
}

/** Drops the scale of a column-major 4 × 4 matrix, and any mirroring. */
export function placementOf(matrix: ArrayLike<number>): Placement {
  const column = (at: number) => [matrix[at], matrix[at + 1], matrix[at + 2]];
  return { position: column(12), rotation: rotationTo(column(4), column(0)) };
}

/** The rotation that takes Y along `y`, and X as near to `x` as it can. */
export function rotationTo(y: number[], x: number[]): number[] {
  const up = vec3n.normalize(y);
  const front = vec3n.normalize(vec3n.cross(vec3n.normalize(x), up));
  const left = vec3n.cross(up, front);
  return quatn.normalize(quatn.fromMat(mat3n.create(...left, ...up, ...front)));
}

export function turnPose(pose: RigPose, turn: number[]): RigPose {
  return pose.map(({ position, rotation }) => ({
    position: vec3n.transformQuat(position, turn),
    rotation: quatn.multiply(turn, rotation),
  }));
}
