import { TICKS_PER_ACTION } from '../../../engine/core/time.ts';
import { type GaitController, GaitPolicy } from '../../../engine/simulation/play/policy.ts';
import type { Outcome } from '../environment.ts';
import type { Experience } from '../ppo.ts';
import { Random } from '../random.ts';
import { createRows, rowOf } from '../rows.ts';
import { Arena, type Build } from './arena.ts';
import { Costs } from './costs.ts';
import { Lesson } from './lesson.ts';
import { type GaitStage, RECIPE } from './recipe.ts';

export interface GaitExploration extends GaitStage {
  readonly seed: readonly number[];
}

/** One character's lessons, which go on from round to round. */
export class Pupil {
  private readonly arena: Arena;
  private readonly costs: Costs;
  private readonly policy: GaitPolicy;
  private lesson: Lesson | undefined;

  constructor(
    private readonly index: number,
    build: Build,
    controller: GaitController,
  ) {
    this.arena = new Arena(build);
    this.costs = new Costs(this.arena);
    this.policy = new GaitPolicy(build.model.figure, controller);
  }

  collect(controller: GaitController, { noise, difficulty, brace, seed }: GaitExploration): Experience {
    const { arena, policy } = this;
    const { observer } = policy;
    const random = new Random(...seed, this.index);
    const rows = (width: number) => createRows(RECIPE.horizon, width);
    const [observations, successors] = [rows(observer.observation.length), rows(observer.observation.length)];
    const [means, actions] = [rows(policy.actions.count), rows(policy.actions.count)];
    const experience: Experience = { observations, successors, means, actions, rewards: [], outcomes: [] };
    policy.load(controller);
    arena.brace = brace;
    for (let t = 0; t < RECIPE.horizon; t++) {
      if (!this.lesson) {
        this.lesson = new Lesson(arena, random, difficulty);
        this.costs.begin();
        observer.observe(arena.stepper, arena.goal);
      }
      const mean = policy.infer(observer.observation);
      const action = rowOf(actions, t);
      for (let i = 0; i < action.length; i++) action[i] = mean[i] + noise * random.normal();
      rowOf(observations, t).set(observer.observation);
      rowOf(means, t).set(mean);
      this.lesson.advance();
      const [reward, outcome] = this.step(action);
      experience.rewards.push(reward);
      experience.outcomes.push(outcome);
      if (outcome !== 'failed') rowOf(successors, t).set(observer.observe(arena.stepper, arena.goal));
      if (outcome !== 'going') this.lesson = undefined;
    }
    return experience;
  }

  private step(action: Float32Array): [reward: number, outcome: Outcome] {
    const { arena, costs } = this;
    const { most, steepness, fall } = RECIPE.reward;
    this.policy.actions.apply(action, arena.stepper.stride, arena.offsets);
    let cost = (RECIPE.actionCost * action.reduce((sum, value) => sum + value * value, 0)) / action.length;
    for (let tick = 0; tick < TICKS_PER_ACTION; tick++) {
      if (!arena.tick()) return [fall, 'failed'];
      cost += costs.measure() / TICKS_PER_ACTION;
    }
    if (!Number.isFinite(cost)) return [fall, 'failed'];
    return [most * Math.exp(-steepness * cost), arena.seconds >= RECIPE.episodeSeconds ? 'timeout' : 'going'];
  }
}
