import { parentPort, workerData } from 'node:worker_threads';
import type { Site } from '../../engine/authoring/emg/sites.ts';
import type { Motion } from '../../engine/authoring/motion/prepare.ts';
import type { Controller } from '../../engine/simulation/control/controller.ts';
import { compileDrive } from '../../engine/simulation/control/drive.ts';
import type { Figure } from '../../engine/simulation/skeleton/figure.ts';
import type { TrainingDescription } from '../../scenes/schema.ts';
import { type Exploration, Rollouts } from './rollouts.ts';

export interface Task {
  readonly figure: Figure;
  readonly motion: Motion;
  readonly plan: TrainingDescription;
  /** Where the EMG prior acts; none, without one. */
  readonly prior: readonly Site[];
}

/** Without `explore`, the answer is a `Trial` for each environment; with it, a `Rollout`. */
export interface Request {
  readonly controller: Controller;
  readonly environments: readonly number[];
  readonly explore?: Exploration;
}

const task: Task = workerData;
const model = await compileDrive(task.figure);
let simulations: Rollouts | undefined;

parentPort?.on('message', ({ controller, environments, explore }: Request) => {
  const rollouts = simulations ?? new Rollouts(model, task, controller);
  simulations = rollouts;
  rollouts.load(controller);
  if (!explore) return parentPort?.postMessage(environments.map((index) => rollouts.trial(index)));
  const collected = environments.map((index) => rollouts.collect(index, explore));
  parentPort?.postMessage(
    collected,
    collected.map(({ muscleExamples }) => muscleExamples.data.buffer),
  );
});
