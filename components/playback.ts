/** The clip that a character plays. */
export const createPlayback = <Motion, Course>() => ({
  motion: [] as Motion[],
  /** Its heading, and the heading that it is steered towards. */
  course: [] as Course[],
  /** The tick at which the clip began. */
  startTick: [] as number[],
  /** How far through the clip it was at the start of this tick, from 0 to 1. */
  phase: [] as number[],
});
