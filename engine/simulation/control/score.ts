import type { TorqueTotals } from '../../../components/musculoskeleton.ts';
import { hasFallen } from '../assist/falls.ts';
import type { Clip } from '../motion/clip.ts';
import { Course, type Goal, restGoal } from '../motion/course.ts';
import { spinAt } from '../skeleton/kinematics.ts';
import { squaredLength } from '../skeleton/rotations.ts';
import type { Skeleton } from '../skeleton/skeleton.ts';
import { TrackingError } from './tracking-error.ts';

export interface Tracking {
  /** The mean geodesic angle to the clip, over the joints that it drives. */
  readonly jointDeg: number;
  /** The mean distance of feet, hands and head from the clip's, each relative to the centre of mass. */
  readonly endEffectorMm: number;
  /** Σ ‖L a + b − τ_des‖ / Σ ‖τ_des‖, over every step. */
  readonly torqueResidual: number;
  /** Over lines and steps. */
  readonly meanActivation: number;
}

/** How well one character follows its clip. */
export class Score {
  fell = false;
  private readonly error: TrackingError;
  private readonly goal: Goal;
  private readonly sums = { samples: 0, angle: 0, reach: 0 };

  constructor(
    private readonly skeleton: Pick<Skeleton, 'figure' | 'state'>,
    private readonly totals: TorqueTotals,
    private readonly clip: Clip,
    private readonly course = new Course(),
  ) {
    const { figure } = skeleton;
    this.error = new TrackingError(figure);
    this.goal = restGoal(figure);
  }

  /** Compares the skeleton, as it is now, with the clip at `time`. */
  sample(time: number): void {
    this.course.sample(this.clip, time, this.goal);
    this.compare(this.goal);
  }

  compare(goal: Goal): void {
    const { error, sums } = this;
    const { state } = this.skeleton;
    error.measure(state, goal);
    sums.samples++;
    for (const bone of this.clip.driven) sums.angle += Math.sqrt(squaredLength(error.turns, spinAt(bone)));
    for (const bone of error.endEffectors) sums.reach += Math.sqrt(squaredLength(error.reaches, 3 * bone));
    this.fell ||= hasFallen(state.posture, goal.posture);
  }

  tracking(): Tracking {
    const { samples, angle, reach } = this.sums;
    const { steps, residual, desired, activation } = this.totals;
    const ratio = (sum: number, count: number) => (count > 0 ? sum / count : 0);
    return {
      jointDeg: (180 / Math.PI) * ratio(angle, samples * this.clip.driven.length),
      endEffectorMm: 1000 * ratio(reach, samples * this.error.endEffectors.length),
      torqueResidual: ratio(residual, desired),
      meanActivation: ratio(activation, steps),
    };
  }
}
