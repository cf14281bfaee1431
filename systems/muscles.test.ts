import { expect, test } from 'vitest';
import { withSystem } from '../engine/core/schedule.ts';
import { TICK_SECONDS } from '../engine/core/time.ts';
import { jointAngle } from '../engine/simulation/skeleton/dofs.ts';
import { scaleStrength } from '../engine/simulation/skeleton/edits.ts';
import type { Figure } from '../engine/simulation/skeleton/figure.ts';
import { rowOf } from '../engine/simulation/world.ts';
import { pendulum, ROD } from '../tools/testing/pendulum.ts';
import { worldOf } from '../tools/testing/world.ts';
import { CONTROL_SCHEDULE } from './schedule.ts';

async function holdLevel(figure: Figure) {
  const { world, character, step } = await worldOf(figure);
  const { DesiredTorque, Musculoskeleton, Skeleton } = world.components;
  step(120);
  const muscles = rowOf(Musculoskeleton, character);
  const angle = jointAngle(muscles.lines.routes.dofs[0], Skeleton.state[character].posture);
  return { ...muscles, angle, desired: DesiredTorque.torques[character][0] };
}

test('a rod is held level by just the muscle force that its weight asks for', async () => {
  const { activations, lines, angle } = await holdLevel(pendulum('z'));
  expect(angle).toBeCloseTo(0, 3);
  expect(activations[0] * lines.activeForces[0]).toBeCloseTo((ROD.mass * 9.81 * ROD.length) / 2 / 0.04, 0);
  expect(activations[1]).toBe(0);
});

test('with no strength it hangs, whatever torque is desired', async () => {
  const { desired, totals, angle } = await holdLevel(scaleStrength(pendulum('z'), 0));
  expect(desired).toBeGreaterThan(10);
  expect(angle).toBeLessThan(-1.3);
  expect(totals.residual).toBe(totals.desired);
});

test.for([
  ['simulated', {}],
  ['posed', { physics: undefined }],
] as const)('%s, activation rises in 10 ms and falls in 40 ms, and else is the excitation', async ([, parts]) => {
  const { world, character, step } = await worldOf(pendulum('z'), parts);
  const { Character, Tendon } = world.components;
  const [flexor] = Character.tendons[character];
  const after = (ticks: number, excitation: number) => {
    const run = () => void Object.assign(Tendon.excitation, { [flexor]: excitation });
    step(ticks, withSystem(CONTROL_SCHEDULE, { name: 'excite', run }, { after: 'recruit-muscles' }));
    return Tendon.activation[flexor];
  };
  expect(after(1, 1)).toBeCloseTo(1 - Math.exp(-TICK_SECONDS / 0.01), 12);
  expect(after(1, 0.8)).toBe(0.8);
  expect(after(3, 0)).toBeCloseTo(0.8 * Math.exp((-3 * TICK_SECONDS) / 0.04), 12);
});
