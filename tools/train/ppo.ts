import { type Statistics, standardise } from '../../engine/simulation/control/policy.ts';
import type { Learner } from '../../engine/simulation/networks/learner.ts';
import type { Random } from './random.ts';
import type { Rollout } from './rollouts.ts';
import { type Rows, rowOf, splitRows } from './rows.ts';
import { SETTINGS } from './settings.ts';

// Proximal policy optimisation (Schulman et al. 2017) of a Gaussian policy whose spread is set, not learnt.

/** Returns reach 1 / (1 − discount), so the value network's output is scaled up to meet them. */
const VALUE_SCALE = 5;
/** Mean actions past this are pushed back, with this slope. */
const ACTION_LIMIT = 6;
const ACTION_PENALTY = 0.1;
const MAX_GRADIENT_NORM = 1;

export type Experience = Omit<Rollout, 'muscleExamples' | 'readings'>;

export interface Sample {
  /** The observation, standardised. */
  readonly input: Float32Array;
  readonly mean: Float32Array;
  readonly action: Float32Array;
  /** Standardised over the round. */
  readonly advantage: number;
  /** What the value network should have said. */
  readonly value: number;
}

export function scoreRollouts(
  rollouts: readonly Experience[],
  critic: Learner,
  statistics: Statistics,
  discount: number,
  traceDecay: number = SETTINGS.traceDecay,
): Sample[] {
  const inputsOf = (observations: Rows) => {
    const inputs = splitRows({ ...observations, data: observations.data.slice() });
    for (const input of inputs) standardise(statistics, input, input);
    return inputs;
  };
  const samples = rollouts.flatMap((rollout) => {
    const inputs = inputsOf(rollout.observations);
    const values = estimateValues(critic, inputs);
    const advantages = estimateAdvantages(
      rollout,
      values,
      estimateValues(critic, inputsOf(rollout.successors)),
      discount,
      traceDecay,
    );
    return advantages.map((advantage, t) => ({
      input: inputs[t],
      mean: rowOf(rollout.means, t),
      action: rowOf(rollout.actions, t),
      advantage,
      value: values[t] + advantage,
    }));
  });
  const mean = samples.reduce((sum, { advantage }) => sum + advantage, 0) / samples.length;
  const variance = samples.reduce((sum, { advantage }) => sum + (advantage - mean) ** 2, 0) / samples.length;
  return samples.map((sample) => ({ ...sample, advantage: (sample.advantage - mean) / Math.sqrt(variance + 1e-12) }));
}

/** Generalised advantage estimation. Nothing follows a failure, but a timeout is worth the state that it left. */
export function estimateAdvantages(
  { rewards, outcomes }: Pick<Rollout, 'rewards' | 'outcomes'>,
  values: readonly number[],
  nextValues: readonly number[],
  discount: number,
  traceDecay: number = SETTINGS.traceDecay,
): number[] {
  const advantages = rewards.map(() => 0);
  for (let t = rewards.length - 1; t >= 0; t--) {
    const surprise = rewards[t] + (outcomes[t] === 'failed' ? 0 : discount * nextValues[t]) - values[t];
    advantages[t] = surprise + (outcomes[t] === 'going' ? discount * traceDecay * (advantages[t + 1] ?? 0) : 0);
  }
  return advantages;
}

/** @returns The mean KL divergence from the policy that acted, over the last epoch. */
export function improvePolicy(
  actor: Learner,
  samples: Sample[],
  noise: number,
  rate: number,
  random: Random,
  epochs: number = SETTINGS.epochs,
): number {
  let divergence = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    divergence = 0;
    runEpoch(actor, samples, rate, random, (sample, mean, gradient) => {
      for (let i = 0; i < mean.length; i++) divergence += (mean[i] - sample.mean[i]) ** 2 / (2 * noise * noise);
      differentiateSurrogate(sample, noise, mean, gradient);
    });
  }
  return divergence / samples.length;
}

export function improveValue(
  critic: Learner,
  samples: Sample[],
  rate: number,
  random: Random,
  epochs: number = SETTINGS.epochs,
): void {
  for (let epoch = 0; epoch < epochs; epoch++) {
    runEpoch(critic, samples, rate, random, (sample, output, gradient) => {
      gradient[0] = VALUE_SCALE * (VALUE_SCALE * output[0] - sample.value);
    });
  }
}

/** The gradient by `mean` of −min(ratio × advantage, clipped ratio × advantage), and of the action penalty. */
export function differentiateSurrogate(
  sample: Sample,
  noise: number,
  mean: Float32Array,
  gradient: Float32Array,
): void {
  const { action, advantage } = sample;
  let nearer = 0;
  for (let i = 0; i < mean.length; i++) nearer += (action[i] - sample.mean[i]) ** 2 - (action[i] - mean[i]) ** 2;
  const ratio = Math.exp(nearer / (2 * noise * noise));
  const clipped = advantage > 0 ? ratio > 1 + SETTINGS.ratioClip : ratio < 1 - SETTINGS.ratioClip;
  const pull = clipped ? 0 : (advantage * ratio) / (noise * noise);
  for (let i = 0; i < mean.length; i++) {
    const penalty = Math.abs(mean[i]) > ACTION_LIMIT ? Math.sign(mean[i]) * ACTION_PENALTY : 0;
    gradient[i] = pull * (mean[i] - action[i]) + penalty;
  }
}

/** The next round's rate for the policy, given how far this round moved it. */
export function steerRate(rate: number, divergence: number, target: number): number {
  if (divergence > target * 1.5) return rate / 1.2;
  return divergence < target / 1.5 ? Math.min(rate * 1.2, SETTINGS.maxPolicyRate) : rate;
}

function runEpoch(
  network: Learner,
  samples: Sample[],
  rate: number,
  random: Random,
  differentiate: (sample: Sample, output: Float32Array, gradient: Float32Array) => void,
): void {
  const { batch, inputs, outputs, outputGradients } = network;
  random.shuffle(samples);
  for (let start = 0; start + batch <= samples.length; start += batch) {
    for (let row = 0; row < batch; row++) inputs[row].set(samples[start + row].input);
    network.forward();
    for (let row = 0; row < batch; row++) differentiate(samples[start + row], outputs[row], outputGradients[row]);
    network.backward();
    // The gradient is a sum over the batch. Adam minds that only here.
    network.descend(rate, MAX_GRADIENT_NORM * batch);
  }
}

function estimateValues(critic: Learner, inputs: readonly Float32Array[]): number[] {
  const values: number[] = [];
  while (values.length < inputs.length) {
    const batch = inputs.slice(values.length, values.length + critic.batch);
    for (const [row, input] of batch.entries()) critic.inputs[row].set(input);
    critic.forward();
    values.push(...batch.map((_, row) => VALUE_SCALE * critic.outputs[row][0]));
  }
  return values;
}
