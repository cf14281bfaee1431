import { parentPort, workerData } from 'node:worker_threads';
import type { Controller } from '../../engine/simulation/control/controller.ts';
import { compileMultibody } from '../../engine/simulation/skeleton/multibody.ts';
import { type Exploration, Rollouts } from './rollouts.ts';
import type { Task } from './task.ts';

/** Without `explore`, the answer is a `Trial` for each environment; with it, a `Rollout`. */
export interface Request<Weights = Controller, Explore = Exploration> {
  readonly controller: Weights;
  readonly environments: readonly number[];
  readonly explore?: Explore;
}

const task: Task = workerData;
const model = await compileMultibody(task.figure);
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
