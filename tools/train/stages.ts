import { standsOnFloor } from '../../engine/simulation/skeleton/figure.ts';
import type { TrainingDescription } from '../../scenes/schema.ts';
import type { History } from './agent.ts';
import { SETTINGS } from './settings.ts';
import type { Task } from './task.ts';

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
  /** Whether the `CycleTuner` works beside PPO. */
  readonly tunes: boolean;
  /** The share of the reward that the regulariser has, and the miss of the muscle network that costs most of that, N m. */
  readonly regulariser: { readonly share: number; readonly missed: number };
}

/** Noise and pace go from the first number to the second. */
const POLISH = { noise: [SETTINGS.noise, 0.25], pace: [1, 0.3], pushEvery: 2, regulariser: { share: 0.5, missed: 40 } };
const REFINE = { noise: [0.22, 0.15], pace: [0.7, 0.25], pushEvery: 7, regulariser: { share: 0.75, missed: 20 } };

/** Of the cap. With more, a policy has nothing left to learn. */
const FIRST_ASSIST = 0.15;

/** What trials are rewarded for in every stage, so that they can be compared. */
export const TRIAL_REGULARISER = POLISH.regulariser;

/** A symmetric gait has a steady cycle, which refining tunes. */
export const tunesCycle = ({ motion, plan, figure }: Task): boolean =>
  motion.symmetric && standsOnFloor(figure) && plan.refineSamples > 0;

/** Training learns to stay up, polishes that against perturbations, and then may refine how the muscles are asked. */
export function stageOf({ samples, polishFrom }: History, task: Task): Stage {
  const { plan } = task;
  if (polishFrom === undefined)
    return {
      noise: SETTINGS.noise,
      pace: 1,
      tunes: false,
      assist: assistAt(samples, plan),
      regulariser: { ...POLISH.regulariser, share: 0 },
    };
  const refined = samples - polishFrom - plan.polishSamples;
  const stage = refined >= 0 && plan.refineSamples > 0 ? REFINE : POLISH;
  const share = stage === REFINE ? refined / plan.refineSamples : 1 + refined / Math.max(plan.polishSamples, 1);
  // The last round may run past the plan's end.
  const between = ([from, to]: number[]) => from + Math.min(share, 1) * (to - from);
  const tunes = stage === REFINE && tunesCycle(task);
  // Few environments are disturbed while a cycle is tuned, so those are pushed often.
  const { pushEvery } = tunes ? POLISH : stage;
  return { ...stage, tunes, pushEvery, assist: 0, noise: between(stage.noise), pace: between(stage.pace) };
}

/** A little of the cap goes a long way, so it fades as a cube, and most of the time is spent on the last of it. */
function assistAt(samples: number, { assistSamples }: TrainingDescription): number {
  return samples < assistSamples ? FIRST_ASSIST * (1 - samples / assistSamples) ** 3 : 0;
}

export const partOf = ({ polishFrom }: History) => (polishFrom === undefined ? 'learning' : 'polishing');

export function shareDone({ samples, polishFrom }: History, plan: TrainingDescription): number {
  return samples / ((polishFrom ?? plan.samples) + plan.polishSamples + plan.refineSamples);
}
