import type { Controller } from '../../engine/simulation/control/controller.ts';
import { compileDrive, type DriveModel } from '../../engine/simulation/control/drive.ts';
import { MuscleNetwork } from '../../engine/simulation/control/muscle-network.ts';
import { Policy } from '../../engine/simulation/control/policy.ts';
import { Environment } from './environment.ts';
import type { Task } from './worker.ts';

export interface Script {
  /** Called before each action. */
  act?(): void;
  /** Called in each skeleton step, once its activations are chosen. */
  watch?(step: number, phase: number): void;
}

/** Plays a finished controller without noise, on this thread. */
export class ProvingGround {
  readonly environment: Environment;
  private readonly policy: Policy;

  private constructor(
    private readonly model: DriveModel,
    readonly task: Task,
    controller: Controller,
  ) {
    this.environment = new Environment(model, new MuscleNetwork(task.figure, controller), task);
    this.policy = new Policy(task.figure, controller);
  }

  static async use<T>(task: Task, controller: Controller, work: (ground: ProvingGround) => T): Promise<T> {
    const ground = new ProvingGround(await compileDrive(task.figure), task, controller);
    try {
      return work(ground);
    } finally {
      ground.environment.drive.skeleton.dispose();
      ground.model.skeleton.compiled.delete();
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
