import { clamp } from '../../../engine/core/math.ts';

/** How a playable character's policy is trained. docs/methods/play.md gives the reasons. */
export const RECIPE = {
  /** Actions that each environment takes between updates of the networks. */
  horizon: 256,
  episodeSeconds: 16,
  layers: [192, 96],
  minibatch: 256,
  epochs: 6,
  discount: 0.97,
  traceDecay: 0.8,
  /** An action's reward is `most` × exp(−`steepness` × its cost), and a fall's is `fall`. */
  reward: { most: 0.3, steepness: 0.6, fall: -1 },
  /** What the mean square of an action costs. */
  actionCost: 0.03,
  policyRate: 4e-4,
  valueRate: 8e-4,
  targetKl: 0.04,
} as const;

/** How one round explores. */
export interface GaitStage {
  /** The standard deviation that is added to each action. */
  readonly noise: number;
  /** What the learning rates, and the divergence that steers the policy's, are multiplied by. */
  readonly pace: number;
  /** Of pushes, ground and loads, from 0 to 1. */
  readonly difficulty: number;
  /** The `Arena.brace`. Without it at first, a fast gait twists out of control, and the policy learns only to go slowly. */
  readonly brace: number;
}

/** @param share How much of the training is done, from 0 to 1. */
export function gaitStageAt(share: number): GaitStage {
  const late = clamp((share - 0.4) / 0.6, 0, 1);
  return {
    noise: 0.65 - 0.42 * share,
    pace: 1 - 0.8 * late,
    difficulty: clamp((share - 0.05) / 0.25, 0, 1),
    brace: 120 * Math.max(1 - share / 0.25, 0) ** 2,
  };
}
