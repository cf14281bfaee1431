import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, type TestContext, test } from 'vitest';
import { nodePlatform } from '../../api/node/platform.ts';
import { loadScene } from '../../api/scene.ts';
import { findSites } from '../../engine/authoring/emg/sites.ts';
import { wasTrainedOn } from '../../engine/simulation/control/controller.ts';
import { clipSeconds } from '../../engine/simulation/motion/clip.ts';
import { atRevision } from '../../engine/simulation/skeleton/figure.ts';
import { santuzEmg } from '../bench/gait/santuz.ts';
import { scratchFolder } from '../testing/cli.ts';
import { dataFile, dataFor } from '../testing/needs.ts';
import { openRuntime, SKELETON_ONLY, stepFor } from '../testing/runtime.ts';
import { Evaluator } from './evaluator.ts';
import { follow } from './review.ts';
import { bearLoad, endure, turnRates, withstandPushes } from './robustness.ts';
import { loadTask, readController } from './task.ts';

async function prove<T>(name: string, context: TestContext, work: (evaluator: Evaluator) => T) {
  if (name.startsWith('real/')) dataFile(context, 'mass/human.xml');
  const scene = await loadScene(nodePlatform, `scenes/${name}.json`);
  const { task } = await loadTask(scene);
  const controller = await readController(scene.characters[0].controllerFile ?? '', task);
  expect(wasTrainedOn(controller, task.figure, task.motion.target)).toBe(true);
  return Evaluator.use(task, controller, work);
}

// Each bound is about a tenth over the measured figure: the motion is chaotic, so it shifts with any change in rounding.
test.for([
  ['walk', { jointDeg: 3.6, endEffectorMm: 30, torqueResidual: 0.125 }],
  ['run', { jointDeg: 3, endEffectorMm: 21.5, torqueResidual: 0.062 }],
  ['fast-run', { jointDeg: 5.1, endEffectorMm: 32, torqueResidual: 0.133 }],
  ['kick', { jointDeg: 1.45, endEffectorMm: 17, torqueResidual: 0.043 }],
  ['swim', { jointDeg: 3.5, endEffectorMm: 58, torqueResidual: 0.123 }],
  ['squat', { jointDeg: 2.3, endEffectorMm: 21, torqueResidual: 0.058 }],
  ['real/walk', { jointDeg: 5.3, endEffectorMm: 30, torqueResidual: 0.108 }],
  ['real/walk-cmu', { jointDeg: 3.1, endEffectorMm: 26.5, torqueResidual: 0.12 }],
  ['real/kick-mass', { jointDeg: 10, endEffectorMm: 95, torqueResidual: 0.15 }],
  ['real/squat-rebocap', { jointDeg: 5.8, endEffectorMm: 39, torqueResidual: 0.031 }],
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
    expect(Math.abs(gone - travel)).toBeLessThan(0.15 + 0.1 * Math.abs(travel));
  }),
);

test('the walk treads softly, steers, takes nine pushes in ten, and shows a load in the arm that bears it', (context) =>
  prove('walk', context, (evaluator) => {
    expect(endure(evaluator, 2).peakGroundForce).toBeLessThan(1.45);
    for (const rate of turnRates(evaluator)) expect(rate).toBeGreaterThan(29);
    expect(withstandPushes(evaluator).survived).toBeGreaterThanOrEqual(18);
    const { survived, lines } = bearLoad(evaluator);
    const biceps = lines.find(({ name }) => /^biceps_brachii.*_r$/.test(name));
    expect([survived, biceps.loaded > 2 * biceps.empty]).toEqual([true, true]);
  }));

test('the walk recruits its muscles as the five people whom its prior was not fitted to', (context) =>
  prove('walk', context, (evaluator) => {
    const others = santuzEmg(dataFor(context), (_, index) => index >= 10);
    const { figure, motion } = evaluator.task;
    const { emg } = follow(evaluator, findSites(atRevision(figure, 1), motion.target, others, 'walk'));
    const own = follow(evaluator, evaluator.task.prior).emg;
    expect([own?.inBand > 0.92, own?.correlation > 0.97]).toEqual([true, true]);
    expect(emg?.inBand).toBeGreaterThan(0.72);
    expect(emg?.ungrouped?.correlation).toBeGreaterThan(0.5);
    expect(emg?.correlation).toBeGreaterThan(0.93);
  }));

test("the walk also carries a scene's load", async () => {
  const scene = JSON.parse(readFileSync('scenes/walk.json', 'utf8').replaceAll('../assets', resolve('assets')));
  scene.characters[0].loads = [{ bone: 'rightHand', mass: 5 }];
  const file = join(scratchFolder(), 'laden.json');
  writeFileSync(file, JSON.stringify(scene));
  const runtime = await openRuntime();
  const walker = await runtime.spawn(file, SKELETON_ONLY);
  stepFor(runtime, 600);
  expect(walker.state).toBe('upright');
});

test('the trainer and the runtime take the same steps', async (context) => {
  const runtime = await openRuntime();
  const walker = await runtime.spawn('walk', SKELETON_ONLY);
  stepFor(runtime, 60);
  await prove('walk', context, (evaluator) => {
    evaluator.play(0, 1);
    expect(evaluator.environment.skeleton.state).toEqual(runtime.world.components.Skeleton.state[walker.entity]);
  });
});
