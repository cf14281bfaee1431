import type { Relaxation } from '../lines/kernels.ts';
import type { Figure } from '../skeleton/figure.ts';
import { ACTIVATION_LAG, type Drive, type Recruiter } from './drive.ts';
import { dofGains, EFFORT } from './gains.ts';

/** Few are needed, as each step starts from the answer of the last. */
const SWEEPS = 30;

/** Bounded least squares by coordinate descent, for characters that have no trained controller. */
export class ActivationSolver implements Recruiter {
  readonly learnt = false;
  readonly lag = ACTIVATION_LAG;
  private readonly how: Relaxation;

  constructor(figure: Figure, sweeps = SWEEPS) {
    this.how = {
      weights: Float64Array.from(dofGains(figure), ({ torqueScale }) => 1 / torqueScale),
      effort: EFFORT,
      least: new Float64Array(figure.lines.length),
      damping: 0,
      reluctance: new Float64Array(figure.lines.length).fill(1),
      sweeps,
    };
  }

  recruit({ lines, desiredTorques, activations }: Pick<Drive, 'lines' | 'desiredTorques' | 'activations'>): void {
    lines.relax(activations, desiredTorques, this.how);
  }
}
