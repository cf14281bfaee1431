import { expect, test } from 'vitest';
import { quatd, vec3n } from 'wgpu-matrix';
import { footing, jointDegrees, shippedClip } from '../../../tools/testing/clips.ts';
import { smoothstep } from '../../core/math.ts';
import type { Clip } from '../../simulation/motion/clip.ts';
import { centreOfMass, floorClearance, poseFigure, rotationAt } from '../../simulation/skeleton/kinematics.ts';
import { findLeg } from '../../simulation/skeleton/leg.ts';
import { humanFigure } from '../human/generate.ts';
import { angleAbout, inFrame } from '../rig/directions.ts';
import { balanceClip } from './balance-clip.ts';
import { footOf, pitchOf } from './foot-contacts.ts';
import { prepareMotion } from './prepare.ts';

const figure = humanFigure();
const leg = findLeg(figure, 'left', '');
const squat = shippedClip(figure, 'squat');

/** The standing pose, held for two seconds, with the whole body tipped forward on to its toes. */
function tipped(radians: number, loop: boolean): Clip {
  const frame = squat.frames[0].slice();
  const root = frame.subarray(rotationAt(0), rotationAt(1));
  quatd.multiply(quatd.fromAxisAngle([1, 0, 0], radians), root, root);
  frame[1] -= floorClearance(figure, frame);
  return { ...squat, loop, frameTime: 1 / 60, frames: Array.from({ length: 121 }, () => frame) };
}

test.for([true, false])('a body that would topple is set over flat feet (loop: %s)', (loop) => {
  const clip = tipped(0.15, loop);
  const [before, after] = [clip, balanceClip(figure, clip)].map(({ frames }) => {
    const poses = poseFigure(figure, frames[60]);
    const { ankle, rotation } = footOf(figure, leg, poses);
    const ahead = centreOfMass(figure, poses, new Float64Array(3))[2] - ankle[2];
    return { ahead, pitch: Math.abs(inFrame([0, 1, 0], rotation)[2]) };
  });
  expect(before.ahead).toBeGreaterThan(0.15);
  expect(after.ahead).toBeGreaterThan(0.02);
  expect(after.ahead).toBeLessThan(0.08);
  expect(after.pitch).toBeLessThan(0.002);
});

test('a squat keeps its feet where they are, and bends less at the hips and more in the back', () => {
  const balanced = balanceClip(figure, squat);
  const { down, depth, slide } = footing(figure, balanced);
  expect([down, depth < 1e-3, slide < 1e-3]).toEqual([1, true, true]);
  const deepest = (clip: Clip, role: string) => Math.max(...jointDegrees(figure, clip, role).map(Math.abs));
  expect(deepest(balanced, 'leftUpperLeg')).toBeLessThan(deepest(squat, 'leftUpperLeg') - 10);
  expect(deepest(balanced, 'spine')).toBeGreaterThan(deepest(squat, 'spine') + 10);
});

test('only the target of a recording is balanced: tracking is scored against the clip as it was', () => {
  const clip = tipped(0.15, true);
  const { reference, target } = prepareMotion(figure, { ...clip, grounded: true });
  expect([...reference.frames[60]]).toEqual([...clip.frames[60]].map((value) => expect.closeTo(value, 9)));
  expect(target.frames[60][2]).toBeLessThan(reference.frames[60][2] - 0.05);
  expect(prepareMotion(figure, clip).target.frames[60][2]).toBeCloseTo(reference.frames[60][2], 9);
});

test('an eased pivot turns the foot less, with its heel up, and the hips by what the leg can add', () => {
  const clip = tipped(0, false);
  const frames = clip.frames.map((given, i) => {
    const frame = given.slice();
    const root = frame.subarray(rotationAt(0), rotationAt(1));
    quatd.multiply(quatd.fromAxisAngle([0, 1, 0], 2 * smoothstep(50, 70, i)), root, root);
    return frame;
  });
  const eased = balanceClip(figure, { ...clip, frames }, true).frames.map((frame) => poseFigure(figure, frame));
  const turnOf = (bone: number) => {
    const left = (i: number) => vec3n.transformQuat([1, 0, 0], [...eased[i].subarray(7 * bone + 3, 7 * bone + 7)]);
    return angleAbout([0, 1, 0], left(0), left(120));
  };
  expect(turnOf(leg.foot)).toBeCloseTo(0.6 * 2, 1);
  expect(turnOf(0) - turnOf(leg.foot)).toSatisfy((twist: number) => twist > 0.4 && twist < 0.52);
  expect(pitchOf(footOf(figure, leg, eased[60]).rotation)).toBeGreaterThan(0.1);
});
