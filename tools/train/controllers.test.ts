import { expect, type TestContext, test } from 'vitest';
import { nodePlatform } from '../../api/node/platform.ts';
import { loadScene } from '../../api/scene.ts';
import type { Site } from '../../engine/authoring/emg/sites.ts';
import { wasTrainedOn } from '../../engine/simulation/control/controller.ts';
import { clipSeconds } from '../../engine/simulation/motion/clip.ts';
import { dataFile } from '../testing/needs.ts';
import { openRuntime, SKELETON_ONLY, stepFor } from '../testing/runtime.ts';
import { santuzEmg } from '../testing/santuz.ts';
import { Evaluator } from './evaluator.ts';
import { follow } from './review.ts';
import { bearLoad, endure, turnRates, withstandPushes } from './robustness.ts';
import { loadTask, readController } from './task.ts';

const WALK = { jointDeg: 6, endEffectorMm: 30, torqueResidual: 0.12 };
const OTHER = { jointDeg: 10, endEffectorMm: 50, torqueResidual: 0.178 };

async function prove<T>(name: string, context: TestContext, work: (evaluator: Evaluator, sites: Site[]) => T) {
  if (name.startsWith('real/')) dataFile(context, 'mass/human.xml');
  const scene = await loadScene(nodePlatform, `scenes/${name}.json`);
  const { task, sites } = await loadTask(scene);
  const controller = await readController(scene.characters[0].controllerFile ?? '', task);
  expect(wasTrainedOn(controller, task.figure, task.motion.target)).toBe(true);
  return Evaluator.use(task, controller, (evaluator) => work(evaluator, sites));
}

test.for([
  ['walk', WALK],
  ['run', OTHER],
  ['kick', OTHER],
  ['swim', OTHER],
  ['squat', OTHER],
  ['real/walk', WALK],
  ['real/walk-cmu', WALK],
  ['real/squat-rebocap', OTHER],
] as const)('%s stays up, goes where its clip goes, and keeps its figures', ([name, most], context) =>
  prove(name, context, (evaluator) => {
    const { lasted, tracking } = follow(evaluator, []);
    expect(lasted).toBe(true);
    for (const [figure, bound] of Object.entries(most))
      expect(tracking[figure as keyof typeof most]).toBeLessThan(bound);
    const { target } = evaluator.task.motion;
    const { skeleton, seconds } = evaluator.environment;
    const passes = target.loop ? seconds / clipSeconds(target) : 1;
    const travel = passes * (target.frames[target.frames.length - 1][2] - target.frames[0][2]);
    const gone = skeleton.state.posture[2] - target.frames[0][2];
    expect(Math.abs(gone - travel)).toBeLessThan(0.3 + 0.25 * Math.abs(travel));
  }),
);

test('the walk treads softly, steers, takes nine pushes in ten, and shows a load in the arm that bears it', (context) =>
  prove('walk', context, (evaluator) => {
    expect(endure(evaluator, 2).peakGroundForce).toBeLessThan(1.5);
    for (const rate of turnRates(evaluator)) expect(rate).toBeGreaterThan(29);
    expect(withstandPushes(evaluator).survived).toBeGreaterThanOrEqual(18);
    const { survived, lines } = bearLoad(evaluator);
    expect([survived, lines[0].loaded > 2 * lines[0].empty]).toEqual([true, true]);
  }));

test('the walk recruits its muscles as the five people whom its prior was not fitted to', (context) =>
  prove('walk', context, (evaluator, sites) => {
    const others = santuzEmg(context, (_, index) => index >= 10);
    const { emg } = follow(
      evaluator,
      sites.map((site) => ({ ...site, envelope: others[site.channel] })),
    );
    expect(emg?.correlation).toBeGreaterThan(0.93);
  }));

test('the trainer and the runtime take the same steps', async (context) => {
  const runtime = await openRuntime();
  const walker = await runtime.spawn('walk', SKELETON_ONLY);
  stepFor(runtime, 60);
  await prove('walk', context, (evaluator) => {
    evaluator.play(0, 1);
    expect(evaluator.environment.skeleton.state).toEqual(runtime.world.components.Skeleton.state[walker.entity]);
  });
});
