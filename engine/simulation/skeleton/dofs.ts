import type { Vec3 } from '../../core/geometry/vectors.ts';
import type { Figure, Joint } from './figure.ts';
import { type Posture, rotationAt } from './kinematics.ts';
import { along, rotationVector } from './rotations.ts';

/** One way in which muscles can turn a bone on its parent. The root has none. */
export interface Dof {
  readonly bone: number;
  /** A unit vector in the bone's frame. */
  readonly axis: Vec3;
}

const BALL_AXES: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export function childrenOf({ bones }: Figure, bone: number): number[] {
  return [...bones.keys()].filter((child) => bones[child].parent === bone);
}

/** The bones from just below the root down to `bone`. */
export function lineage(figure: Figure, bone: number): number[] {
  return bone > 0 ? [...lineage(figure, figure.bones[bone].parent), bone] : [];
}

/** The bones from `bone` down, in the order in which nested formats such as MJCF and BVH list them. */
export function depthFirst(figure: Figure, bone = 0): number[] {
  return [bone, ...childrenOf(figure, bone).flatMap((child) => depthFirst(figure, child))];
}

/** The order of every array of joint torques. */
export function listDofs(figure: Figure): Dof[] {
  return depthFirst(figure).flatMap((bone) => axesOf(figure.bones[bone].joint).map((axis) => ({ bone, axis })));
}

const turn = new Float64Array(3);

/** Each dof's part of its joint's rotation vector, radians. */
export function jointAngles(dofs: readonly Dof[], posture: Posture, out: Float64Array): Float64Array {
  for (let i = 0; i < dofs.length; i++) {
    const { bone, axis } = dofs[i];
    if (i === 0 || dofs[i - 1].bone !== bone) rotationVector(posture, rotationAt(bone), turn, 0);
    out[i] = along(axis, turn, 0);
  }
  return out;
}

export function jointAngle({ bone, axis }: Dof, posture: Posture): number {
  rotationVector(posture, rotationAt(bone), turn, 0);
  return along(axis, turn, 0);
}

function axesOf(joint: Joint): readonly Vec3[] {
  if (joint.type === 'hinge') return [joint.axis];
  return joint.type === 'ball' ? BALL_AXES : [];
}

/** The lines that pull on a bone or on any beyond it. */
export function linesOfLimb(figure: Figure, top: number): number[] {
  const limb = depthFirst(figure, top);
  return [...figure.lines.keys()].filter((line) => figure.lines[line].path.some(({ bone }) => limb.includes(bone)));
}
