import type { TrainingDescription } from '../../scenes/schema.ts';
import type { History } from './agent.ts';
import { SETTINGS } from './settings.ts';

/** How one round explores, and what it is rewarded for. */
export interface Stage {
  /** The standard deviation that is added to each action. */
  readonly noise: number;
  /** What the learning rates, and the divergence that steers the policy's, are multiplied by. */
  readonly pace: number;
  /** The share of the assist's cap that episodes may use. Trials never have any. */
  readonly assist: number;
  /** The mean seconds between pushes. Without it, there are no turns or loads either. */
  readonly pushEvery?: number;
  /** The share of the reward that the regulariser has, and the miss of the muscle network that costs most of that, N m. */
  readonly regulariser: { readonly share: number; readonly missed: number };
}

/** Noise and pace go from the first number to the second. */
const POLISH = { noise: [SETTINGS.noise, 0.25], pace: [1, 0.3], pushEvery: 2, regulariser: { share: 0.5, missed: 40 } };
const REFINE = { noise: [0.25, 0.12], pace: [0.7, 0.25], pushEvery: 7, regulariser: { share: 0.75, missed: 20 } };

/** Of the cap. With more, a policy has nothing left to learn. */
const FIRST_ASSIST = 0.15;

/** What trials are rewarded for in every stage, so that they can be compared. */
export const TRIAL_REGULARISER = POLISH.regulariser;

/** Training learns to stay up, polishes that against perturbations, and then may refine how the muscles are asked. */
export function stageOf({ samples, polishFrom }: History, plan: TrainingDescription): Stage {
  if (polishFrom === undefined)
    return {
      noise: SETTINGS.noise,
      pace: 1,
      assist: assistAt(samples, plan),
      regulariser: { ...POLISH.regulariser, share: 0 },
    };
  const refined = samples - polishFrom - plan.polishSamples;
  const [stage, share] =
    refined < 0 ? [POLISH, 1 + refined / plan.polishSamples] : [REFINE, refined / plan.refineSamples];
  const between = ([from, to]: number[]) => from + share * (to - from);
  return { ...stage, assist: 0, noise: between(stage.noise), pace: between(stage.pace) };
}

/** A little of the cap goes a long way, so it fades as a cube, and most of the time is spent on the last of it. */
function assistAt(samples: number, { assistSamples }: TrainingDescription): number {
  return samples < assistSamples ? FIRST_ASSIST * (1 - samples / assistSamples) ** 3 : 0;
}

export const partOf = ({ polishFrom }: History) => (polishFrom === undefined ? 'learning' : 'polishing');

export function shareDone({ samples, polishFrom }: History, plan: TrainingDescription): number {
  return samples / ((polishFrom ?? plan.samples) + plan.polishSamples + plan.refineSamples);
}
