import { expect, test } from 'vitest';
import { pendulum, ROD, ROD_INERTIA } from '../../../tools/testing/pendulum.ts';
import { randomState } from '../../../tools/testing/states.ts';
import { humanFigure } from '../../authoring/human/generate.ts';
import { SKELETON_STEP as h } from '../../core/time.ts';
import { Lines } from '../lines/lines.ts';
import { restGoal } from '../motion/course.ts';
import { jointAngles } from '../skeleton/dofs.ts';
import { scaleStrength } from '../skeleton/edits.ts';
import type { Figure } from '../skeleton/figure.ts';
import { poseFigure, restState, rotationAt, spinAt } from '../skeleton/kinematics.ts';
import { compileSkeleton, Skeleton } from '../skeleton/skeleton.ts';
import { ActivationSolver } from './activation-solver.ts';
import { ACTIVATION_LAG, compileDrive, Drive } from './drive.ts';
import { DAMPING_TIME, dofGains, EFFORT } from './gains.ts';
import { StablePd } from './stable-pd.ts';

test('Stable PD gives the closed-form torque for one hinge', async () => {
  const figure = pendulum('y');
  const skeleton = new Skeleton(await compileSkeleton(figure));
  const [state, target] = [restState(figure), restState(figure)];
  const [speed, aim, aimSpeed, offset] = [2, 0.4, -1, 0.1];
  state.velocity[spinAt(1) + 1] = speed;
  target.velocity[spinAt(1) + 1] = aimSpeed;
  target.posture.set([0, Math.sin(aim / 2), 0, Math.cos(aim / 2)], rotationAt(1));
  skeleton.reset(state);
  const torques = new Float64Array(1);
  new StablePd(skeleton, false).desire(
    target,
    state.velocity.map((spin) => (spin ? offset : 0)),
    torques,
  );

  const kp = dofGains(figure)[0].stiffness;
  const kd = DAMPING_TIME * kp;
  const explicit = kp * (aim + offset - h * speed) + kd * (aimSpeed - speed);
  expect(torques[0]).toBeCloseTo(explicit - (h * kd * (explicit - 0.4 * speed)) / (ROD_INERTIA + h * kd), 10);
});

async function holdLevel(figure: Figure): Promise<{ drive: Drive; angle: number }> {
  const drive = new Drive(await compileDrive(figure), new ActivationSolver(figure));
  const level = restGoal(figure);
  drive.reset(level);
  for (let step = 0; step < 240; step++) {
    drive.activate(level);
    drive.move();
  }
  return { drive, angle: jointAngles(drive.lines.routes.dofs, drive.skeleton.state.posture, new Float64Array(1))[0] };
}

test('a rod is held level by just the muscle force that its weight asks for', async () => {
  const { drive, angle } = await holdLevel(pendulum('z'));
  expect(angle).toBeCloseTo(0, 3);
  expect(drive.activations[0] * drive.lines.activeForces[0]).toBeCloseTo((ROD.mass * 9.81 * ROD.length) / 2 / 0.04, 0);
  expect(drive.activations[1]).toBe(0);
});

test('with no strength it hangs, whatever torque is desired', async () => {
  const { drive, angle } = await holdLevel(scaleStrength(pendulum('z'), 0));
  expect(drive.desiredTorques[0]).toBeGreaterThan(10);
  expect(angle).toBeLessThan(-1.3);
  expect(drive.totals.residual).toBe(drive.totals.desired);
});

test("the solved activations meet the bounded problem's optimality conditions", () => {
  const figure = humanFigure();
  const lines = new Lines(figure);
  lines.update(poseFigure(figure, randomState(figure, 1, 0.2).posture));
  const scales = dofGains(figure).map(({ torqueScale }) => torqueScale);
  const desiredTorques = Float64Array.from(scales, (scale, dof) => 3 * scale * Math.sin(dof));
  const activations = new Float64Array(figure.lines.length);
  const solver = new ActivationSolver(figure);
  for (let step = 0; step < 200; step++) solver.recruit({ lines, desiredTorques, activations });

  const cost = (a: Float64Array) =>
    lines.torques(a, desiredTorques.slice()).reduce((sum, t, j) => sum + (t - desiredTorques[j]) ** 2 / scales[j], 0) +
    EFFORT * a.reduce((sum, value) => sum + value * value, 0);
  expect([Math.min(...activations), Math.max(...activations)]).toEqual([0, 1]);
  for (const [line, a] of activations.entries()) {
    const slope = (cost(activations.with(line, a + 1e-4)) - cost(activations.with(line, a - 1e-4))) / 2e-4;
    if (a > 0) expect(slope).toBeLessThan(1e-3);
    if (a < 1) expect(slope).toBeGreaterThan(-1e-3);
  }
});

test('activation rises in 10 ms and falls in 40 ms, and else is what was chosen', async () => {
  const figure = pendulum('z');
  let chosen = 1;
  const recruit = ({ activations }: Drive) => activations.fill(chosen);
  const drive = new Drive(await compileDrive(figure), { learnt: false, lag: ACTIVATION_LAG, recruit });
  const after = (steps: number, activation: number) => {
    chosen = activation;
    for (let step = 0; step < steps; step++) drive.activate(restGoal(figure));
    return drive.activations[0];
  };
  drive.reset(restState(figure));
  expect(after(2, 1)).toBeCloseTo(1 - Math.exp((-2 * h) / 0.01), 12);
  expect(after(1, 0.8)).toBe(0.8);
  expect(after(6, 0)).toBeCloseTo(0.8 * Math.exp((-6 * h) / 0.04), 12);
});
