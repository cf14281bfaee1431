import { expect, test } from 'vitest';
import { Lines } from '../../engine/simulation/lines/lines.ts';
import { poseFigure, restPosture } from '../../engine/simulation/skeleton/kinematics.ts';
import { pendulum } from '../testing/pendulum.ts';
import { Shortfalls } from './shortfalls.ts';

test('it names the joint, the stretch of the clip and the torque that is missing', () => {
  const figure = pendulum('z');
  const [lines, desiredTorques] = [new Lines(figure), new Float64Array(1)];
  lines.update(poseFigure(figure, restPosture(figure)));
  const [most] = lines.torques(Float64Array.of(1, 0), new Float64Array(1));
  const shortfalls = new Shortfalls(lines, desiredTorques);
  for (let phase = 0.005; phase < 1; phase += 0.01) {
    desiredTorques[0] = most + (phase > 0.25 && phase < 0.5 ? 10 : -1);
    shortfalls.sample(phase);
  }
  expect(shortfalls.list(2)).toEqual([{ joint: 'rod', from: 0.5, to: 1, torque: expect.closeTo(10) }]);
});
