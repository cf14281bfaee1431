import { curveAt } from '../../../engine/authoring/emg/envelope.ts';
import { cycleShare } from '../../../engine/authoring/emg/sites.ts';
import { sum } from '../../../engine/core/math.ts';
import { SKELETON_STEP, STEPS_PER_ACTION } from '../../../engine/core/time.ts';
import { clipSeconds } from '../../../engine/simulation/motion/clip.ts';
import type { Task } from '../task.ts';
import { layOutReading, type Reading } from './readings.ts';

/** The cost of all guided groups being one standard deviation from their EMG. */
const EMG_WEIGHT = 3;
/** Stands for the deviation of a recording that has none, as a share of its peak. */
const USUAL_SPREAD = 0.15;
/** A group that is silent is judged as if it had this peak activation. */
const LEAST_PEAK = 0.05;

/** How far each value of one reading is from what is wanted of it, and what the square of that costs. */
export interface Fault {
  readonly phase: number;
  readonly gaps: readonly number[];
  readonly weights: readonly number[];
}

/** All but the guided groups should read 0. Those should follow their EMG, at the peak that fits them best. */
export function findFaults(task: Task, readings: readonly Reading[]): Fault[] {
  const { prior, motion } = task;
  const { weights } = layOutReading(task);
  const toMiddle = ((STEPS_PER_ACTION + 1) * SKELETON_STEP) / 2 / clipSeconds(motion.target);
  const groups = prior.map((site, group) => {
    const { mean, spread } = site.envelope;
    const shares = readings.map(({ phase }) => cycleShare(site, (phase + toMiddle) % 1));
    const means = shares.map((share) => curveAt(mean, share));
    const fitted = sum(readings.map(({ values }, t) => values[group] * means[t] ** 2)) / sum(means.map((x) => x ** 3));
    const peak = Math.max(fitted, LEAST_PEAK);
    const spreads = shares.map((share) => Math.max(spread ? curveAt(spread, share) : USUAL_SPREAD, USUAL_SPREAD / 3));
    return {
      wanted: means.map((x) => peak * x),
      weights: spreads.map((x) => EMG_WEIGHT / prior.length / (peak * x) ** 2),
    };
  });
  return readings.map(({ phase, values }, t) => ({
    phase,
    gaps: Array.from(values, (value, i) => value - (groups[i]?.wanted[t] ?? 0)),
    weights: [...groups.map((group) => group.weights[t]), ...weights],
  }));
}

export function meanCost(faults: readonly Fault[]): number {
  return sum(faults.map(({ gaps, weights }) => sum(gaps.map((gap, i) => weights[i] * gap * gap)))) / faults.length;
}
