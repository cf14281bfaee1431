import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { mean } from '../../../engine/core/math.ts';
import { TICKS_PER_ACTION, TICKS_PER_SECOND } from '../../../engine/core/time.ts';
import type { GaitController } from '../../../engine/simulation/play/policy.ts';
import { Pool } from '../pool.ts';
import { type Experience, improvePolicy, improveValue, scoreRollouts, steerRate } from '../ppo.ts';
import { Random } from '../random.ts';
import { absorbObservations } from '../statistics.ts';
import type { TrainingOptions } from '../train.ts';
import type { GaitAgent } from './agent.ts';
import { gaitStageAt, RECIPE } from './recipe.ts';
import type { GaitExploration } from './rollouts.ts';

export interface GaitRound {
  /** How much of the training is done, from 0 to 1. */
  readonly share: number;
  /** Over this round's noisy actions: the mean reward as a share of the most, and falls a minute. */
  readonly reward: number;
  readonly falls: number;
}

/** Goes through the curriculum in `samples` actions, or stops when `minutes` are up. */
export async function* trainGait(
  agent: GaitAgent,
  samples: number,
  options: TrainingOptions,
): AsyncGenerator<GaitRound> {
  const { history } = agent;
  const deadline = performance.now() + 60_000 * (options.minutes ?? Number.POSITIVE_INFINITY);
  // The build puts worker.ts beside this module's chunk, under this name.
  const start = () => new Worker(new URL('./play-worker.js', import.meta.url));
  const threads = options.threads ?? availableParallelism();
  const pool = new Pool<GaitController, GaitExploration, Experience>(start, threads, options.onWarning);
  try {
    while (history.samples < samples) {
      const stage = gaitStageAt(history.samples / samples);
      const seed = [history.seed, history.samples];
      const random = new Random(...seed);
      const controller = agent.controller();
      const collected = await pool.collect(controller, { ...stage, seed });
      const scored = scoreRollouts(collected, agent.value, controller, RECIPE.discount, RECIPE.traceDecay);
      // Until the observations' statistics are known, and the value with them, advantages are noise.
      const policyRate = history.samples === 0 ? 0 : history.policyRate;
      const divergence = improvePolicy(agent.policy, scored, stage.noise, policyRate, random, RECIPE.epochs);
      improveValue(agent.value, scored, stage.pace * RECIPE.valueRate, random, RECIPE.epochs);
      history.policyRate = steerRate(history.policyRate, divergence, stage.pace * RECIPE.targetKl);
      const observations = collected.map((each) => each.observations);
      history.samples += absorbObservations(agent, observations, history.samples);
      const fallen = collected.flatMap(({ outcomes }) => outcomes.map((outcome) => +(outcome === 'failed')));
      yield {
        share: Math.min(history.samples / samples, 1),
        reward: mean(collected.flatMap(({ rewards }) => rewards)) / RECIPE.reward.most,
        falls: (mean(fallen) * 60 * TICKS_PER_SECOND) / TICKS_PER_ACTION,
      };
      if (performance.now() > deadline) return;
    }
  } finally {
    await pool.close();
  }
}
