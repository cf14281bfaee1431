import { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';
import { restPosture } from '../../engine/simulation/skeleton/kinematics.ts';
import { trainingSchema } from '../../scenes/schema.ts';
import { pendulum } from '../testing/pendulum.ts';
import { Agent } from './agent.ts';
import { Pool } from './pool.ts';

const figure = pendulum('z');
const clip = { frameTime: 0.5, frames: [restPosture(figure), restPosture(figure)], loop: false, driven: [1] };
const motion = { reference: clip, target: clip, symmetric: false };
const task = { figure, motion, plan: trainingSchema.parse({}), prior: [] };
const controller = new Agent(task, 1).controller();

function openPool() {
  const [workers, warnings]: [Worker[], string[]] = [[], []];
  const start = () => workers[workers.push(new Worker('./dist/train-worker.js', { workerData: task })) - 1];
  const pool = new Pool(start, 1, (message) => warnings.push(message));
  onTestFinished(() => pool.close());
  return { pool, workers, warnings };
}

test('a worker that is killed, at work or at rest, is replaced and loses no answer', async () => {
  const { pool, workers, warnings } = openPool();
  const [interrupted] = await Promise.all([pool.trials(controller), workers[0].terminate()]);
  await workers[1].terminate();
  expect(await pool.trials(controller)).toEqual(interrupted);
  expect([interrupted.length, warnings.length]).toEqual([16, 2]);
});

test('work that kills every worker ends the run', async () => {
  await expect(openPool().pool.trials({ ...controller, policy: [] })).rejects.toThrow();
});
