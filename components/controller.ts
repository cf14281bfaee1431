/** A trained character. One without it aims straight at its reference, and solves for its excitations. */
export const createController = <Policy, MuscleNetwork, FeedForward>() => ({
  /** These two keep nothing between calls, so characters share them. */
  policy: [] as Policy[],
  muscleNetwork: [] as MuscleNetwork[],
  feedForward: [] as FeedForward[],
});
