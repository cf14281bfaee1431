import { quatd, quatn, vec3d, vec3n } from 'wgpu-matrix';
import { type Poses, posePoint } from '../../core/geometry/poses.ts';
import { mean, sum } from '../../core/math.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { centreOfMass, type Posture, rotationAt } from '../../simulation/skeleton/kinematics.ts';
import { boxCorners, type Leg, toeBend } from '../../simulation/skeleton/leg.ts';
import { angleAbout, DEGREE } from '../rig/directions.ts';
import { type Foot, pitchOf } from './foot-contacts.ts';
import { blur, roundCycle, stretches } from './series.ts';

// A foot that spins has no grip left to balance with, and one that grips gives little moment about the vertical.
// Every array holds one value a frame of a cycle.

/** A standing foot pivots where it turns faster than this (rad/s), and by this much in all. */
const PIVOT = { rate: 1.5, turn: 60 * DEGREE };
/** An eased pivot keeps this share of its turn, with the heel raised by this pitch, and is spread by these seconds each way. */
const EASED = { share: 0.6, pitch: 8 * DEGREE, seconds: 0.1 };
/** Angular momentum is smoothed over this long each way, and the turn that this adds fades over that long. Seconds. */
const SPIN = { smoothing: 0.5, fading: 0.8 };
/** A leg twists by no more than this beyond what was recorded, radians. */
const MOST_TWIST = 0.25;
const UP = [0, 1, 0];

/**
 * A foot that pivots turns less, on its ball, and not at all in between.
 * @param ball From the ankle. @param down 1 where it stands, and 0 elsewhere.
 */
export function easePivots(leg: Leg, ball: number[], feet: Foot[], down: readonly number[], frameTime: number): Foot[] {
  const turns = feet.map((foot, i) => down[i] * turnBetween(foot, feet[(i + 1) % feet.length]));
  const pivoting = feet.map(() => 0);
  for (const [start, end] of stretches(turns.map((turn) => Math.abs(turn) > PIVOT.rate * frameTime))) {
    if (Math.abs(sum(turns.slice(start, end))) > PIVOT.turn) pivoting.fill(1, start, end);
  }
  if (!pivoting.includes(1)) return feet;
  const spread = (values: number[]) => roundCycle(values, (all) => blur(all, EASED.seconds / frameTime));
  const eased = spread(turns.map((turn, i) => EASED.share * turn * pivoting[i]));
  const changes = runningSums(eased.map((turn, i) => turn - turns[i]));
  const middle = mean(changes);
  const raised = spread(pivoting);
  return feet.map((foot, i) => {
    const pitch = pitchOf(foot.rotation);
    const lift = raised[i] * Math.max(EASED.pitch - pitch, 0);
    const rotation = quatn.rotateX(quatn.multiply(quatn.fromAxisAngle(UP, changes[i] - middle), foot.rotation), lift);
    const moved = vec3n.subtract(vec3n.transformQuat(ball, foot.rotation), vec3n.transformQuat(ball, rotation));
    return { ankle: vec3n.add(foot.ankle, moved), rotation, bend: toeBend(leg, pitch + lift) };
  });
}

/** Turns a whole body about its eased foot, by the twist that its leg could not give. */
export function spareLeg(posture: Posture, recorded: Foot, eased: Foot): void {
  const twist = turnBetween(recorded, eased);
  const turn = twist - MOST_TWIST * Math.tanh(twist / MOST_TWIST);
  const root = posture.subarray(rotationAt(0), rotationAt(1));
  quatd.multiply(quatd.fromAxisAngle(UP, turn), root, root);
  vec3d.rotateY(posture, eased.ankle, turn, posture);
}

/** About +Y, radians. */
export function turnBetween(from: Foot, to: Foot): number {
  const left = ({ rotation }: Foot) => vec3n.transformQuat([1, 0, 0], rotation);
  return angleAbout(UP, left(from), left(to));
}

/** The turn about +Y to give the whole body, radians, so that its angular momentum changes slowly. */
export function turnsToSpinEvenly(figure: Figure, poses: readonly Poses[], frameTime: number): number[] {
  // Eight equal masses at these points have the box's inertia.
  const points = figure.bones.flatMap(({ box, mass }, bone) =>
    boxCorners(box, 1 / Math.sqrt(3)).map((rest) => ({ bone, rest, mass })),
  );
  const arms = poses.map((pose) => {
    const centre = [...centreOfMass(figure, pose, new Float64Array(3))];
    return points.map(({ bone, rest }) => vec3n.subtract(posePoint(pose, bone, rest, [0, 0, 0]), centre));
  });
  const inertias = arms.map((all) => sum(all.map(([x, , z], k) => points[k].mass * (x * x + z * z))));
  const momenta = arms.map((all, i) =>
    sum(all.map((arm, k) => points[k].mass * vec3n.cross(arm, arms[(i + 1) % arms.length][k])[1])),
  );
  const even = roundCycle(momenta, (all) => blur(all, SPIN.smoothing / frameTime));
  const turns = runningSums(momenta.map((own, i) => (even[i] - own) / inertias[i]));
  const lasting = roundCycle(turns, (all) => blur(all, SPIN.fading / frameTime));
  return turns.map((turn, i) => turn - lasting[i]);
}

/** Each of all the steps before it. */
function runningSums(steps: readonly number[]): number[] {
  const sums = [0];
  for (const step of steps.slice(0, -1)) sums.push(sums[sums.length - 1] + step);
  return sums;
}
