import { mat3n, quatn, vec3n } from 'wgpu-matrix';
import type { UpAxis } from './roles.ts';

/** Where a joint is in its rig's world, in the rig's own unit. */
export interface Placement {
  readonly position: number[];
  readonly rotation: number[];
}

/** A placement for each joint. */
export type SourcePose = readonly Placement[];

export interface SourceJoint {
  readonly name: string;
  /** An index into the skeleton's joints; -1 for a root. */
  readonly parent: number;
  /** The VRM humanoid bone that its file says it is. */
  readonly role?: string;
  /** The middle of the skin that it carries, in the rest pose. Undefined if it carries none, or there is no mesh. */
  readonly skinCentre?: number[];
}

/** A skeleton as an animator made it, from any format: the source of a retargeting. */
export interface SourceSkeleton {
  readonly joints: readonly SourceJoint[];
  /** The bind pose, or a BVH file's zero pose. It may lie any way up, and need not be one that a body can take. */
  readonly rest: SourcePose;
  /** Whether a negative scale has put the joints that are named left on its right. */
  readonly mirrored?: boolean;
}

/** A skeleton with its recorded motion. */
export interface SourceAnimation extends SourceSkeleton {
  readonly frameTime: number;
  readonly frameCount: number;
  /** Where the format says so. */
  readonly up?: UpAxis;
  pose(frame: number): SourcePose;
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

export function turnPose(pose: SourcePose, turn: number[]): SourcePose {
  return pose.map(({ position, rotation }) => ({
    position: vec3n.transformQuat(position, turn),
    rotation: quatn.multiply(turn, rotation),
  }));
}
