import { expect, test } from 'vitest';
import { Learner } from '../../engine/simulation/networks/learner.ts';
import { pendulum } from '../testing/pendulum.ts';
import { largestGap } from '../testing/states.ts';
import { EmgPrior } from './emg-prior.ts';
import { MuscleFit } from './muscle-fit.ts';
import { differentiateSurrogate, estimateAdvantages } from './ppo.ts';
import { Random } from './random.ts';
import { loadTfjsLearner } from './tfjs-learner.ts';

function slopes(loss: (x: number[]) => number, at: Float32Array): number[] {
  const x = [...at];
  return x.map((value, i) => (loss(x.with(i, value + 1e-6)) - loss(x.with(i, value - 1e-6))) / 2e-6);
}

test('advantages stop at a failure, and bootstrap at a timeout and at the end of a round', () => {
  const advantages = estimateAdvantages(
    { rewards: [1, 1, 1, 1], outcomes: ['going', 'failed', 'timeout', 'going'] },
    [2, 3, 4, 5],
    [3, 100, 10, 20],
    0.95,
  );
  expect(largestGap(advantages, [1.85 + 0.95 * 0.8 * -2, -2, 6.5, 15])).toBeLessThan(1e-12);
});

test.for([
  [0.02, 1],
  [0.3, 1],
  [0.3, -1],
  [-0.3, 1],
  [-0.3, -1],
])("PPO's gradient, with the mean moved by %d and advantage %d", ([shift, advantage]) => {
  const [old, action, noise] = [Float32Array.of(0.1, -0.2), Float32Array.of(0.6, 0.1), 0.7];
  const density = (mean: ArrayLike<number>) =>
    action.reduce((product, a, i) => product * Math.exp(-(((a - mean[i]) / noise) ** 2) / 2), 1);
  const loss = (mean: number[]) => {
    const ratio = density(mean) / density(old);
    return -Math.min(ratio * advantage, Math.min(Math.max(ratio, 0.8), 1.2) * advantage);
  };
  const [mean, gradient] = [old.map((value) => value + shift), new Float32Array(2)];
  differentiateSurrogate({ input: old, mean: old, action, advantage, value: 0 }, noise, mean, gradient);
  expect(largestGap(gradient, slopes(loss, mean))).toBeLessThan(1e-6);
});

test("the muscle loss's gradient, and the leak that revives a silent muscle", () => {
  const fit = new MuscleFit(pendulum('z'), []);
  // Two inputs, b − τ_des, L, then the phase.
  const example = Float32Array.of(0, 0, -20, 40, -30, 0);
  const loss = ([a, b]: number[]) => 40 * Math.sqrt(1 + (40 * a - 30 * b - 20) ** 2 / 3 / 40) + (a * a + b * b) / 2;
  const gradient = new Float32Array(2);
  fit.differentiate(example, Float32Array.of(0.3, 0.2), gradient);
  expect(largestGap(gradient, slopes(loss, Float32Array.of(0.3, 0.2)))).toBeLessThan(1e-4);
  fit.differentiate(example, Float32Array.of(-1, -1), gradient);
  expect([...gradient].map(Math.sign)).toEqual([-1, 0]);
});

test.for([0.005, 0.2])("the EMG prior's gradient, %d above the envelope", (gap) => {
  const envelope = { mean: [0, 1, 0] };
  const site = { channel: 'soleus', side: 'left', kind: 'guide', heelStrike: 0.9 } as const;
  const prior = new EmgPrior(pendulum('z'), [{ ...site, envelope, lines: [0, 1], shares: [0.25, 0.75] }]);
  // A quarter of a cycle after heel strike, the envelope is at half of the first guess at its peak.
  const loss = ([a, b]: number[]) => {
    const off = Math.abs(0.25 * a + 0.75 * b - 0.15);
    return 6000 * (off < 0.02 ? off ** 2 / 2 : 0.02 * off);
  };
  const [output, gradient] = [Float32Array.of(0.15 + gap, 0.15 + gap), new Float64Array(2)];
  prior.differentiate(0.15, output, gradient);
  expect(largestGap(gradient, slopes(loss, output))).toBeLessThan(1e-4);
});

test("TensorFlow.js gives our kernels' outputs, gradients and updates", async () => {
  const [ours, theirs] = [Learner, await loadTfjsLearner(() => {})].map((Kind) => {
    const random = new Random(1);
    const learner = new Kind([21, 70, 12, 5], 8).randomise(() => random.normal(), 1, 0.1);
    for (let step = 0; step < 3; step++) {
      for (const row of [...learner.inputs, ...learner.outputGradients]) row.set(row.map(() => random.normal()));
      learner.forward();
      learner.backward();
      learner.descend(1e-2);
    }
    return learner;
  });
  expect(Math.max(...ours.gradient)).toBeGreaterThan(1);
  expect(largestGap(theirs.outputs[7], ours.outputs[7])).toBeLessThan(1e-4);
  expect(largestGap(theirs.gradient, ours.gradient)).toBeLessThan(1e-4);
  expect(largestGap(theirs.parameters, ours.parameters)).toBeLessThan(1e-4);
});
