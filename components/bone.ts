/** One rigid body of a character. */
export const createBone = () => ({
  character: [] as number[],
  name: [] as string[],
  /** A live view of the motion that carries it from its T-pose: a translation, then a quaternion as x, y, z, w. */
  pose: [] as Float64Array[],
  /** From 0 to 1: how hard muscles pull against each other at its joint, and at all beyond it. */
  tension: [] as number[],
});
