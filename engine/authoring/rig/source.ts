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

// A host's bones are read in every frame, so that allocates nothing.
const [left, up, front] = [vec3n.create(), vec3n.create(), vec3n.create()];
const axes = mat3n.create();

/** Drops the scale of a column-major 4 × 4 matrix, and any mirroring. */
export function placementOf(matrix: ArrayLike<number>): Placement {
  return readPlacement(matrix, { position: vec3n.create(), rotation: quatn.create() });
}

export function readPlacement(matrix: ArrayLike<number>, out: Placement): Placement {
  vec3n.set(matrix[12], matrix[13], matrix[14], out.position);
  vec3n.set(matrix[0], matrix[1], matrix[2], left);
  rotationTo(vec3n.set(matrix[4], matrix[5], matrix[6], up), left, out.rotation);
  return out;
}

/** The rotation that takes Y along `y`, and X as near to `x` as it can. */
export function rotationTo(y: number[], x: number[], out = quatn.create()): number[] {
  vec3n.normalize(y, up);
  vec3n.normalize(vec3n.cross(vec3n.normalize(x, left), up, front), front);
  vec3n.cross(up, front, left);
  mat3n.set(left[0], left[1], left[2], up[0], up[1], up[2], front[0], front[1], front[2], axes);
  return quatn.normalize(quatn.fromMat(axes, out), out);
}

export function turnPose(pose: SourcePose, turn: number[]): SourcePose {
  return pose.map(({ position, rotation }) => ({
    position: vec3n.transformQuat(position, turn),
    rotation: quatn.multiply(turn, rotation),
  }));
}
