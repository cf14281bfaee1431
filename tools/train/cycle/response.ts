import { addScaled, dot } from '../../../engine/core/math.ts';
import { KNOTS } from '../../../engine/simulation/control/rhythm.ts';
import type { Fault } from './faults.ts';
import type { Reading } from './readings.ts';

/** Of a cycle, which is two steps. */
const BINS = 2 * KNOTS;
/** A reading is set against the mean at its phase, in this many parts of a bin. */
const FINE = 4;
/** An action's effect is followed for this many more, fading over their second half. */
const LAGS = 28;
/** Of the curvature: it keeps the step short where the response is mostly noise. */
const DAMPING = 0.2;
const ITERATIONS = 20;

/** Successive actions of one episode. */
export type Stretch = readonly (Reading & {
  /** The noise that was added to its action, over that noise's variance. */
  readonly probe: Float32Array;
})[];

/**
 * How each reading, at each phase, answers to a lasting change of each action, at each phase. Exploration is white noise,
 * so its covariance with the readings is that Jacobian, at no cost in samples.
 */
export class Response {
  /** A row for each bin and value, and a column for each knot and action. They are sums over `counts` readings a bin. */
  private readonly rows: Float64Array[];
  private readonly counts = new Float64Array(BINS);

  constructor(
    private readonly values: number,
    private readonly actions: number,
  ) {
    this.rows = Array.from({ length: BINS * values }, () => new Float64Array(KNOTS * actions));
  }

  /** @param kept The weight that is left to earlier stretches. */
  learn(stretches: readonly Stretch[], kept: number): void {
    const { rows, counts, values, actions } = this;
    for (const array of [...rows, counts]) for (let i = 0; i < array.length; i++) array[i] *= kept;
    const means = meansByPhase(stretches.flat(), values);
    const causes = new Float64Array(KNOTS * actions);
    for (const stretch of stretches) {
      for (const [t, reading] of stretch.entries()) {
        causes.fill(0);
        for (let lag = 0; lag < LAGS && lag <= t; lag++) {
          const { phase, probe } = stretch[t - lag];
          const [first, fade] = [(binOf(phase) % KNOTS) * actions, Math.min(2 * (1 - lag / LAGS), 1)];
          for (let i = 0; i < actions; i++) causes[first + i] += fade * probe[i];
        }
        const [bin, usual] = [binOf(reading.phase), means[binOf(reading.phase, FINE)]];
        counts[bin]++;
        for (let i = 0; i < values; i++) addScaled(rows[bin * values + i], causes, reading.values[i] - usual[i]);
      }
    }
  }

  /** The damped Gauss-Newton step on the faults' mean cost, by conjugate gradients: a change for each knot and action. */
  correct(faults: readonly Fault[]): Float64Array {
    const { rows, counts, values } = this;
    const curvatures = new Float64Array(rows.length);
    const [step, downhill] = [new Float64Array(rows[0].length), new Float64Array(rows[0].length)];
    const slopes = curvatures.slice();
    for (const { phase, gaps, weights } of faults) {
      const bin = binOf(phase);
      for (let i = 0; i < values; i++) {
        slopes[bin * values + i] += (weights[i] * gaps[i]) / counts[bin] / faults.length;
        curvatures[bin * values + i] += weights[i] / counts[bin] ** 2 / faults.length;
      }
    }
    for (const [i, row] of rows.entries()) addScaled(downhill, row, -slopes[i]);
    let direction = downhill.slice();
    for (let iteration = 0, left = dot(downhill, downhill); iteration < ITERATIONS && left > 0; iteration++) {
      const bent = direction.map((x) => DAMPING * x);
      for (const [i, row] of rows.entries()) addScaled(bent, row, curvatures[i] * dot(row, direction));
      const length = left / dot(direction, bent);
      addScaled(step, direction, length);
      addScaled(downhill, bent, -length);
      const share = dot(downhill, downhill) / left;
      direction = direction.map((x, i) => downhill[i] + share * x);
      left *= share;
    }
    return step;
  }
}

const binOf = (phase: number, parts = 1) => Math.floor(phase * BINS * parts) % (BINS * parts);

function meansByPhase(readings: readonly Reading[], width: number): Float64Array[] {
  const sums = Array.from({ length: BINS * FINE }, () => new Float64Array(width));
  const counts = sums.map(() => 0);
  for (const { phase, values } of readings) {
    addScaled(sums[binOf(phase, FINE)], values, 1);
    counts[binOf(phase, FINE)]++;
  }
  return sums.map((total, bin) => total.map((x) => x / counts[bin]));
}
