/** The most skinned vertices in a user's character. */
export const MAX_MODEL_VERTICES = 1_000_000;
