/** A character whose reference has changed at a stroke. The difference fades out, so that no joint jumps. */
export const createHandover = () => ({
  /** From the new reference to the body as it was, laid out as velocities are: metres, then a rotation vector a bone. */
  offset: [] as Float64Array[],
  /** Ticks since it began. At 0 the offset has yet to be measured. */
  ticks: [] as number[],
  /** How long it lasts. */
  seconds: [] as number[],
});
