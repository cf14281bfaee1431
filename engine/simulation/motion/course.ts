import { clamp } from '../../core/math.ts';
import type { Figure } from '../skeleton/figure.ts';
import { type MotionState, restState, rotationAt, spinAt } from '../skeleton/kinematics.ts';
import { fromRotationVector, multiply, rotate } from '../skeleton/rotations.ts';
import { type Clip, clipPhase, sampleClip } from './clip.ts';

/** Radians a second. */
export const TURN_RATE = Math.PI / 6;
const UP = [0, 1, 0];

/** Where a clip would have a figure be. */
export interface Goal extends MotionState {
  /** How far through the clip, from 0 to 1. */
  phase: number;
}

export function restGoal(figure: Figure): Goal {
  return { ...restState(figure), phase: 0 };
}

/** The way that a character plays its clip. Headings are radians about +Y: 0 is along +Z, and π/2 along +X. */
export class Course {
  /** Set this to steer. `heading` follows it by the shorter way round, at `TURN_RATE`. */
  wanted: number;
  private readonly turn = new Float64Array(4);
  private readonly vector = new Float64Array(3);
  private rate = 0;

  constructor(public heading = 0) {
    this.wanted = heading;
  }

  advance(seconds: number): void {
    const gap = this.wanted - this.heading;
    const shorter = gap - 2 * Math.PI * Math.round(gap / (2 * Math.PI));
    this.rate = clamp(shorter / seconds, -TURN_RATE, TURN_RATE);
    this.heading += this.rate * seconds;
  }

  /** The clip at `time`, turned to the heading. Nothing tracks a place on the floor, so that is left as it is. */
  sample(clip: Clip, time: number, goal: Goal): void {
    const { turn, vector } = this;
    const { posture, velocity } = goal;
    sampleClip(clip, time, goal);
    goal.phase = clipPhase(clip, time);
    fromRotationVector(UP, this.heading, turn, 0);
    multiply(turn, 0, posture, rotationAt(0), posture, rotationAt(0));
    velocity.set(rotate(turn, 0, velocity, 0, vector));
    rotate(posture, rotationAt(0), UP, 0, vector, -1);
    for (let k = 0; k < 3; k++) velocity[spinAt(0) + k] += this.rate * vector[k];
  }
}
