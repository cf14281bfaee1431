import { expect, test } from 'vitest';
import { clipFromBvh, footing, shippedClip } from '../../../tools/testing/clips.ts';
import { alongBones, type BvhStyle, bvhInStyle, turn } from '../../../tools/testing/rigs.ts';
import { posePoint } from '../../core/geometry/poses.ts';
import { type Bvh, readBvh, writeBvh } from '../../formats/bvh.ts';
import { findBone } from '../../simulation/skeleton/edits.ts';
import { type Posture, poseFigure, restPosture } from '../../simulation/skeleton/kinematics.ts';
import { humanFigure } from '../human/generate.ts';
import { animationFromBvh } from './bvh-source.ts';
import { headAlongZ } from './prepare.ts';
import { type RecordedOptions, recordedClip } from './recorded-clip.ts';

const figure = humanFigure();
const FRAME_TIME = 1 / 60;
const postures = (name: string) => shippedClip(figure, name).frames.filter((_, frame) => frame % 2 === 0);
const walk = postures('walk');
const speedOf = (frames: readonly Posture[]) =>
  (frames[frames.length - 1][2] - frames[0][2]) / ((frames.length - 1) * FRAME_TIME);
const write = (style: BvhStyle, frames = walk) => bvhInStyle(figure, frames, FRAME_TIME, { units: 100, ...style });
const read = (bvh: Bvh, options?: RecordedOptions, onto = figure) =>
  recordedClip(onto, animationFromBvh(readBvh(writeBvh(bvh), 'a.bvh')), [0, bvh.frames.length - 1], 'a.bvh', options);

const retarget = (bvh: Bvh) => headAlongZ(clipFromBvh(figure, bvh, 'a.bvh')).frames;

/** The largest distance between a box's centre in one motion and in the other, each from its root's start, metres. */
function largestMiss(ours: readonly Posture[], theirs: readonly Posture[]): number {
  expect(ours.length).toBe(theirs.length);
  const centres = (frames: readonly Posture[], frame: number) => {
    const poses = poseFigure(figure, frames[frame]);
    return figure.bones.map(({ box }, bone) =>
      posePoint(poses, bone, box.centre, [0, 0, 0]).map((x, k) => x - frames[0][k]),
    );
  };
  const misses = ours.flatMap((_, frame) => {
    const wanted = centres(theirs, frame);
    return centres(ours, frame).map((centre, bone) => Math.hypot(...centre.map((x, k) => x - wanted[bone][k])));
  });
  return Math.max(...misses);
}

const Z_UP = turn('x', 90);
const armsDown = (role: string) => turn('z', /Arm|Hand/.test(role) ? (role.startsWith('left') ? 90 : -90) : 0);

test.for<[string, BvhStyle]>([
  ['in centimetres', {}],
  ['in a unit of its own', { units: 17.7 }],
  ['facing aside', { world: turn('y', 130) }],
  ['with Z up', { world: Z_UP, axes: () => Z_UP.clone().invert() }],
  ['with Z up in its motion only', { world: Z_UP }],
  ['with mixed rotation orders', { orders: ['XYZ', 'ZYX', 'YXZ', 'XZY', 'YZX'] }],
  ['with six channels that replace the offsets', { positions: 'replace' }],
  ['with six channels that add to the offsets', { positions: 'add' }],
  ['with its arms down in the zero pose', { axes: armsDown }],
])('a walk %s comes back within 5 mm', ([, style]) => {
  expect(largestMiss(retarget(write(style)), walk)).toBeLessThan(0.005);
});

test.for<[string, BvhStyle]>([
  ['no body pose, as its zero pose or in any frame', { axes: alongBones }],
  ['no neck, collar bones or toes', { without: /neck|Shoulder|Toes/ }],
])('with %s, it comes back within 4 cm', ([, style]) => {
  expect(largestMiss(retarget(write(style)), walk)).toBeLessThan(0.04);
});

test('a rig with no rest pose has its feet point where its toes are', () => {
  const squat = postures('squat');
  const [foot, toes] = ['leftFoot', 'leftToes'].map((role) => findBone(figure, role, ''));
  const heading = ([first]: readonly Posture[], ends: readonly (readonly number[])[]) => {
    const [from, to] = ends.map((point) => posePoint(poseFigure(figure, first), foot, point, [0, 0, 0]));
    return Math.atan2(to[0] - from[0], to[2] - from[2]);
  };
  const recorded = heading(squat, [figure.bones[foot].joint.centre, figure.bones[toes].joint.centre]);
  const lengthwise = [0, 1].map((z) => [0, 0, z]);
  expect(recorded).toBeGreaterThan(0.2);
  expect(heading(retarget(write({ axes: alongBones }, squat)), lengthwise)).toBeCloseTo(recorded, 1);
});

test('grounding loops a clean walk, and moves it by no more than lifts its swinging feet clear', () => {
  const clip = read(write({}));
  expect(largestMiss(clip.frames, walk)).toBeLessThan(0.03);
  expect([clip.loop, clip.placed]).toEqual([true, true]);
});

test('a T-pose in frame 0 is left out', () => {
  expect(largestMiss(retarget(write({ axes: alongBones }, [restPosture(figure), ...walk])), walk)).toBeLessThan(0.005);
});

test('a walk on the spot is given the travel that its feet show', () => {
  const clip = read(
    write(
      {},
      walk.map((frame, i) => frame.with(2, frame[2] - speedOf(walk) * i * FRAME_TIME)),
    ),
  );
  expect(speedOf(clip.frames)).toBeCloseTo(speedOf(walk), 1);
  expect(footing(figure, clip).slide).toBeLessThan(0.01);
});

test('a floating walk that skates up a slope is planted, on a figure of other proportions', () => {
  const skating = walk.map((frame, i) => frame.with(1, frame[1] + 0.3 + 0.0004 * i).with(2, 1.1 * frame[2]));
  const tall = humanFigure({ height: 2, legLength: 1.1 });
  const { down, depth, slide } = footing(tall, read(write({}, skating), { loop: false }, tall));
  expect(down).toBeGreaterThan(0.95);
  expect(depth).toBeLessThan(1e-3);
  expect(slide).toBeLessThan(0.01);
});

test('an arm alone follows the arm of a whole body, whichever way that faces', () => {
  const arm = humanFigure({ region: 'rightArm' });
  const [ahead, aside] = [0, 130].map((degrees) => read(write({ world: turn('y', degrees) }), {}, arm));
  expect([...aside.frames[20]]).toEqual([...ahead.frames[20]].map((value) => expect.closeTo(value, 4)));
  expect(ahead.frames[20]).not.toEqual(ahead.frames[50]);
});

test('a swimmer stays lying, and one whose rig does not show which way is up asks', () => {
  const swim = postures('swim');
  const water = { ...figure, submerged: true };
  const lying = write({}, swim);
  expect(largestMiss(read(lying, {}, water).frames, swim)).toBeLessThan(0.02);
  const unclear = write({ axes: alongBones, world: turn('y', 90) }, swim);
  expect(() => read(unclear, {}, water)).toThrow(/which way is up.*--up/);
  expect(read(unclear, { up: 'y' }, water).frames[0][1]).toBeCloseTo(swim[0][1], 1);
});

test('a mirrored rig is refused, not played backwards', () => {
  const bvh = write({});
  const swapped = bvh.joints.map((joint) => ({
    ...joint,
    name: joint.name.replace(/left|right/, (side) => (side === 'left' ? 'right' : 'left')),
  }));
  expect(() => read({ ...bvh, joints: swapped })).toThrow('it is mirrored');
});
