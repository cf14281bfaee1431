import { POSE_STRIDE, type Poses, posePoint, restPoses } from '../../core/geometry/poses.ts';
import type { Figure } from './figure.ts';
import { multiply, rotate, turnBetween } from './rotations.ts';

/** Where the root joint is in the world, then one quaternion a bone, relative to its parent: see `rotationAt`. */
export type Posture = Float64Array;

/** A figure in motion. */
export interface MotionState {
  readonly posture: Posture;
  /** The root joint's velocity in the world, then each bone's spin on its parent, in its own frame: see `spinAt`. */
  readonly velocity: Float64Array;
}

export const rotationAt = (bone: number): number => 3 + 4 * bone;
export const spinAt = (bone: number): number => 3 + 3 * bone;

export function restPosture({ bones }: Figure): Posture {
  const posture = new Float64Array(rotationAt(bones.length));
  posture.set(bones[0].joint.centre);
  for (let bone = 0; bone < bones.length; bone++) posture[rotationAt(bone) + 3] = 1;
  return posture;
}

export function restState(figure: Figure): MotionState {
  return { posture: restPosture(figure), velocity: new Float64Array(spinAt(figure.bones.length)) };
}

/** The steady velocity that goes from one posture to another in `seconds`. */
export function velocityBetween(from: Posture, to: Posture, seconds: number, out: Float64Array): void {
  for (let k = 0; k < 3; k++) out[k] = to[k] - from[k];
  for (let bone = 0; spinAt(bone) < out.length; bone++) {
    turnBetween(from, rotationAt(bone), to, rotationAt(bone), out, spinAt(bone));
  }
  for (let i = 0; i < out.length; i++) out[i] /= seconds;
}

const joint = new Float64Array(3);
const point = new Float64Array(3);

const jointCentres = new WeakMap<Figure['bones'], Float64Array>();

/** Three a bone. Numbers that are read from plain arrays would each be boxed on the heap. */
function listJointCentres(bones: Figure['bones']): Float64Array {
  const centres = Float64Array.from(bones.flatMap(({ joint }) => joint.centre));
  jointCentres.set(bones, centres);
  return centres;
}

/** Forward kinematics. */
export function poseFigure({ bones }: Figure, posture: Posture, out: Poses = restPoses(bones.length)): Poses {
  const centres = jointCentres.get(bones) ?? listJointCentres(bones);
  for (let bone = 0; bone < bones.length; bone++) {
    const above = bones[bone].parent * POSE_STRIDE;
    const o = bone * POSE_STRIDE;
    if (above < 0) {
      for (let k = 0; k < 3; k++) joint[k] = posture[k];
      for (let k = 0; k < 4; k++) out[o + 3 + k] = posture[rotationAt(bone) + k];
    } else {
      rotate(out, above + 3, centres, 3 * bone, joint);
      for (let k = 0; k < 3; k++) joint[k] += out[above + k];
      multiply(out, above + 3, posture, rotationAt(bone), out, o + 3);
    }
    rotate(out, o + 3, centres, 3 * bone, point);
    for (let k = 0; k < 3; k++) out[o + k] = joint[k] - point[k];
  }
  return out;
}

/** @param loads What each bone carries, kg. */
export function centreOfMass({ bones }: Figure, poses: Poses, out: Float64Array, loads?: Float64Array): Float64Array {
  let total = 0;
  out.fill(0);
  for (let bone = 0; bone < bones.length; bone++) {
    posePoint(poses, bone, bones[bone].box.centre, point);
    const mass = bones[bone].mass + (loads ? loads[bone] : 0);
    for (let k = 0; k < 3; k++) out[k] += mass * point[k];
    total += mass;
  }
  for (let k = 0; k < 3; k++) out[k] /= total;
  return out;
}

const spin = new Float64Array(3);
/** Six a bone, in the world: where its joint is, and how that spins. */
let joints = new Float64Array(0);

/** Each bone is carried by the spin of every joint above it. */
export function centreOfMassVelocity({ bones }: Figure, poses: Poses, velocity: Float64Array, out: Float64Array): void {
  if (joints.length < 6 * bones.length) joints = new Float64Array(6 * bones.length);
  let total = 0;
  out.fill(0);
  for (let bone = 0; bone < bones.length; bone++) {
    const { mass, box } = bones[bone];
    posePoint(poses, bone, bones[bone].joint.centre, joint);
    rotate(poses, bone * POSE_STRIDE + 3, velocity, spinAt(bone), spin);
    for (let k = 0; k < 3; k++) {
      joints[6 * bone + k] = joint[k];
      joints[6 * bone + 3 + k] = spin[k];
    }
    posePoint(poses, bone, box.centre, point);
    for (let above = bone; above >= 0; above = bones[above].parent) {
      const o = 6 * above;
      const x = point[0] - joints[o];
      const y = point[1] - joints[o + 1];
      const z = point[2] - joints[o + 2];
      out[0] += mass * (joints[o + 4] * z - joints[o + 5] * y);
      out[1] += mass * (joints[o + 5] * x - joints[o + 3] * z);
      out[2] += mass * (joints[o + 3] * y - joints[o + 4] * x);
    }
    total += mass;
  }
  for (let k = 0; k < 3; k++) out[k] = velocity[k] + out[k] / total;
}

/** The height of the lowest corner of the feet, or 0 for a figure that does not stand on the floor. */
export function floorClearance(figure: Figure, posture: Posture): number {
  if (figure.bones[0].joint.type !== 'free') return 0;
  const poses = poseFigure(figure, posture);
  const heights = figure.bones.flatMap(({ contact }, bone) => (contact ? boxBottom(figure, poses, bone) : []));
  return heights.length > 0 ? Math.min(...heights) : 0;
}

/** The height of the lowest corner of a bone's box. */
export function boxBottom({ bones }: Figure, poses: Poses, bone: number): number {
  const { box } = bones[bone];
  const rotation = Float64Array.from(box.rotation);
  multiply(poses, bone * POSE_STRIDE + 3, rotation, 0, rotation, 0);
  const up = rotate(rotation, 0, [0, 1, 0], 0, spin, -1);
  const reach = box.size.reduce((sum, edge, k) => sum + Math.abs(up[k] * edge) / 2, 0);
  return posePoint(poses, bone, box.centre, point)[1] - reach;
}
