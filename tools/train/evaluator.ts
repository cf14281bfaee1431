import type { Controller } from '../../engine/simulation/control/controller.ts';
import { MuscleNetwork } from '../../engine/simulation/control/muscle-network.ts';
import { Policy } from '../../engine/simulation/control/policy.ts';
import { compileMultibody, type MultibodyModel } from '../../engine/simulation/skeleton/multibody.ts';
import { Environment } from './environment.ts';
import type { Task } from './task.ts';

export interface Script {
  /** Called before each action. */
  act?(): void;
  /** Called after each skeleton step. */
  watch?(step: number, phase: number): void;
}

/** Plays a finished controller without noise, on this thread. */
export class Evaluator {
  readonly environment: Environment;
  private readonly policy: Policy;

  private constructor(
    private readonly model: MultibodyModel,
    readonly task: Task,
    controller: Controller,
  ) {
    this.policy = new Policy(task.figure, controller);
    const muscleNetwork = new MuscleNetwork(task.figure, controller);
    this.environment = new Environment(model, { policy: this.policy, muscleNetwork }, task);
  }

  static async use<T>(task: Task, controller: Controller, work: (evaluator: Evaluator) => T): Promise<T> {
    const evaluator = new Evaluator(await compileMultibody(task.figure), task, controller);
    try {
      return work(evaluator);
    } finally {
      evaluator.environment.dispose();
      evaluator.model.compiled.delete();
    }
  }

  /** @param write Is called once the episode has begun. @returns Whether it lasted. */
  play(phase: number, seconds: number, write: (environment: Environment) => Script = () => ({})): boolean {
    const { environment, policy } = this;
    environment.reset(phase, seconds);
    const script = write(environment);
    for (;;) {
      script.act?.();
      const outcome = environment.step(policy.infer(environment.observer.observation), script.watch);
      if (outcome !== 'going') return outcome === 'timeout';
    }
  }
}
