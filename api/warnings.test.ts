import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../tools/testing/cli.ts';
import { openRuntime, SKELETON_ONLY } from '../tools/testing/runtime.ts';

async function listening() {
  const warnings: string[] = [];
  return { warnings, runtime: await openRuntime({ onWarning: (message) => warnings.push(message) }) };
}

/** A user's own scene with the shipped walk. It says nothing of how that was trained. */
function walkWith(more: object): string {
  const file = join(scratchFolder(), 'scene.json');
  const walker = {
    name: 'walker',
    figure: { source: 'human' },
    clip: { file: resolve('assets/clips/walk.json') },
    controller: resolve('assets/controllers/walk.safetensors'),
    ...more,
  };
  writeFileSync(file, JSON.stringify({ version: 1, characters: [walker] }));
  return file;
}

test('steering warns, once, only of a controller that was not trained to turn', async () => {
  const { runtime, warnings } = await listening();
  for (const scene of [walkWith({}), 'follow']) (await runtime.spawn(scene, SKELETON_ONLY)).steer(1);
  const runner = await runtime.spawn('run', SKELETON_ONLY);
  runner.steer(runner.heading);
  expect(warnings).toEqual([]);
  for (const heading of [1, 2]) runner.steer(heading);
  expect(warnings).toEqual([expect.stringMatching(/"runner" was not trained to turn.*"steer": true/)]);
});

test.for([
  [5, {}, []],
  [20, {}, [/up to 6 kg, and may fall with 20/]],
  [5, { legLength: 1.1 }, [/another build/]],
] as const)('the walker with %d kg and the build %o warns of %o', async ([mass, build, expected]) => {
  const { runtime, warnings } = await listening();
  const scene = walkWith({ loads: [{ bone: 'rightHand', mass }], figure: { source: 'human', ...build } });
  await runtime.spawn(scene, SKELETON_ONLY);
  expect(warnings).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test('a name that is no muscle gets the nearest that are', async () => {
  const hero = await (await openRuntime()).spawn('follow', SKELETON_ONLY);
  for (const name of ['biceps_r', 'Right Bicep', 'rightBiceps']) {
    expect(() => hero.muscle(name)).toThrow(/Did you mean "biceps_\w+_r" or "biceps_\w+_r"\?$/);
  }
  expect(() => hero.muscle('soleus')).toThrow(/"soleus_[lr]" or "soleus_[lr]"/);
  expect(() => hero.muscle('gastrocnemus_l')).toThrow('Did you mean "gastrocnemius_l"?');
  expect(() => hero.muscle('wing_r')).toThrow('`muscles` lists them all');
});
