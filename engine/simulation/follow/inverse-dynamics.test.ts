import { expect, onTestFinished, test } from 'vitest';
import { pendulum, ROD } from '../../../tools/testing/pendulum.ts';
import { advance, largestGap, randomState } from '../../../tools/testing/states.ts';
import { humanFigure } from '../../authoring/human/generate.ts';
import { listDofs } from '../skeleton/dofs.ts';
import type { Figure } from '../skeleton/figure.ts';
import { centreOfMass, type Posture, poseFigure, restPosture, rotationAt } from '../skeleton/kinematics.ts';
import { compileMultibody, Multibody } from '../skeleton/multibody.ts';
import { GroundForces } from './ground-forces.ts';
import { InverseDynamics } from './inverse-dynamics.ts';

const human = humanFigure();
const WEIGHT = 9.81 * human.bones.reduce((sum, { mass }) => sum + mass, 0);

function solve(figure: Figure, postureAt: (time: number) => Posture, ground?: GroundForces, floor?: number) {
  const seconds = 1e-3;
  const [before, middle, after] = [-seconds, 0, seconds].map((time) => poseFigure(figure, postureAt(time)));
  const stencil = { before, middle, after, seconds };
  const dofs = listDofs(figure);
  const dynamics = new InverseDynamics(figure, dofs);
  dynamics.begin(middle, stencil, new Float64Array(figure.bones.length));
  ground?.clear();
  ground?.findTouching(middle, stencil);
  ground?.push(dynamics, centreOfMass(figure, middle, new Float64Array(3)), floor);
  const lacking = dynamics.total(new Float64Array(6));
  const torques = new Float64Array(dofs.length);
  dynamics.finish(middle, torques);
  return { torques, lacking };
}

test('a level rod that is swung up needs I α + m g l / 2', () => {
  const figure = pendulum('z');
  const swung = (time: number) => restPosture(figure).with(rotationAt(1) + 2, Math.sin((7 * time ** 2) / 4));
  const inertia = ROD.mass * (ROD.length ** 2 / 3 + ROD.width ** 2 / 12);
  expect(solve(figure, swung).torques[0]).toBeCloseTo(7 * inertia + (ROD.mass * 9.81 * ROD.length) / 2, 4);
});

test("at steady joint speeds, a tumbling human needs MuJoCo's bias torques", async () => {
  const skeleton = new Multibody(await compileMultibody(human));
  onTestFinished(() => skeleton.dispose());
  const { posture, velocity } = randomState(human, 1);
  const state = { posture, velocity: velocity.map((speed) => 3 * speed) };
  skeleton.reset(state);
  const { torques } = solve(human, (time) => advance(state, time));
  expect(Math.max(...torques)).toBeGreaterThan(20);
  expect(largestGap(torques, skeleton.dynamics.qfrc_bias.subarray(6))).toBeLessThan(0.003);
});

const upwardOn = ({ forces }: GroundForces, role: string) =>
  forces[3 * human.bones.findIndex((bone) => bone.role === role) + 1] / WEIGHT;
const raised = (height: (time: number) => number) => (time: number) =>
  restPosture(human).map((value, i) => (i === 1 ? value + height(time) : value));

test('the floor carries a standing body on both feet alike, and more as it springs up', () => {
  const ground = new GroundForces(human);
  const { lacking } = solve(
    human,
    raised(() => 0),
    ground,
    0,
  );
  expect([upwardOn(ground, 'leftFoot'), upwardOn(ground, 'rightFoot')]).toEqual([
    expect.closeTo(0.5),
    expect.closeTo(0.5),
  ]);
  expect(Math.hypot(...lacking.subarray(3)) / WEIGHT).toBeLessThan(0.002);
  solve(
    human,
    raised((time) => (9.81 * time ** 2) / 2),
    ground,
    0,
  );
  expect(upwardOn(ground, 'leftFoot')).toBeCloseTo(1);
});

test('a lifted foot carries nothing', () => {
  const ground = new GroundForces(human);
  const knee = rotationAt(human.bones.findIndex(({ role }) => role === 'leftLowerLeg'));
  solve(
    human,
    () =>
      restPosture(human)
        .with(knee, Math.SQRT1_2)
        .with(knee + 3, Math.SQRT1_2),
    ground,
    0,
  );
  expect([upwardOn(ground, 'leftFoot'), upwardOn(ground, 'rightFoot')]).toEqual([0, expect.closeTo(1)]);
});

test('a falling body needs no torque, and one that hovers over a known floor gets nothing from it', () => {
  const ground = new GroundForces(human);
  const { torques } = solve(
    human,
    raised((time) => (-9.81 * time ** 2) / 2),
    ground,
  );
  expect(Math.hypot(...torques)).toBeLessThan(1e-3);
  expect(
    solve(
      human,
      raised(() => 0.3),
      ground,
      0,
    ).lacking[1],
  ).toBeCloseTo(WEIGHT);
});
