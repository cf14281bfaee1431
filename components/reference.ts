/** Where a character's body should be. */
export const createReference = <Goal>() => ({
  /** At the start of this tick, then at the end of each of its substeps. A posed skeleton has only the last posture. */
  goals: [] as (readonly Goal[])[],
  /**
   * The policy's corrections. First a force (N/kg) and a moment (N m/kg) to be got from the ground, in the axes of the
   * goal's root; then a rotation vector for each of the other bones.
   */
  offsets: [] as Float64Array[],
});
