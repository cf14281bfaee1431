import { expect, test } from 'vitest';
import { randomState } from '../../../tools/testing/states.ts';
import { humanFigure } from '../../authoring/human/generate.ts';
import { Lines } from '../lines/lines.ts';
import { poseFigure } from '../skeleton/kinematics.ts';
import { ActivationSolver } from './activation-solver.ts';
import { dofGains, EFFORT_WEIGHT } from './gains.ts';

test("the solved activations meet the bounded problem's optimality conditions", () => {
  const figure = humanFigure();
  const lines = new Lines(figure);
  lines.update(poseFigure(figure, randomState(figure, 1, 0.2).posture));
  const scales = dofGains(figure).map(({ torqueScale }) => torqueScale);
  const desiredTorques = Float64Array.from(scales, (scale, dof) => 3 * scale * Math.sin(dof));
  const activations = new Float64Array(figure.lines.length);
  const slack = activations.slice();
  const solver = ActivationSolver.of(figure);
  for (let step = 0; step < 200; step++) activations.set(solver.recruit(lines, desiredTorques, activations, slack));

  const cost = (a: Float64Array) =>
    lines.torques(a, desiredTorques.slice()).reduce((sum, t, j) => sum + (t - desiredTorques[j]) ** 2 / scales[j], 0) +
    EFFORT_WEIGHT * a.reduce((sum, value) => sum + value * value, 0);
  expect([Math.min(...activations), Math.max(...activations)]).toEqual([0, 1]);
  for (const [line, a] of activations.entries()) {
    const slope = (cost(activations.with(line, a + 1e-4)) - cost(activations.with(line, a - 1e-4))) / 2e-4;
    if (a > 0) expect(slope).toBeLessThan(1e-6);
    if (a < 1) expect(slope).toBeGreaterThan(-1e-6);
  }
});
