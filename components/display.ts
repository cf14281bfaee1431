/** A character as it is drawn: at the host's own time, which lies between the last two ticks. */
export const createDisplay = () => ({
  /** The figure's posture at the earlier of the two. */
  lastPosture: [] as Float64Array[],
  posture: [] as Float64Array[],
  /** For each of the figure's bones, a translation and a quaternion. */
  poses: [] as Float64Array[],
  /** Ticks from one update of its skins' vertices to the next. */
  period: [] as number[],
  /** Whether a renderer wants its muscles' surfaces. */
  drawn: [] as boolean[],
});
