import { BVHLoader } from 'three/addons/loaders/BVHLoader.js';
import { expect, test } from 'vitest';
import { clipFromBvh } from '../../../tools/testing/clips.ts';
import { largestGap, randomState } from '../../../tools/testing/states.ts';
import { readBvh, writeBvh } from '../../formats/bvh.ts';
import { rotationAt } from '../../simulation/skeleton/kinematics.ts';
import { humanFigure } from '../human/generate.ts';
import { bvhFromPostures } from './bvh-clip.ts';
import { fromEuler, toEulerZxy } from './euler.ts';
import { limitJoints } from './limits.ts';

const figure = humanFigure();
const postures = [1, 2].map((seed) => randomState(figure, seed).posture);
for (const posture of postures) limitJoints(figure, posture);
const ours = bvhFromPostures(figure, postures, 1 / 30);

test('three.js finds in our file the rotations that we wrote', () => {
  const { tracks } = new BVHLoader().parse(writeBvh(ours)).clip;
  for (const [bone, { role, name }] of figure.bones.entries()) {
    const track = tracks.find((candidate) => candidate.name === `${role ?? name}.quaternion`);
    const rotation = postures[1].subarray(rotationAt(bone), rotationAt(bone + 1));
    expect(largestGap(track?.values.subarray(4) ?? [], rotation)).toBeLessThan(1e-5);
  }
});

test('our file reads back, in any pose that the joints allow', () => {
  const { frames } = clipFromBvh(figure, readBvh(writeBvh(ours), 'a.bvh'), 'a.bvh');
  // A foot's toes go together.
  const withRoles = (posture: Float64Array) => posture.filter((_, i) => i < 3 || figure.bones[(i - 3) >> 2].role);
  expect(largestGap(withRoles(frames[1]), withRoles(postures[1]))).toBeLessThan(0.01);
});

test('Euler angles survive gimbal lock', () => {
  for (const x of [90, -90]) {
    const rotation = fromEuler('ZXY', [20, x, 30]);
    expect(largestGap(fromEuler('ZXY', toEulerZxy(rotation)), rotation)).toBeLessThan(1e-7);
  }
});
