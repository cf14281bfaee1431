import { mean } from '../../engine/core/math.ts';
import type { Statistics } from '../../engine/simulation/control/policy.ts';
import { type Rows, splitRows } from './rows.ts';

/** Keeps an observation that hardly varies from being blown up. */
const LEAST_VARIANCE = 1e-4;
/** The statistics forget what is older than about this many samples. */
const MEMORY = 1e6;

/** Pools a round's mean and spread with those of the `seen` samples before it. @returns How many the round has. */
export function absorbObservations(statistics: Statistics, observations: readonly Rows[], seen: number): number {
  const { observationMean, observationSpread } = statistics;
  const rows = observations.flatMap(splitRows);
  const share = rows.length / (rows.length + Math.min(seen, MEMORY));
  for (const [i, oldMean] of observationMean.entries()) {
    const newMean = mean(rows.map((row) => row[i]));
    const variance = mean(rows.map((row) => (row[i] - newMean) ** 2)) + LEAST_VARIANCE;
    const oldVariance = observationSpread[i] ** 2 + share * (newMean - oldMean) ** 2;
    observationMean[i] += share * (newMean - oldMean);
    observationSpread[i] = Math.sqrt((1 - share) * oldVariance + share * variance);
  }
  return rows.length;
}
