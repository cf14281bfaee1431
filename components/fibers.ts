/** A muscle's range of its character's pooled tets, each of which holds one fibre. */
export const createFibers = () => ({
  first: [] as number[],
  count: [] as number[],
  /** From 0 to 1. `pose-anatomy` writes it and `solve-tissue` reads it, so a system between them can change it. */
  activation: [] as number[],
});
