import { vec3d } from 'wgpu-matrix';
import { InputError } from '../../core/errors.ts';
import { clamp } from '../../core/math.ts';
import { listDofs } from '../skeleton/dofs.ts';
import type { Figure } from '../skeleton/figure.ts';
import { type Posture, rotationAt } from '../skeleton/kinematics.ts';
import { findLeg, type Leg } from '../skeleton/leg.ts';
import { fromRotationVector, multiply, rotationVector } from '../skeleton/rotations.ts';
import { TUNING } from './tuning.ts';

/** A leg that hangs straight down in the T-pose, with the lengths that stepping needs, metres. */
export interface WalkingLeg extends Leg {
  /** 1 for the left, and −1 for the right. */
  readonly side: number;
  /** From the root's joint to the hip's. */
  readonly hip: Float64Array;
  /** In the T-pose. */
  readonly ankle: Float64Array;
  readonly thighLength: number;
  readonly shankLength: number;
  /** The sole, from the point under the ankle: its middle and half width across, and its ends along. */
  readonly sole: Readonly<Record<'middle' | 'halfWidth' | 'heel' | 'ball' | 'tip', number>>;
  /** Those of the hip, the knee and the ankle. */
  readonly dofs: Int32Array;
}

/** Places in `WalkingLeg.dofs`. */
export const LEG_DOF = { hipTwist: 1, knee: 3, ankleTwist: 5, ankleRoll: 6 };

/** How far an ankle is asked to bend up and down, radians. */
const ANKLE_RANGE = { up: 0.5, down: 0.6 };
const [ACROSS, UP] = [Float64Array.of(1, 0, 0), Float64Array.of(0, 1, 0)];

/** The left, then the right. */
export function findWalkingLegs(figure: Figure, place: string): WalkingLeg[] {
  const { bones } = figure;
  const dofs = listDofs(figure);
  return ['left', 'right'].map((name, i) => {
    const leg = findLeg(figure, name, place);
    const chain = [leg.thigh, leg.shank, leg.foot];
    const [hip, knee, ankle] = chain.map((bone) => Float64Array.from(bones[bone].joint.centre));
    if (Math.hypot(hip[0] - ankle[0], hip[2] - ankle[2]) > 0.01 || leg.knee.axis[0] !== 1) {
      throw new InputError(place, `its ${name} leg does not hang straight down`, 'Play the built-in human.');
    }
    const { centre, size } = bones[leg.foot].box;
    const ends = [leg.foot, ...leg.toes.map(({ bone }) => bone)].map((bone) => bones[bone].box);
    const sole = {
      middle: centre[0] - ankle[0],
      halfWidth: size[0] / 2,
      heel: centre[2] - size[2] / 2 - ankle[2],
      ball: centre[2] + size[2] / 2 - ankle[2],
      tip: Math.max(...ends.map((box) => box.centre[2] + box.size[2] / 2)) - ankle[2],
    };
    return {
      ...leg,
      side: 1 - 2 * i,
      hip: vec3d.subtract(hip, [...bones[0].joint.centre]),
      ankle,
      thighLength: hip[1] - knee[1],
      shankLength: knee[1] - ankle[1],
      sole,
      dofs: Int32Array.from([...dofs.keys()].filter((dof) => chain.includes(dofs[dof].bone))),
    };
  });
}

/** How far ahead of the ankle a place on the sole is, given from 0 at the heel to 1 at the ball. */
export const alongSole = ({ sole }: WalkingLeg, share: number): number => sole.heel + share * (sole.ball - sole.heel);

/** Where a foot should be, in the world. */
export const createFootPose = () => ({
  ankle: new Float64Array(3),
  rotation: new Float64Array(4),
  /** The way that it and its knee point, and how far its toes are bent up, radians. */
  yaw: 0,
  bend: 0,
  pitch: 0,
});

export type FootPose = ReturnType<typeof createFootPose>;

const [span, angles] = [new Float64Array(3), new Float64Array(3)];
const [thigh, turn] = [new Float64Array(4), new Float64Array(4)];

/**
 * Turns the leg's joints in `posture` to bring its foot to `foot`, or as near as it reaches. It allocates nothing.
 * @param hip Where that joint is. @param pelvis How the root is turned.
 */
export function reachFoot(leg: WalkingLeg, hip: Float64Array, pelvis: Float64Array, foot: FootPose, posture: Posture) {
  const { thighLength: a, shankLength: b } = leg;
  const length = vec3d.length(vec3d.subtract(foot.ankle, hip, span));
  const slack = ((a + b) ** 2 - length * length) / (2 * a * b);
  const cosine = Math.max(1 - (slack + Math.sqrt(slack * slack + TUNING.knee.ease ** 2)) / 2, -0.7);
  const flexion = Math.acos(cosine);
  tiltTowards(vec3d.scale(span, -1 / length, span), thigh);
  turnFurther(thigh, UP, foot.yaw);
  turnFurther(thigh, ACROSS, -Math.atan2(b * Math.sin(flexion), a + b * cosine));
  relate(pelvis, thigh, posture, rotationAt(leg.thigh));
  fromRotationVector(ACROSS, flexion, posture, rotationAt(leg.shank));
  turnFurther(thigh, ACROSS, flexion);
  relate(thigh, foot.rotation, turn, 0);
  rotationVector(turn, 0, angles, 0);
  angles[0] = clamp(angles[0], -ANKLE_RANGE.up, ANKLE_RANGE.down);
  fromRotationVector(angles, 1, posture, rotationAt(leg.foot));
  for (const { bone } of leg.toes) fromRotationVector(ACROSS, -foot.bend, posture, rotationAt(bone));
}

/** Writes the rotation of a foot on ground with this normal. */
export function turnFoot(normal: Float64Array, yaw: number, pitch: number, out: Float64Array): void {
  tiltTowards(normal, out);
  turnFurther(out, UP, yaw);
  turnFurther(out, ACROSS, pitch);
}

/** The least rotation that takes +Y to a unit vector. */
function tiltTowards(up: Float64Array, out: Float64Array): void {
  const scale = 1 / Math.sqrt(2 + 2 * up[1]);
  out[0] = up[2] * scale;
  out[1] = 0;
  out[2] = -up[0] * scale;
  out[3] = (1 + up[1]) * scale;
}

function turnFurther(rotation: Float64Array, axis: Float64Array, angle: number): void {
  fromRotationVector(axis, angle, turn, 0);
  multiply(rotation, 0, turn, 0, rotation, 0);
}

/** Writes parent⁻¹ child. */
function relate(parent: Float64Array, child: Float64Array, out: Float64Array, o: number): void {
  for (let k = 0; k < 4; k++) turn[k] = k < 3 ? -parent[k] : parent[k];
  multiply(turn, 0, child, 0, out, o);
}
