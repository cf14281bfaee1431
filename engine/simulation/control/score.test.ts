import { expect, test } from 'vitest';
import { pendulum, ROD } from '../../../tools/testing/pendulum.ts';
import { humanFigure } from '../../authoring/human/generate.ts';
import { fromEuler } from '../../authoring/motion/euler.ts';
import type { Figure } from '../skeleton/figure.ts';
import { restPosture, restState, rotationAt } from '../skeleton/kinematics.ts';
import { compileMultibody, Multibody } from '../skeleton/multibody.ts';
import { Score } from './score.ts';

/** Scores one bone turned, and the whole lifted, against a clip that stands still. */
async function score(figure: Figure, bone: number, axis: string, degrees: number, lift = 0): Promise<Score> {
  const skeleton = new Multibody(await compileMultibody(figure));
  const state = restState(figure);
  state.posture.set(fromEuler(axis, [degrees]), rotationAt(bone));
  skeleton.reset(state, lift);
  const still = { frameTime: 1, frames: [restPosture(figure), restPosture(figure)], loop: true, driven: [1] };
  const result = new Score(
    { figure, state: skeleton.state },
    { steps: 4, residual: 3, desired: 12, activation: 2 },
    still,
  );
  result.sample(0.5);
  return result;
}

test('a rod that is 60° off', async () => {
  const tracking = (await score(pendulum('z'), 1, 'Z', 60)).tracking();
  // Its centre moves by a chord as long as the radius, and the centre of mass follows half of the way.
  const endEffectorMm = expect.closeTo((1000 * ROD.length) / 4);
  expect(tracking).toEqual({ jointDeg: expect.closeTo(60), endEffectorMm, torqueResidual: 0.25, meanActivation: 0.5 });
});

test.for([
  ['X', 59, -0.29, false],
  ['X', 61, 0, true],
  ['Y', 120, 0, false],
  ['X', 0, -0.31, true],
] as const)('hips turned about %s by %d° and lifted %d m: fell is %s', async ([axis, degrees, lift, fell]) => {
  expect((await score(humanFigure(), 0, axis, degrees, lift)).fell).toBe(fell);
});
