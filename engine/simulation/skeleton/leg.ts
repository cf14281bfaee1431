import { mat3d, quatd, vec3d } from 'wgpu-matrix';
import { InputError } from '../../core/errors.ts';
import { POSE_STRIDE, type Poses, posePoint } from '../../core/geometry/poses.ts';
import { clamp } from '../../core/math.ts';
import { findBone } from './edits.ts';
import type { Box, Figure, Joint } from './figure.ts';
import { type Posture, rotationAt } from './kinematics.ts';

const TOE_RANGE_USED = 0.9;

type Hinge = Extract<Joint, { type: 'hinge' }>;

/** A ball at the hip, a hinge at the knee and a ball at the ankle, with the bones that they move. */
export interface Leg {
  readonly thigh: number;
  readonly shank: number;
  readonly foot: number;
  readonly toes: readonly { readonly bone: number; readonly hinge: Hinge }[];
  readonly knee: Hinge;
}

/** Where a foot stands, in the world. */
export interface Footing {
  readonly ankle: Float64Array;
  readonly rotation: Float64Array;
  /** Radians by which the toes are bent up. */
  readonly bend: number;
}

export function findLeg(figure: Figure, side: string, place: string): Leg {
  const { bones } = figure;
  const [thigh, shank, foot] = ['UpperLeg', 'LowerLeg', 'Foot'].map((part) => findBone(figure, side + part, place));
  const knee = bones[shank].joint;
  const balls = [thigh, foot].every((bone) => bones[bone].joint.type === 'ball');
  if (bones[0].joint.type !== 'free' || knee.type !== 'hinge' || !balls) {
    const remedy = 'It needs a free root, ball joints at the hip and the ankle, and a hinge at the knee.';
    throw new InputError(place, `the figure cannot stand on its ${side} leg`, remedy);
  }
  const toes = bones.flatMap(({ parent, joint }, bone) =>
    parent === foot && joint.type === 'hinge' ? [{ bone, hinge: joint }] : [],
  );
  return { thigh, shank, foot, toes, knee };
}

/** The four lowest corners of a foot's box in the zero pose, the lowest first. */
export function soleCorners(box: Box): Float64Array[] {
  return boxCorners(box)
    .sort((a, b) => a[1] - b[1])
    .slice(0, 4);
}

/**
 * How far a hip can rise before its ankle is further from it than `reach`.
 * @param least The height over its ankle below which it is not brought, however far to the side that is.
 */
export function hipHeadroom(hip: Float64Array, ankle: Float64Array | number[], reach: number, least = 0): number {
  const [x, y, z] = vec3d.subtract(hip, ankle);
  return Math.sqrt(Math.max(reach * reach - x * x - z * z, least * least)) - y;
}

/** In the zero pose, with the box shrunk about its centre by `scale`. */
export function boxCorners({ centre, size, rotation }: Box, scale = 1): Float64Array[] {
  return Array.from({ length: 8 }, (_, corner) => {
    const offset = size.map((edge, k) => (((corner >> k) & 1) - 0.5) * edge * scale);
    return vec3d.add([...centre], vec3d.transformQuat(offset, [...rotation]));
  });
}

export function bendToe({ axis }: Hinge, bend: number): Float64Array {
  return quatd.fromAxisAngle([...axis], -Math.sign(axis[0]) * bend);
}

/** How far the toes bend up under a foot of this pitch, radians. Near their limit, it rolls on to their tips. */
export function toeBend({ toes }: Leg, pitch: number): number {
  const most =
    TOE_RANGE_USED * Math.min(...toes.map(({ hinge: { axis, range } }) => (axis[0] > 0 ? -range[0] : range[1])));
  return clamp(pitch, 0, most);
}

/** From the hip to the ankle in the thigh's frame, with the knee bent by `flexion` radians. */
export function legSpan({ bones }: Figure, { thigh, foot, knee }: Leg, flexion: number): Float64Array {
  const [hip, centre, ankle] = [bones[thigh].joint, knee, bones[foot].joint].map((joint) => [...joint.centre]);
  const shank = vec3d.transformQuat(vec3d.subtract(ankle, centre), bendKnee(knee, flexion));
  return vec3d.add(vec3d.subtract(centre, hip), shank);
}

export function hipPosition({ bones }: Figure, { thigh }: Leg, poses: Poses): Float64Array {
  return posePoint(poses, bones[thigh].parent, bones[thigh].joint.centre, new Float64Array(3));
}

export function anklePosition({ bones }: Figure, { foot }: Pick<Leg, 'foot'>, poses: Poses): Float64Array {
  return posePoint(poses, foot, bones[foot].joint.centre, new Float64Array(3));
}

/** The height of the lowest corner of the foot and its toes. */
export function soleHeight({ bones }: Figure, { foot, toes }: Leg, poses: Poses): number {
  const parts = [foot, ...toes.map(({ bone }) => bone)];
  return Math.min(
    ...parts.flatMap((bone) => boxCorners(bones[bone].box).map((at) => posePoint(poses, bone, at, at)[1])),
  );
}

/** Turns the leg's joints in `posture` so that its foot stands at `footing`, with the knee pointing as the foot does. */
export function standLeg(figure: Figure, leg: Leg, footing: Footing, poses: Poses, posture: Posture): void {
  reach(figure, leg, { ...footing, kneeAxis: vec3d.transformQuat([1, 0, 0], footing.rotation) }, poses, posture);
  for (const { bone, hinge } of leg.toes) posture.set(bendToe(hinge, footing.bend), rotationAt(bone));
}

/** As `standLeg`, but the knee goes on pointing as it does in `poses`. */
export function moveFoot(figure: Figure, leg: Leg, footing: Footing, poses: Poses, posture: Posture): void {
  const kneeAxis = vec3d.transformQuat([1, 0, 0], worldRotation(poses, leg.thigh));
  reach(figure, leg, { ...footing, kneeAxis }, poses, posture);
  for (const { bone, hinge } of leg.toes) posture.set(bendToe(hinge, footing.bend), rotationAt(bone));
}

/** Raises the foot by `height` without turning it. */
export function liftFoot(figure: Figure, leg: Leg, height: number, poses: Poses, posture: Posture): void {
  const ankle = anklePosition(figure, leg, poses);
  ankle[1] += height;
  const kneeAxis = vec3d.transformQuat([1, 0, 0], worldRotation(poses, leg.thigh));
  reach(figure, leg, { ankle, rotation: worldRotation(poses, leg.foot), kneeAxis }, poses, posture);
}

type Goal = Record<'ankle' | 'rotation' | 'kneeAxis', Float64Array>;

function reach(figure: Figure, leg: Leg, { ankle, rotation, kneeAxis }: Goal, poses: Poses, posture: Posture): void {
  const wanted = vec3d.subtract(ankle, hipPosition(figure, leg, poses));
  const flexion = flexionFor(figure, leg, vec3d.length(wanted));
  const unturned = frame(legSpan(figure, leg, flexion), [1, 0, 0]);
  const turn = quatd.multiply(frame(wanted, kneeAxis), quatd.inverse(unturned));
  // A matrix leaves the quaternion's sign open: keep it the same from frame to frame.
  const thigh = quatd.mulScalar(turn, turn[3] < 0 ? -1 : 1);
  const knee = bendKnee(leg.knee, flexion);
  const pelvis = worldRotation(poses, figure.bones[leg.thigh].parent);
  posture.set(quatd.multiply(quatd.inverse(pelvis), thigh), rotationAt(leg.thigh));
  posture.set(knee, rotationAt(leg.shank));
  posture.set(quatd.multiply(quatd.inverse(quatd.multiply(thigh, knee)), rotation), rotationAt(leg.foot));
}

function worldRotation(poses: Poses, bone: number): Float64Array {
  return poses.subarray(bone * POSE_STRIDE + 3, (bone + 1) * POSE_STRIDE);
}

function bendKnee({ axis }: Hinge, flexion: number): Float64Array {
  return quatd.fromAxisAngle([...axis], Math.sign(axis[0]) * flexion);
}

/** The squared span is a + b cos(flexion) + c sin(flexion), whatever the offsets of the joints. */
function flexionFor(figure: Figure, leg: Leg, length: number): number {
  const [straight, square, folded] = [0, Math.PI / 2, Math.PI].map((at) => vec3d.lengthSq(legSpan(figure, leg, at)));
  const a = (straight + folded) / 2;
  const [b, c] = [straight - a, square - a];
  const cosine = (length * length - a) / Math.hypot(b, c);
  return Math.atan2(c, b) + Math.acos(clamp(cosine, -1, 1));
}

/** The rotation that takes Y along `along`, and X as near to `across` as it can. */
function frame(along: Float64Array, across: Float64Array | number[]): Float64Array {
  const y = vec3d.normalize(along);
  const z = vec3d.normalize(vec3d.cross(across, y));
  const x = vec3d.cross(y, z);
  return quatd.fromMat(mat3d.create(x[0], x[1], x[2], y[0], y[1], y[2], z[0], z[1], z[2]));
}
