import { expect, test } from 'vitest';
import { pendulum, ROD_INERTIA } from '../../../tools/testing/pendulum.ts';
import { SKELETON_STEP as h } from '../../core/time.ts';
import { restState, rotationAt, spinAt } from '../skeleton/kinematics.ts';
import { compileMultibody, Multibody } from '../skeleton/multibody.ts';
import { DAMPING_TIME, dofGains } from './gains.ts';
import { StablePd } from './stable-pd.ts';

test('Stable PD gives the closed-form torque for one hinge', async () => {
  const figure = pendulum('y');
  const skeleton = new Multibody(await compileMultibody(figure));
  const [state, target] = [restState(figure), restState(figure)];
  const [speed, aim, aimSpeed, offset] = [2, 0.4, -1, 0.1];
  state.velocity[spinAt(1) + 1] = speed;
  target.velocity[spinAt(1) + 1] = aimSpeed;
  target.posture.set([0, Math.sin(aim / 2), 0, Math.cos(aim / 2)], rotationAt(1));
  skeleton.reset(state);
  const torques = new Float64Array(1);
  new StablePd(skeleton).add(
    target,
    state.velocity.map((spin) => (spin ? offset : 0)),
    torques,
  );

  const kp = dofGains(figure)[0].stiffness;
  const kd = DAMPING_TIME * kp;
  const explicit = kp * (aim + offset - h * speed) + kd * (aimSpeed - speed);
  expect(torques[0]).toBeCloseTo(explicit - (h * kd * (explicit - 0.4 * speed)) / (ROD_INERTIA + h * kd), 10);
});
