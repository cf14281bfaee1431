import { vec3d } from 'wgpu-matrix';
import { POSE_STRIDE, type Poses, posePoint } from '../../core/geometry/poses.ts';
import { clamp, smoothstep } from '../../core/math.ts';
import { SYNERGIES } from '../../core/physics-revision.ts';
import type { Figure } from '../skeleton/figure.ts';
import { rotate } from '../skeleton/rotations.ts';
import type { GroundForces } from './ground-forces.ts';
import type { InverseDynamics } from './inverse-dynamics.ts';

// An error of 1 m/s² in a clip moves the zero-moment point by 10 cm, which is most of a foot. In a walk the floor's push
// is known better from how people walk, so it is drawn towards that. Lengths are in heights of the standing hips.

/** It is a walk between these speeds, fading in and out, m/s. */
const WALKING = { from: [0.2, 0.6], to: [2.6, 2] } as const;
/** From the ankle. Between the heel and the ball, pressure moves inwards by this share of its way forwards. */
const SOLE = { heel: -0.06, ball: 0.12, inwards: 0.15 };
/** Over these sines of its pitch, a foot comes to stand on its ball, or on its heel. */
const TIPPED = { ball: [0.15, 0.35], heel: [-0.1, -0.3] } as const;
/** The push's slope is turned by at most this, so that a shove still reaches the legs. */
const MOST_TURN = 0.3;
const TREAD = {
  /**
   * A leg rolls over its foot like a wheel of this radius (Hansen, Childress and Knox 2004), pressing this far ahead of the
   * ankle when upright, and at most as far as `toes`.
   */
  roll: { radius: 0.28, upright: 0.07, toes: 0.14 },
  /** The push is turned this share of the way to a pivot above the centre of mass (Maus et al. 2010), and behind it. */
  pivot: { share: 0.9, above: 0.1, behind: 0.04 },
  /**
   * The push's slope changes by these shares on a foot with little of the weight. A heel that lands first stops the leg's own
   * fall, and brakes the body only later. A leg that is leaving pushes along its shank.
   */
  unloaded: { ahead: -0.5, behind: 0.4 },
};
/** Before `SYNERGIES`. */
const EARLIER_TREAD: typeof TREAD = {
  roll: { radius: 0.33, upright: 0.045, toes: 0.15 },
  pivot: { share: 0.7, above: 0.15, behind: 0 },
  unloaded: { ahead: -1, behind: 0.4 },
};
const FORWARD = [0, 0, 1];

const [ahead, ankle, hips, pressure, force, goal] = Array.from({ length: 6 }, () => new Float64Array(3));

/** Amends the floor's push on each foot of a walker. @param centre Of mass. @param velocity The body's over the ground. */
export function rollOver(
  figure: Figure,
  poses: Poses,
  centre: Float64Array,
  velocity: Float64Array,
  ground: GroundForces,
  dynamics: InverseDynamics,
  revision: number,
): void {
  const { roll, pivot, unloaded } = revision < SYNERGIES ? EARLIER_TREAD : TREAD;
  const { bones } = figure;
  const { forces, moments } = ground;
  let [whole, onFeet] = [0, 0];
  for (let bone = 0; bone < bones.length; bone++) {
    whole += forces[3 * bone + 1];
    if (bones[bone].contact) onFeet += forces[3 * bone + 1];
  }
  const speed = Math.hypot(velocity[0], velocity[2]);
  const walking =
    smoothstep(...WALKING.from, speed) * smoothstep(...WALKING.to, speed) * smoothstep(0.7, 1, onFeet / whole);
  if (!(walking > 0)) return;

  for (let foot = 0; foot < bones.length; foot++) {
    const load = forces[3 * foot + 1];
    if (!bones[foot].contact || !(load > 0)) continue;
    for (let k = 0; k < 3; k++) {
      force[k] = forces[3 * foot + k];
      pressure[k] = moments[3 * foot + k] / load;
    }
    dynamics.push(foot, pressure, vec3d.negate(force, goal));
    const isAhead = findPressure(figure, poses, foot, roll, goal) < 0;
    vec3d.lerp(pressure, goal, walking, pressure);

    const leg = bones[0].joint.centre[1];
    vec3d.subtract(centre, pressure, goal)[1] += pivot.above * leg;
    vec3d.addScaled(goal, ahead, -pivot.behind * leg, goal);
    vec3d.subtract(vec3d.scale(goal, load / goal[1], goal), force, goal);
    vec3d.addScaled(force, vec3d.truncate(goal, MOST_TURN * load, goal), pivot.share * walking, force);
    const lean = 1 + (isAhead ? unloaded.ahead : unloaded.behind) * walking * smoothstep(1, 0, load / whole);
    for (let k = 0; k < 3; k += 2) force[k] *= lean;
    forces.set(force, 3 * foot);
    dynamics.push(foot, pressure, force);
  }
}

/**
 * Writes where a walker would press on this foot's sole, and leaves the foot's heading in `ahead`.
 * @returns How far the hips are ahead of its ankle, metres.
 */
function findPressure(
  { bones }: Figure,
  poses: Poses,
  foot: number,
  roll: typeof TREAD.roll,
  out: Float64Array,
): number {
  const { centre } = bones[foot].joint;
  const leg = bones[0].joint.centre[1];
  posePoint(poses, foot, centre, ankle);
  rotate(poses, foot * POSE_STRIDE + 3, FORWARD, 0, ahead);
  const pitch = -ahead[1];
  ahead[1] = 0;
  vec3d.normalize(ahead, ahead);
  const past = vec3d.dot(vec3d.subtract(posePoint(poses, 0, bones[0].joint.centre, hips), ankle, hips), ahead);
  let along = clamp(roll.upright + (roll.radius * past) / leg, SOLE.heel, roll.toes);
  along += (Math.max(along, SOLE.ball) - along) * smoothstep(...TIPPED.ball, pitch);
  along += (SOLE.heel - along) * smoothstep(...TIPPED.heel, pitch);
  const inwards = Math.sign(centre[0]) * SOLE.inwards * Math.max(along, 0);
  posePoint(poses, foot, vec3d.set(centre[0] - leg * inwards, 0, centre[2] + leg * along, out), out);
  return past;
}
