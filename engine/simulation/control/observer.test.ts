import { expect, test } from 'vitest';
import { quatd, vec3d } from 'wgpu-matrix';
import { largestGap, randomState } from '../../../tools/testing/states.ts';
import { humanFigure } from '../../authoring/human/generate.ts';
import { type MotionState, rotationAt, spinAt } from '../skeleton/kinematics.ts';
import { mirrorBones, mirrorPosture } from '../skeleton/mirror.ts';
import { Observer } from './observer.ts';

const figure = humanFigure();
const [state, goal] = [randomState(figure, 1), randomState(figure, 2)];
const observer = new Observer(figure, true);

test('neither place nor heading shows', () => {
  const turn = quatd.fromAxisAngle([0, 1, 0], 2);
  const moved = ({ posture, velocity }: MotionState) => {
    const other = { posture: posture.slice(), velocity: velocity.slice() };
    other.posture.set(vec3d.add(vec3d.transformQuat(posture, turn), [30, 0, -7]));
    other.posture.set(quatd.multiply(turn, posture.subarray(rotationAt(0))), rotationAt(0));
    other.velocity.set(vec3d.transformQuat(velocity, turn));
    return other;
  };
  const here = observer.observe(state, goal, 0.2).slice();
  expect(largestGap(observer.observe(moved(state), moved(goal), 0.2), here)).toBeLessThan(1e-6);
});

test('a mirrored state half a cycle on looks the same, and gets mirrored offsets', () => {
  const twins = mirrorBones(figure) as number[];
  const mirrorVelocity = (velocity: Float64Array) => {
    const spins = twins.flatMap((twin) => [1, -1, -1].map((sign, k) => sign * velocity[spinAt(twin) + k]));
    return Float64Array.of(-velocity[0], velocity[1], velocity[2], ...spins);
  };
  const mirrored = ({ posture, velocity }: MotionState) => ({
    posture: mirrorPosture(posture, twins),
    velocity: mirrorVelocity(velocity),
  });
  const action = Float32Array.from({ length: observer.actions }, (_, i) => Math.cos(i));
  const [offsets, laterOffsets] = [state.velocity.slice(), state.velocity.slice()];
  const first = observer.observe(state, goal, 0.2).slice();
  observer.aim(action, offsets);
  const later = observer.observe(mirrored(state), mirrored(goal), 0.7);
  observer.aim(action, laterOffsets);
  expect(largestGap(later, first)).toBeLessThan(1e-6);
  expect(largestGap(laterOffsets, mirrorVelocity(offsets))).toBeLessThan(1e-12);
});
