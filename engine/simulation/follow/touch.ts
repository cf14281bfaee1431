import { vec3d } from 'wgpu-matrix';
import { posePoint } from '../../core/geometry/poses.ts';
import type { Figure } from '../skeleton/figure.ts';
import type { Stencil } from './inverse-dynamics.ts';

// Which points of a posed body are fit to carry it. An animation is not exact, so touching is a matter of degree.

/** A point is e times less able to carry weight when it is this high, metres, or slips this fast, m/s. */
const TOUCH = { height: 0.012, speed: 0.6 };
/** Support fades out as the body's nearest point rises from here to `REACH`, metres. */
const LIFT_OFF = 0.02;
/** Points that are higher than this are not looked at, metres. */
export const REACH = 0.05;
/** The share of the supporting points' slip that the estimate of the ground's own velocity takes on in each tick. */
const BELT_GAIN = 0.05;
/** Of a push on a toe, its muscles bear this share. The plantar fascia takes the rest to the foot. */
export const TOE_SHARE = 0.15;
/** Pressure keeps to the middle of a sole: its points count at this share of their distance to the side of the ankle. */
const SOLE_WIDTH = 0.3;

const [now, earlier] = [new Float64Array(3), new Float64Array(3)];

/** The foot, for a toe, and otherwise the bone itself. */
export function bearerOf({ bones }: Figure, bone: number): number {
  const { parent } = bones[bone];
  return bones[parent]?.contact ? parent : bone;
}

/** Moves a point of the rest pose to where a push on it acts, which differs only on a sole. */
export function narrowSole(figure: Figure, bone: number, rest: Float64Array): Float64Array {
  const middle = figure.bones[bearerOf(figure, bone)].joint.centre[0];
  if (figure.bones[bone].contact) rest[0] = middle + SOLE_WIDTH * (rest[0] - middle);
  return rest;
}

/** The velocity of a bone's point. One that is landing is still only afterwards, and one that is leaving only before. */
export function stillestVelocity(
  stencil: Stencil,
  bone: number,
  rest: Float64Array,
  ground: Float64Array,
  out: Float64Array,
): void {
  const { before, middle, after, seconds } = stencil;
  posePoint(middle, bone, rest, now);
  vec3d.divScalar(vec3d.subtract(posePoint(after, bone, rest, out), now, out), seconds, out);
  vec3d.divScalar(vec3d.subtract(now, posePoint(before, bone, rest, earlier), earlier), seconds, earlier);
  if (vec3d.distanceSq(earlier, ground) < vec3d.distanceSq(out, ground)) out.set(earlier);
}

/** Minus the logarithm of how well a point can carry weight. */
export function unfitness(height: number, velocity: Float64Array, ground: Float64Array): number {
  return (height / TOUCH.height) ** 2 + vec3d.distanceSq(velocity, ground) / TOUCH.speed ** 2;
}

/** The share of what it needs that a body gets when its nearest point is this high. */
export function nearness(height: number): number {
  return Math.min((REACH - height) / (REACH - LIFT_OFF), 1);
}

/** Brings the estimate of the ground's level velocity towards that of a point with this share of the load. */
export function followBelt(belt: Float64Array, velocity: Float64Array, share: number): void {
  for (let k = 0; k < 3; k += 2) belt[k] += BELT_GAIN * share * (velocity[k] - belt[k]);
}
