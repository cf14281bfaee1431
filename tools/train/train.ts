import { availableParallelism } from 'node:os';
import { clamp, mean } from '../../engine/core/math.ts';
import type { Controller } from '../../engine/simulation/control/controller.ts';
import type { Agent, Grade } from './agent.ts';
import { CycleTuner } from './cycle/tuner.ts';
import { MuscleFit } from './muscle-fit.ts';
import { Pool, startWorker } from './pool.ts';
import { improvePolicy, improveValue, scoreRollouts, steerRate } from './ppo.ts';
import { Random } from './random.ts';
import type { Trial } from './rollouts.ts';
import { SETTINGS } from './settings.ts';
import { partOf, shareDone, stageOf } from './stages.ts';

const SAMPLES_PER_UPDATE = SETTINGS.environments * SETTINGS.horizon;

export interface Round {
  /** How much of the training is done, from 0 to 1. It jumps ahead when polish begins. */
  readonly share: number;
  /** The mean over this round's noisy actions. */
  readonly reward: number;
  /** The controller, if this round's has done better in its trials than any before. */
  readonly improved?: Controller;
}

export interface TrainingOptions {
  readonly threads?: number;
  readonly minutes?: number;
  readonly onWarning?: (message: string) => void;
}

/** Learns until every trial survives, and then goes through the plan's later stages. */
export async function* train(agent: Agent, options: TrainingOptions): AsyncGenerator<Round> {
  const { history, task } = agent;
  const { plan } = task;
  const started = performance.now();
  const muscleFit = new MuscleFit(task.figure, task.prior);
  const tuner = new CycleTuner(task);
  const pool = new Pool(() => startWorker(task), options.threads ?? availableParallelism(), options.onWarning);
  try {
    for (let share = shareDone(history, plan); share < 1; ) {
      const rewards: number[] = [];
      for (let i = 0; i < SETTINGS.updatesPerRound; i++) rewards.push(await update(agent, pool, muscleFit, tuner));
      const round = history.samples / (SAMPLES_PER_UPDATE * SETTINGS.updatesPerRound);
      const timeUsed = (performance.now() - started) / 60_000 / (options.minutes ?? Number.POSITIVE_INFINITY);
      const last = Math.max(shareDone(history, plan), timeUsed) >= 1;
      const due = last || round % SETTINGS.trialEvery[partOf(history)] === 0;
      const improved = due ? await examine(agent, pool) : undefined;
      if (history.polishFrom === undefined && (history.best?.survived === 1 || history.samples >= plan.samples)) {
        history.polishFrom = history.samples;
      }
      share = clamp(shareDone(history, plan), timeUsed, 1);
      yield { share, reward: mean(rewards), improved };
    }
  } finally {
    await pool.close();
  }
}

/** Explores, and improves all three networks on what it met. @returns The mean reward. */
async function update(agent: Agent, pool: Pool, muscleFit: MuscleFit, tuner: CycleTuner): Promise<number> {
  const { history, networks, task } = agent;
  const discount = task.figure.submerged ? SETTINGS.discountInWater : SETTINGS.discount;
  const stage = stageOf(history, task);
  const { noise, pace } = stage;
  const count = history.samples / SAMPLES_PER_UPDATE + 1;
  const random = new Random(history.seed, count);

  const controller = agent.controller();
  const rollouts = await pool.collect(controller, { ...stage, seed: [history.seed, count] });
  const samples = scoreRollouts(rollouts, networks.value, controller, discount);
  const divergence = improvePolicy(networks.policy, samples, noise, history.policyRate, random);
  improveValue(networks.value, samples, pace * SETTINGS.valueRate, random);
  muscleFit.remember(rollouts.map(({ muscleExamples }) => muscleExamples));
  const steps =
    SETTINGS.muscleSteps[stage.tunes ? 'tuning' : partOf(history)] +
    (history.borrowed ? 0 : SETTINGS.earlyMuscleSteps / count);
  muscleFit.improve(networks.muscles, steps, pace * SETTINGS.muscleRate, random);
  if (stage.tunes) {
    agent.rhythm = tuner.improve(agent.rhythm, rollouts, stage);
    // The statistics are left alone: a calm gait would narrow them, and so raise the policy's gains.
    history.samples += SAMPLES_PER_UPDATE;
  } else agent.absorb(rollouts.map(({ observations }) => observations));
  history.policyRate = steerRate(history.policyRate, divergence, pace * SETTINGS.targetKl);
  return mean(rollouts.flatMap(({ rewards }) => rewards));
}

/** @returns The agent's controller, if it is the best so far: the longest up, and then the least costly or best rewarded. */
async function examine(agent: Agent, pool: Pool): Promise<Controller | undefined> {
  const { history } = agent;
  const controller = agent.controller();
  const grade = gradeTrials(await pool.trials(controller), history.samples);
  history.grades.push(grade);
  if (history.best && !isBetter(grade, history.best)) return undefined;
  history.best = grade;
  return controller;
}

function isBetter(grade: Grade, best: Grade): boolean {
  const gain =
    grade.cost === undefined ? grade.reward - best.reward : (best.cost ?? Number.POSITIVE_INFINITY) - grade.cost;
  return (grade.seconds - best.seconds || gain) > 0;
}

function gradeTrials(trials: readonly Trial[], samples: number): Grade {
  const average = (key: keyof Trial) => mean(trials.map((trial) => Number(trial[key])));
  const cost = trials.every((trial) => trial.cost !== undefined) ? average('cost') : undefined;
  return { cost, survived: average('survived'), seconds: average('seconds'), reward: average('reward'), samples };
}
