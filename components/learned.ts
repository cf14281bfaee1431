/** A character whose skins are moved by a learned model of the tissue, in place of an `Anatomy`. */
export const createLearned = <Model>() => ({
  model: [] as Model[],
  /** False fades it to plain skinning. */
  enabled: [] as boolean[],
  /** False once the solver has been asked for in its place. It has both until the one has faded into the other. */
  chosen: [] as boolean[],
  /** How much of it shows, 0 to 1. */
  presence: [] as number[],
});
