/** A muscle's range of its character's pooled vertex arrays, and their positions for a system that asks for them. */
export const createTetVertices = () => ({
  first: [] as number[],
  count: [] as number[],
  /** Set it to have `solve-tissue` fill `positions` once, and clear it: at once on the CPU, some frames later on a GPU. */
  requested: [] as boolean[],
  /** In world space, metres, count × 3. Undefined until the first request is served, and reused after that. */
  positions: [] as (Float32Array | undefined)[],
  /** What `world.tick` was when `positions` were solved. */
  tick: [] as number[],
});
