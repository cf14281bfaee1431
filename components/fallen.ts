export const FALL_STATES = ['falling', 'down', 'rising'] as const;

/** A simulated character that is not upright. Its clip waits. */
export const createFallen = () => ({
  state: [] as (typeof FALL_STATES)[number][],
  /** Ticks that it has been in this state, and for which it has lain still. */
  ticks: [] as number[],
  stillTicks: [] as number[],
  /** Which of its `Reflexes` it plays, and at what heading, radians. */
  clip: [] as number[],
  heading: [] as number[],
});
