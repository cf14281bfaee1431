import { expect, test } from 'vitest';
import { randomState } from '../../../tools/testing/states.ts';
import { calibratedHuman } from '../../authoring/lines/calibrate.ts';
import { mean } from '../../core/math.ts';
import { dofGains } from '../control/gains.ts';
import { poseFigure } from '../skeleton/kinematics.ts';
import { LeastActivation } from './least-activation.ts';
import { Lines } from './lines.ts';

test('from any guess, no line can lower the cost by moving', () => {
  const figure = calibratedHuman();
  const lines = new Lines(figure);
  lines.update(poseFigure(figure, randomState(figure, 1, 0.2).posture));
  const scales = dofGains(figure).map(({ torqueScale }) => torqueScale);
  const torques = Float64Array.from(scales, (scale, dof) => 2 * scale * Math.sin(dof));
  const tones = Float64Array.from(figure.lines, (_, line) => 0.1 * (line % 3));
  const costs = figure.lines.map(({ peakForce }) => peakForce / (2 * mean(figure.lines.map((line) => line.peakForce))));
  const cost = (a) =>
    lines
      .torques(a, torques.slice())
      .reduce((sum, torque, dof) => sum + (torque - lines.passiveTorques[dof] - torques[dof]) ** 2 / scales[dof], 0) +
    a.reduce((sum, value, line) => sum + costs[line] * (value - tones[line]) ** 2, 0);

  const [fromAll, fromSome] = [1, 3].map((every) => {
    const guess = tones.map((_, line) => Number(line % every === 0));
    LeastActivation.of(figure).solve(lines, torques, tones, guess, guess);
    return guess;
  });
  expect(Math.min(...fromAll)).toBe(0);
  for (const [line, a] of fromAll.entries()) {
    expect(fromSome[line]).toBeCloseTo(a, 1);
    for (const moved of [a + 0.02, Math.max(a - 0.02, 0)]) {
      expect(cost(fromAll.with(line, moved))).toBeGreaterThan(cost(fromAll) - 1e-3);
    }
  }
});
