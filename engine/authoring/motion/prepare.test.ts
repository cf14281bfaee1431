import { readFileSync } from 'node:fs';
import { expect, type TestContext, test } from 'vitest';
import { clipFromBvh } from '../../../tools/testing/clips.ts';
import { dataFile } from '../../../tools/testing/needs.ts';
import { largestGap } from '../../../tools/testing/states.ts';
import { readBvh } from '../../formats/bvh.ts';
import { clipSeconds, sampleClip, samplePosture } from '../../simulation/motion/clip.ts';
import { findBone } from '../../simulation/skeleton/edits.ts';
import { floorClearance, restState, rotationAt, spinAt } from '../../simulation/skeleton/kinematics.ts';
import { mirrorBones, mirrorPosture } from '../../simulation/skeleton/mirror.ts';
import { humanFigure } from '../human/generate.ts';
import { toEulerZxy } from './euler.ts';
import { clipFromKeys, keyedClipSchema } from './keyed-clip.ts';
import { prepareMotion } from './prepare.ts';

const figure = humanFigure();
const knee = findBone(figure, 'leftLowerLeg', '');
const keyed = (keys: object) =>
  clipFromKeys(figure, keyedClipSchema.parse({ version: 1, seconds: 2, ...keys }), 'keys');
const bend = (keys: number[][]) => keyed({ travel: 3, joints: { leftLowerLeg: keys.map((key) => [...key, 0, 0]) } });
const kneeDegrees = (posture: Float64Array) => toEulerZxy(posture.subarray(rotationAt(knee)))[1];
const massClip = (context: TestContext, name: string) =>
  clipFromBvh(figure, readBvh(readFileSync(dataFile(context, `mass/motion/${name}.bvh`), 'utf8'), name), name);

test('a keyed clip passes through its keys and never beyond them', () => {
  const keys = [
    [0.1, 10],
    [0.2, 50],
    [0.3, 52],
    [0.8, 0],
  ];
  const clip = bend(keys);
  for (const [phase, degrees] of keys) expect(kneeDegrees(samplePosture(clip, 2 * phase))).toBeCloseTo(degrees, 6);
  const angles = clip.frames.map(kneeDegrees);
  expect([Math.min(...angles), Math.max(...angles)]).toEqual([expect.closeTo(0), expect.closeTo(52)]);
});

test('a loop travels on, at the speeds of its curves; a single pass stops', () => {
  const clip = bend([
    [0, 0],
    [0.5, 60],
  ]);
  const state = restState(figure);
  sampleClip(clip, 4.5, state);
  expect(state.posture[2] - clip.frames[0][2]).toBeCloseTo(6.75, 9);
  expect(state.velocity[2]).toBeCloseTo(1.5, 9);
  // Half way through a smoothstep, the speed is 1.5 times the mean.
  expect(state.velocity[spinAt(knee)]).toBeCloseTo((1.5 * Math.PI) / 3, 3);
  sampleClip({ ...clip, loop: false }, 4.5, state);
  expect(largestGap(state.posture, clip.frames[240])).toBeLessThan(1e-12);
  expect(Math.hypot(...state.velocity)).toBeLessThan(1e-9);
});

test('a clip that floats and faces aside is stood on the floor, facing +Z', () => {
  const { reference } = prepareMotion(figure, keyed({ root: [[0, 3, 0.5, 4]], joints: { hips: [[0, 0, 70, 0]] } }));
  expect(floorClearance(figure, reference.frames[7])).toBeCloseTo(0, 9);
  expect(largestGap(reference.frames[7].slice(0, 7).with(1, 0), [0, 0, 0, 0, 0, 0, 1])).toBeLessThan(1e-9);
});

test('one leg that bends alone is not evened out, unless the scene says so', () => {
  const clip = bend([
    [0, 0],
    [0.5, 60],
  ]);
  expect(prepareMotion(figure, clip).symmetric).toBe(false);
  const { target, reference } = prepareMotion(figure, clip, { symmetric: true });
  expect([target, reference].map((each) => Math.round(kneeDegrees(samplePosture(each, 1))))).toEqual([30, 60]);
});

test('a captured stride becomes a closed, symmetric loop', (context) => {
  const { target, symmetric } = prepareMotion(figure, massClip(context, 'walk'));
  const [first, last] = [target.frames[0], target.frames[131]];
  expect([target.loop, symmetric]).toEqual([true, true]);
  expect(largestGap(first.with(2, 0), last.with(2, 0))).toBeLessThan(1e-9);
  expect(last[2] - first[2]).toBeCloseTo(1.33, 1);
  const later = mirrorPosture(samplePosture(target, 0.2 + clipSeconds(target) / 2), mirrorBones(figure) as number[]);
  const below = ['hips', 'chest', 'leftUpperLeg', 'leftLowerLeg', 'leftFoot'].map((role) => findBone(figure, role, ''));
  const legs = (posture: Float64Array) =>
    below.flatMap((bone) => [posture[0], posture[1], ...posture.subarray(rotationAt(bone), rotationAt(bone + 1))]);
  expect(largestGap(legs(later), legs(samplePosture(target, 0.2)))).toBeLessThan(2e-3);
});

test.for(['kick', 'balance', 'cart', 'backflip', 'pirouette'])('%s is not taken for a gait', (name, context) => {
  expect(prepareMotion(figure, massClip(context, name)).symmetric).toBe(false);
});
