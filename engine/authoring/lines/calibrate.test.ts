import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { CALIBRATIONS } from '../../../assets/lines/calibrations.ts';
import { openRuntime, SKELETON_ONLY, stepFor } from '../../../tools/testing/runtime.ts';
import { largestGap } from '../../../tools/testing/states.ts';
import { humanFigure } from '../human/generate.ts';
import { calibratedHuman } from './calibrate.ts';

test.for([{}, { height: 1.4, legLength: 0.85 }, { height: 2.2 }])(
  'the lines of %o keep their names, order and symmetry',
  (options) => {
    const { lines } = calibratedHuman(options);
    expect(lines.map(({ name }) => name)).toEqual(humanFigure(options).lines.map(({ name }) => name));
    for (const muscle of Object.keys(CALIBRATIONS))
      expect(lines.some(({ name }) => name.startsWith(muscle))).toBe(true);
    const points = (side) =>
      lines.filter(({ name }) => name.endsWith(side)).flatMap(({ path }) => path.map(({ point }) => point));
    expect(
      largestGap(
        points('_l').flat(),
        points('_r').flatMap(([x, y, z]) => [-x, y, z]),
      ),
    ).toBeLessThan(1e-12);
  },
);

test('a controller, or a snapshot, from before the calibration brings back the lines that it was made with', async () => {
  const stored = (name) => resolve('tools/released/files', name);
  const runtime = await openRuntime();
  const follower = await runtime.spawn(stored('posed.json'));
  const today = await runtime.snapshot();

  runtime.restore(readFileSync(stored('posed.snapshot')));
  stepFor(runtime, 12);
  const [{ activations }] = JSON.parse(readFileSync(stored('posed.readings'), 'utf8')).restored[1].characters;
  expect(
    largestGap(
      follower.muscles.map(({ activation }) => activation),
      activations,
    ),
  ).toBeLessThan(1e-3);
  expect(follower.figure.lines).toEqual(humanFigure({ height: 1.6 }).lines);
  runtime.restore(today);
  expect(follower.figure.lines).toEqual(calibratedHuman({ height: 1.6 }).lines);
  expect(
    (await runtime.spawn('walk', { ...SKELETON_ONLY, controller: stored('walk.safetensors') })).figure.lines,
  ).toEqual(humanFigure().lines);
});
