import type { Lines } from '../lines/lines.ts';
import { type Relaxation, relax } from '../lines/relax.ts';
import { type Figure, perFigure } from '../skeleton/figure.ts';
import { dofGains, EFFORT_WEIGHT } from './gains.ts';

/** Few are needed, as each solve starts from the activations of the last step. */
const SWEEPS = 30;

/** Bounded least squares by coordinate descent, for characters that have no trained controller. */
export class ActivationSolver {
  /** It keeps nothing between calls, so the characters of one figure share one. */
  static readonly of = perFigure((figure) => new ActivationSolver(figure));
  private readonly relaxation: Relaxation;
  private readonly excitations: Float64Array;

  private constructor(figure: Figure) {
    this.excitations = new Float64Array(figure.lines.length);
    this.relaxation = {
      weights: Float64Array.from(dofGains(figure), ({ torqueScale }) => 1 / torqueScale),
      effortWeight: EFFORT_WEIGHT,
      least: new Float64Array(figure.lines.length),
      damping: 0,
      stepDivisors: new Float64Array(figure.lines.length).fill(1),
      sweeps: SWEEPS,
    };
  }

  /** @param least For each line. @returns An excitation a line, good until the next call. */
  recruit(lines: Lines, desiredTorques: Float64Array, activations: Float64Array, least: Float64Array): Float64Array {
    this.relaxation.least.set(least);
    this.excitations.set(activations);
    relax(lines, this.excitations, desiredTorques, this.relaxation);
    return this.excitations;
  }
}
