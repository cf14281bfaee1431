import { expect, test } from 'vitest';
import { jointDegrees } from '../../../tools/testing/clips.ts';
import { humanFigure } from '../human/generate.ts';
import { bounce, sway } from './balance.ts';
import { clipFromKeys, keyedClipSchema } from './keyed-clip.ts';

const human = humanFigure();
const play = (keys: object, figure = human) =>
  clipFromKeys(figure, keyedClipSchema.parse({ version: 1, seconds: 1, joints: {}, ...keys }), 'clip.json');
const foot = (...loads: number[]) => ({ at: [0.1, 0], load: loads.map((load, i) => [i / loads.length, load]) });
const wave = Array.from({ length: 120 }, (_, i) => Math.sin((2 * Math.PI * i) / 120));
const omega = 2 * Math.PI;

test('a load that swings about the weight bounces the body against it', () => {
  const heights = bounce(
    wave.map((x) => 2 + x),
    1 / 120,
  );
  for (const [i, x] of wave.entries()) expect(heights[i]).toBeCloseTo((-0.5 * 9.81 * x) / omega ** 2, 4);
});

test('the body sways as an inverted pendulum over a moving centre of pressure', () => {
  const path = sway(
    wave.map(() => 0.9),
    wave.map((x) => 0.1 * x),
    wave.map(() => 0),
    1 / 120,
  );
  for (const [i, x] of wave.entries()) expect(path[i]).toBeCloseTo((0.1 * x) / (1 + (0.9 * omega ** 2) / 9.81), 4);
});

test('the right side mirrors the left, later, unless it is written', () => {
  const bend = [0, 0.5].map((phase) => [phase, 100 * phase, 0, 0]);
  const joints = { leftLowerLeg: bend, leftFoot: bend, rightFoot: [[0, 7, 0, 0]] };
  const clip = play({ mirror: 0.25, joints });
  expect(jointDegrees(human, clip, 'rightLowerLeg')[90]).toBeCloseTo(50, 6);
  expect(jointDegrees(human, clip, 'rightFoot')[90]).toBeCloseTo(7, 6);
});

test('lengths follow the legs', () => {
  const travel = (height: number) => {
    const { frames } = play({ travel: 1, legLength: 0.8 }, humanFigure({ height }));
    return frames[120][2] - frames[0][2];
  };
  expect(travel(2.1) / travel(1.4)).toBeCloseTo(1.5, 6);
});

test.for([
  [{ mirror: 0, feet: { left: foot(1, 0, 1, 0, 0, 0) } }, /feet\.left.*lands 2 times/],
  [{ mirror: 0, feet: { left: foot(0) } }, /lands 0 times/],
  [{ mirror: 0, travel: 1, feet: { left: foot(1) } }, /lands 0 times/],
  [{ mirror: 0.5, travel: 6, feet: { left: foot(0, 1, 1, 0, 0) } }, /cannot reach/],
  [{ feet: { left: foot(1) } }, /no right foot/],
  [{ seconds: 100, mirror: 0, feet: { left: foot(1) } }, /too long/],
] as const)('feet that cannot be solved are refused: %#', ([keys, message]) => {
  expect(() => play(keys)).toThrow(message);
});

test('a figure with no legs is refused', () => {
  const arm = humanFigure({ region: 'rightArm' });
  expect(() => play({ feet: { left: foot(1), right: foot(1) } }, arm)).toThrow(/no bone "leftUpperLeg"/);
});
