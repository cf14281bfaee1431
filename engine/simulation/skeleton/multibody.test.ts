import { expect, test } from 'vitest';
import { pendulum, ROD, ROD_INERTIA } from '../../../tools/testing/pendulum.ts';
import { advance, largestGap, randomState } from '../../../tools/testing/states.ts';
import { humanFigure } from '../../authoring/human/generate.ts';
import { posePoint } from '../../core/geometry/poses.ts';
import { SKELETON_STEP } from '../../core/time.ts';
import { depthFirst, listDofs } from './dofs.ts';
import { applyLoads } from './edits.ts';
import { centreOfMass, centreOfMassVelocity, floorClearance, poseFigure, restState, spinAt } from './kinematics.ts';
import { MassMatrix } from './mass-matrix.ts';
import { compileMultibody, Multibody } from './multibody.ts';

const figure = humanFigure();
const model = await compileMultibody(figure);
const { mujoco, compiled } = model;
const noTorque = new Float64Array(listDofs(figure).length);

function started(seed: number): Multibody {
  const skeleton = new Multibody(model);
  skeleton.reset(randomState(figure, seed));
  return skeleton;
}

function mujocoAt(multibody: Multibody) {
  const data = new mujoco.MjData(compiled);
  data.qpos.set(multibody.dynamics.qpos);
  mujoco.mj_forward(compiled, data);
  return data;
}

test('our kinematics put every box where MuJoCo does', () => {
  const skeleton = started(1);
  const centres = depthFirst(figure).flatMap((bone) =>
    posePoint(skeleton.poses, bone, figure.bones[bone].box.centre, [0, 0, 0]),
  );
  expect(largestGap(centres, mujocoAt(skeleton).xipos.slice(3))).toBeLessThan(1e-12);
  expect(largestGap(skeleton.state.posture, randomState(figure, 1).posture)).toBeLessThan(1e-12);
});

test('velocities mean to MuJoCo what they mean to us', () => {
  const skeleton = started(2);
  const before = skeleton.state.posture.slice();
  skeleton.step(noTorque);
  const expected = advance({ posture: before, velocity: skeleton.state.velocity }, SKELETON_STEP);
  expect(largestGap(skeleton.state.posture, expected)).toBeLessThan(1e-12);
});

test('the velocity of the centre of mass is the slope of its path', () => {
  const state = randomState(figure, 3);
  const [before, after] = [-1e-5, 1e-5].map((seconds) =>
    centreOfMass(figure, poseFigure(figure, advance(state, seconds)), new Float64Array(3)),
  );
  const velocity = new Float64Array(3);
  centreOfMassVelocity(figure, poseFigure(figure, state.posture), state.velocity, velocity);
  expect(
    largestGap(
      velocity,
      after.map((x, k) => (x - before[k]) / 2e-5),
    ),
  ).toBeLessThan(1e-8);
});

test('the solver inverts the mass matrix with a diagonal added', () => {
  const skeleton = started(4);
  const diagonal = Float64Array.from({ length: compiled.nv }, (_, i) => (i % 3) / 10);
  const force = diagonal.map((_, i) => Math.sin(i));
  const x = force.slice();
  MassMatrix.of(compiled).solve(skeleton.dynamics.M, diagonal, x);
  const product = new mujoco.DoubleBuffer(compiled.nv);
  mujoco.mj_mulM(compiled, mujocoAt(skeleton), product, [...x]);
  const back = x.map((value, i) => product.GetView()[i] + diagonal[i] * value);
  expect(largestGap(back, force)).toBeLessThan(1e-10);
});

test('a level rod starts to fall as its mass and length say, and a load adds to both', async () => {
  for (const times of [1, 3]) {
    const loads = times > 1 ? [{ bone: 'rod', mass: (times - 1) * ROD.mass }] : [];
    const rod = applyLoads(pendulum('z'), loads, 'loads');
    const skeleton = new Multibody(await compileMultibody(rod));
    skeleton.reset(restState(rod));
    skeleton.step(new Float64Array(1));
    const inertia = times * (ROD_INERTIA - 0.01) + 0.01 + 0.4 * SKELETON_STEP;
    const torque = (-times * ROD.mass * 9.81 * ROD.length) / 2;
    expect(skeleton.state.velocity[spinAt(1) + 2]).toBeCloseTo((SKELETON_STEP * torque) / inertia, 9);
  }
});

test('a limp body comes to lie on the floor', () => {
  const skeleton = new Multibody(model);
  const state = restState(figure);
  expect(floorClearance(figure, state.posture)).toBeCloseTo(0, 3);
  skeleton.reset(state);
  for (let step = 0; step < 360; step++) expect(skeleton.step(noTorque)).toBe(true);
  const height = centreOfMass(figure, skeleton.poses, new Float64Array(3))[1];
  expect(height).toBeGreaterThan(0.03);
  expect(height).toBeLessThan(0.35);
});

test.for([Number.NaN, 1e9])('a torque of %d is reported, and leaves the last good state', (torque) => {
  const skeleton = started(5);
  const before = skeleton.state.posture.slice();
  expect(skeleton.step(noTorque.map(() => torque))).toBe(false);
  expect(skeleton.state.posture).toEqual(before);
  skeleton.reset(randomState(figure, 5));
  expect(skeleton.step(noTorque)).toBe(true);
});

test("a skeleton outlives the growth of MuJoCo's memory", () => {
  const [skeleton, twin] = [started(6), started(6)];
  twin.step(noTorque);
  const { qpos } = skeleton.dynamics;
  const others: Multibody[] = [];
  while (qpos.length > 0) others.push(new Multibody(model));
  skeleton.step(noTorque);
  expect(skeleton.state).toEqual(twin.state);
  for (const other of others) other.dispose();
});
