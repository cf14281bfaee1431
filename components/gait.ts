import type { AssistTotals } from './assist.ts';

/** A simulated character that makes its own `Reference`, step by step, from its `Command`. */
export const createGait = <Stepper, Policy>() => ({
  stepper: [] as Stepper[],
  /** Corrects the stepper. It keeps nothing between calls, so characters share it. */
  policy: [] as (Policy | undefined)[],
  /** The `Assist` that it is lent to get up with: its share of the cap, and what it has given over all falls. */
  assistShare: [] as number[],
  assistTotals: [] as AssistTotals[],
});
