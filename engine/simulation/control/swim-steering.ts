import { POSE_STRIDE, type Poses, restPoses } from '../../core/geometry/poses.ts';
import { clamp } from '../../core/math.ts';
import { type MotionState, poseFigure, rotationAt } from '../skeleton/kinematics.ts';
import type { Multibody } from '../skeleton/multibody.ts';
import { AXIS_STRIDE, type Placement } from '../skeleton/placement.ts';
import { along, rotate, turnBetween } from '../skeleton/rotations.ts';
import { dofGains } from './gains.ts';

// These are empirical, from tuning the shipped swim.

/** Radians of climb for each metre too deep. */
const CLIMB = 1;
/** A twist of the trunk rolls the body against itself. */
const ROLL = -0.5;
/** The most that is ever steered for, radians. */
const MOST = 0.5;
const LEFT = [1, 0, 0];
const HEADWARD = [0, 1, 0];

/** Keeps a swimmer on course and at its depth: a body that is curved as it goes turns towards the inside of the curve. */
export class SwimSteering {
  /** One a dof: N m for each radian off course. */
  private readonly gains: Float64Array;
  private readonly clipPoses: Poses;
  private readonly turned = new Float64Array(3);
  private readonly turn = new Float64Array(3);
  private readonly vector = new Float64Array(3);

  constructor(
    private readonly multibody: Multibody,
    private readonly placement: Placement,
  ) {
    const { figure } = multibody.model;
    this.clipPoses = restPoses(figure.bones.length);
    this.gains = Float64Array.from(dofGains(figure), ({ stiffness, swimBend = 0 }) => stiffness * swimBend);
  }

  add(clip: MotionState, torques: Float64Array): void {
    const { turn, vector, gains } = this;
    const { posture } = this.multibody.state;
    this.measure(clip);
    const roll = along(rotate(clip.posture, rotationAt(0), HEADWARD, 0, vector), turn, 0);
    for (let k = 0; k < 3; k++) turn[k] += (ROLL - 1) * roll * vector[k];
    rotate(clip.posture, rotationAt(0), LEFT, 0, vector);
    for (let k = 0; k < 3; k++) {
      turn[k] = clamp(turn[k] - CLIMB * (clip.posture[1] - posture[1]) * vector[k], -MOST, MOST);
    }
    for (let dof = 0; dof < gains.length; dof++) {
      torques[dof] += gains[dof] * along(turn, this.placement.axes, AXIS_STRIDE * dof);
    }
  }

  /** A bend turns the hips one way and the chest the other, so the turn to the clip is the mean over all the bones. */
  private measure(clip: MotionState): void {
    const { turn, vector, turned, clipPoses } = this;
    const { poses, model, dynamics } = this.multibody;
    const { bones } = model.figure;
    poseFigure(model.figure, clip.posture, clipPoses);
    turn.fill(0);
    for (let bone = 0, o = 3; bone < bones.length; bone++, o += POSE_STRIDE) {
      turnBetween(poses, o, clipPoses, o, vector, 0);
      rotate(poses, o, vector, 0, turned);
      for (let k = 0; k < 3; k++) turn[k] += (bones[bone].mass / dynamics.M[0]) * turned[k];
    }
  }
}
