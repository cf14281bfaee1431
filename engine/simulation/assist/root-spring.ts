import type { AssistTotals } from '../../../components/assist.ts';
import { GRAVITY } from '../../core/math.ts';
import { SKELETON_STEP } from '../../core/time.ts';
import { listDofs } from '../skeleton/dofs.ts';
import { perFigure } from '../skeleton/figure.ts';
import { type MotionState, rotationAt, spinAt } from '../skeleton/kinematics.ts';
import { MassMatrix } from '../skeleton/mass-matrix.ts';
import type { Multibody } from '../skeleton/multibody.ts';
import { rotate, squaredLength, turnBetween } from '../skeleton/rotations.ts';

/** The most that an assist gives: a force in body weights, and a torque in body weights times metres. */
const ASSIST_CAP = { force: 1.5, torque: 0.8 };

/** For each kilogram of the body: N for a metre and for a m/s, then N m for a radian and for a rad/s. */
export const ROOT_GAIN = { height: 80, speed: 8, tilt: 30, spin: 2.5 };

const [turn, spin] = [new Float64Array(3), new Float64Array(3)];

const forces = new Float64Array(6);
const workspaceOf = perFigure((figure) => {
  const length = 6 + listDofs(figure).length;
  return { acceleration: new Float64Array(length), stepDamping: new Float64Array(length) };
});

/**
 * The assist for one step: a spring and damper from a free root to its reference, but not to a place on the floor. A pelvis
 * is light, so the damper is implicit, as in Stable PD, given the `torques` that the muscles are about to exert.
 * @param share Of the cap. @param planned A force and a torque to give on top.
 */
export function findAssist(
  multibody: Multibody,
  target: MotionState,
  torques: Float64Array,
  share: number,
  planned: Float64Array | undefined,
  out: Float64Array,
): void {
  const { mass, model } = multibody;
  const { M, qfrc_bias: bias, qfrc_passive: passive, qfrc_constraint: lastContact } = multibody.dynamics;
  const { acceleration, stepDamping } = workspaceOf(model.figure);
  pull(multibody.state, target, mass);
  for (let k = 0; planned && k < 6; k++) forces[k] += planned[k];
  for (let i = 0; i < acceleration.length; i++) {
    acceleration[i] = (i < 6 ? forces[i] : torques[i - 6]) + passive[i] + lastContact[i] - bias[i];
  }
  for (let k = 0; k < 6; k++) stepDamping[k] = SKELETON_STEP * mass * (k < 3 ? ROOT_GAIN.speed : ROOT_GAIN.spin);
  MassMatrix.of(model.compiled).solve(M, stepDamping, acceleration);
  for (let k = 0; k < 6; k++) out[k] = forces[k] - stepDamping[k] * acceleration[k];
  limit(out, 0, share * ASSIST_CAP.force * mass * GRAVITY);
  limit(out, 3, share * ASSIST_CAP.torque * mass * GRAVITY);
}

function pull({ posture, velocity }: MotionState, target: MotionState, mass: number): void {
  turnBetween(posture, rotationAt(0), target.posture, rotationAt(0), turn, 0);
  rotate(posture, rotationAt(0), rotate(target.posture, rotationAt(0), target.velocity, spinAt(0), spin), 0, spin, -1);
  for (let k = 0; k < 3; k++) {
    const own = velocity[spinAt(0) + k];
    forces[k] = mass * ROOT_GAIN.speed * (target.velocity[k] - velocity[k]);
    forces[3 + k] = mass * (ROOT_GAIN.tilt * (turn[k] - SKELETON_STEP * own) + ROOT_GAIN.spin * (spin[k] - own));
  }
  forces[1] += mass * ROOT_GAIN.height * (target.posture[1] - posture[1] - SKELETON_STEP * velocity[1]);
}

/** Shortens the vector at `v[i]` to at most `most`. */
export function limit(v: Float64Array, i: number, most: number): void {
  const length = Math.sqrt(squaredLength(v, i));
  for (let k = 0; k < 3 && length > most; k++) v[i + k] *= most / length;
}

export function tallyAssist(totals: AssistTotals, wrench: Float64Array, mass: number): void {
  const force = Math.sqrt(squaredLength(wrench, 0)) / (mass * GRAVITY);
  const torque = Math.sqrt(squaredLength(wrench, 3)) / (mass * GRAVITY);
  totals.steps++;
  totals.force += force;
  totals.torque += torque;
  totals.peakForce = Math.max(totals.peakForce, force);
  totals.peakTorque = Math.max(totals.peakTorque, torque);
}
