import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fascicle, scratchFolder } from '../testing/cli.ts';
import { PARTS, withRuntime } from './program.ts';

test.each(Object.entries(PARTS))('a program for 0.1.0 runs: %s', (_, part) => withRuntime(part));

const SCENE = '--clip --range --loop --map --up --strength --threads --json';
const STEPPING = `${SCENE} --seconds --skeleton --controller --backend --quality --no-tissue --skin --character --character-map --fat --gain simulated posed auto cpu gpu low medium high`;

test.each([
  ['run', `${STEPPING} --out --save --every motion activations sto tets picture`],
  ['view', `${STEPPING} --port`],
  ['profile', `${STEPPING} --trace`],
  ['bake', `${STEPPING} --out --targets --error`],
  ['train', `${SCENE} --out --resume --from --learner --minutes --seed wasm tfjs`],
  ['mesh', '--out --tets --units --json m cm mm'],
  ['build', '--out --quality --json'],
  [
    'bench',
    '--scene --seconds --backend --quality --threads --seeds --plots --json hill multigrid collision peers body poses train',
  ],
])('%s has the options and choices of 0.1.0', (command, words) => {
  expect(fascicle([command, '--help']).stdout.match(/[\w-]+/g)).toEqual(expect.arrayContaining(words.split(' ')));
});

test('run gives the report, the files and the exit codes of 0.1.0', () => {
  const out = scratchFolder();
  const options =
    '--seconds 0.1 --strength 1.2 --range 0:40 --loop --every 6 --save motion,activations,sto,tets --json';
  const { stdout } = fascicle(['run', 'tools/released/files/tissue.json', '--out', out, ...options.split(' ')]);
  const numbers = (keys) => Object.fromEntries(keys.split(' ').map((key) => [key, expect.any(Number)]));
  const [tracking, timing] = ['jointDeg endEffectorMm torqueResidual meanActivation', 'meanMs p95Ms maxMs'].map(
    numbers,
  );
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({
    mode: 'follow',
    backend: 'cpu',
    adapter: expect.any(String),
    seconds: 0.1,
    fell: false,
    stateHash: expect.any(String),
    counts: numbers('dofs tendons muscles tets cageTets'),
    tracking,
    tissue: {
      ...numbers('invertedShare volumeError penetrationMm attachmentGapMm driftMm'),
      settings: numbers('substeps'),
    },
    faults: [],
    systems: { 'activate-muscles': timing, 'step-skeletons': timing, 'solve-tissue': timing },
    stages: { cycle: timing },
    frame: timing,
  });
  expect(report.characters[0]).toMatchObject({
    name: 'stored',
    skeleton: 'simulated',
    tracking,
    ...numbers('distance'),
  });
  const files = 'report.json motion.bvh motion-2.bvh reference.bvh activations.csv activations.sto tets'.split(' ');
  expect(readdirSync(out)).toEqual(expect.arrayContaining(files));
  expect(readdirSync(`${out}/tets`)).toEqual(expect.arrayContaining(['00006.vtk', 'rest.vtk']));
  expect(fascicle(['run', 'no-such-scene.json']).status).toBe(2);
});
