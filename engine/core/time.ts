// The fixed rates. A policy learns the step that it was trained at, so they are not settings.

export const TICKS_PER_SECOND = 60;
/** A tick, or frame. */
export const TICK_SECONDS = 1 / TICKS_PER_SECOND;
export const SKELETON_STEPS_PER_TICK = 2;
export const TICKS_PER_ACTION = 2;

/** Seconds. */
export const SKELETON_STEP = TICK_SECONDS / SKELETON_STEPS_PER_TICK;
export const STEPS_PER_ACTION = TICKS_PER_ACTION * SKELETON_STEPS_PER_TICK;

/** The number of ticks nearest to `seconds` that is a whole number of the policy's steps. */
export const wholeActions = (seconds: number): number =>
  TICKS_PER_ACTION * Math.round((seconds * TICKS_PER_SECOND) / TICKS_PER_ACTION);
