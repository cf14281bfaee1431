import { STEPS_PER_ACTION } from '../../engine/core/time.ts';
import type { Controller } from '../../engine/simulation/control/controller.ts';
import { MuscleNetwork } from '../../engine/simulation/control/muscle-network.ts';
import { Policy } from '../../engine/simulation/control/policy.ts';
import { clipPhase, clipSeconds } from '../../engine/simulation/motion/clip.ts';
import type { MultibodyModel } from '../../engine/simulation/skeleton/multibody.ts';
import { findFaults, meanCost } from './cycle/faults.ts';
import { Gauge, type Reading } from './cycle/readings.ts';
import { Environment, type Outcome } from './environment.ts';
import { exampleWidth, writeExample } from './muscle-fit.ts';
import { Perturbations } from './perturbations.ts';
import { Random } from './random.ts';
import { createRows, type Rows, rowOf } from './rows.ts';
import { SETTINGS } from './settings.ts';
import { type Stage, TRIAL_REGULARISER, tunesCycle } from './stages.ts';
import type { Task } from './task.ts';

/** Of the steps of an action, every this many gives the muscle network an example. */
const EXAMPLE_EVERY = 4;

/** After this share of its failures, a lenient plan begins the next episode so many seconds before the failure. */
const RETRY = { share: 0.5, before: [0.7, 2.2] };
/** A later start is on the clip, and so never meets the errors that a whole spin piles up. This share begins at the first frame. */
const FROM_THE_TOP = 0.5;

/** While a cycle is tuned, only this many environments are disturbed. The rest are read, once they have settled. */
const DISTURBED = 5;
const SETTLING_SECONDS = 0.8;

export interface Exploration extends Stage {
  readonly seed: readonly number[];
}

/** One environment's round, a row an action. */
export interface Rollout {
  readonly observations: Rows;
  /** What the policy meant to do, and what it did once noise was added. */
  readonly means: Rows;
  readonly actions: Rows;
  /** What it saw after each action, before any reset. */
  readonly successors: Rows;
  /** Only while a cycle is tuned, and in a steady gait. */
  readonly readings: (Reading | undefined)[];
  readonly rewards: number[];
  readonly outcomes: Outcome[];
  /** See `writeExample`. */
  readonly muscleExamples: Rows;
}

/** One episode without noise. */
export interface Trial {
  readonly survived: boolean;
  readonly seconds: number;
  /** The mean over its actions. */
  readonly reward: number;
  /** What tuning a cycle lessens, if the plan has that. */
  readonly cost?: number;
}

/** The simulations of one thread. Each environment goes on from round to round, whichever thread holds it. */
export class Rollouts {
  private readonly policy: Policy;
  private readonly muscles: MuscleNetwork;
  private readonly environments = new Map<number, Environment>();
  private readonly testBed: Environment;
  private readonly gauge: Gauge;

  constructor(
    private readonly model: MultibodyModel,
    private readonly task: Task,
    controller: Controller,
  ) {
    this.policy = new Policy(task.figure, controller);
    this.muscles = new MuscleNetwork(task.figure, controller);
    this.testBed = this.createEnvironment();
    this.gauge = new Gauge(task);
  }

  load(controller: Controller): void {
    this.policy.load(controller);
    this.muscles.network.load(controller.muscles);
  }

  collect(index: number, { noise, assist, pushEvery, regulariser, tunes, seed }: Exploration): Rollout {
    const random = new Random(...seed, index);
    const environment = this.environments.get(index) ?? this.open(index, random);
    environment.assist = assist;
    const { skeleton, observer } = environment;
    const isRead = tunes && index >= DISTURBED;
    const perturbations = pushEvery && !isRead ? new Perturbations(this.task.plan, pushEvery, random) : undefined;
    const rollout = this.emptyRollout();
    let examples = 0;
    const watch = (step: number, phase: number) => {
      if (isRead) this.gauge.sample(environment);
      if (step % EXAMPLE_EVERY !== 0) return;
      writeExample(this.muscles, environment.muscles.lines, phase, rowOf(rollout.muscleExamples, examples++));
    };
    for (let t = 0; t < SETTINGS.horizon; t++) {
      const mean = this.policy.infer(observer.observation);
      const action = rowOf(rollout.actions, t);
      for (let i = 0; i < action.length; i++) action[i] = mean[i] + noise * random.normal();
      rowOf(rollout.observations, t).set(observer.observation);
      rowOf(rollout.means, t).set(mean);
      perturbations?.beginAction(skeleton, environment.course);
      const { phase } = environment;
      rollout.outcomes.push(environment.step(action, watch));
      rollout.readings.push(isRead ? this.read(environment, phase) : undefined);
      rollout.rewards.push(environment.rewardWith(regulariser));
      rowOf(rollout.successors, t).set(observer.observation);
      if (rollout.outcomes[t] === 'going') continue;
      this.begin(environment, this.nextPhase(environment, rollout.outcomes[t], random), 'episode');
      perturbations?.beginEpisode(skeleton);
    }
    return rollout;
  }

  /** The environments' numbers spread their trials evenly over the clip. */
  trial(index: number): Trial {
    const { testBed } = this;
    this.begin(testBed, index / SETTINGS.environments, 'trial');
    const isRead = tunesCycle(this.task);
    const watch = isRead ? () => this.gauge.sample(testBed) : undefined;
    const readings: Reading[] = [];
    for (let actions = 1, total = 0; ; actions++) {
      const { phase } = testBed;
      const outcome = testBed.step(this.policy.infer(testBed.observer.observation), watch);
      total += testBed.rewardWith(TRIAL_REGULARISER);
      const reading = isRead && this.read(testBed, phase);
      if (reading) readings.push(reading);
      if (outcome === 'going') continue;
      const cost = readings.length > 0 ? meanCost(findFaults(this.task, readings)) : undefined;
      return { survived: outcome === 'timeout', seconds: testBed.seconds, reward: total / actions, cost };
    }
  }

  private read(environment: Environment, phase: number): Reading | undefined {
    const reading = this.gauge.finish(environment, phase);
    return environment.seconds > SETTLING_SECONDS ? reading : undefined;
  }

  private nextPhase({ time }: Environment, outcome: Outcome, random: Random): number {
    const { plan, motion } = this.task;
    if (plan.lenient && !motion.target.loop && random.uniform() < FROM_THE_TOP) return 0;
    if (!plan.lenient || outcome !== 'failed' || random.uniform() > RETRY.share) return random.uniform();
    const [least, most] = RETRY.before;
    return clipPhase(motion.target, time - least - random.uniform() * (most - least));
  }

  private begin(environment: Environment, phase: number, kind: 'episode' | 'trial'): void {
    const clip = this.task.motion.target;
    const once = (1 - phase) * clipSeconds(clip) + SETTINGS.holdSeconds[kind];
    environment.reset(phase, clip.loop ? SETTINGS.episodeSeconds : once);
  }

  private open(index: number, random: Random): Environment {
    const environment = this.createEnvironment();
    this.begin(environment, random.uniform(), 'episode');
    this.environments.set(index, environment);
    return environment;
  }

  private createEnvironment(): Environment {
    return new Environment(this.model, { policy: this.policy, muscleNetwork: this.muscles }, this.task);
  }

  private emptyRollout(): Rollout {
    const { horizon } = SETTINGS;
    const { routes } = this.testBed.muscles.lines;
    const observed = this.policy.observer.observation.length;
    return {
      observations: createRows(horizon, observed),
      successors: createRows(horizon, observed),
      means: createRows(horizon, this.policy.observer.actions),
      actions: createRows(horizon, this.policy.observer.actions),
      readings: [],
      rewards: [],
      outcomes: [],
      muscleExamples: createRows(
        (horizon * STEPS_PER_ACTION) / EXAMPLE_EVERY,
        exampleWidth(routes, this.muscles.network.sizes[0]),
      ),
    };
  }
}
