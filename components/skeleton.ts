/** A character's rigid bones, whether `Following` poses them or `Physics` moves them. */
export const createSkeleton = <Figure, State, Pushes>() => ({
  figure: [] as Figure[],
  /** Its joints' rotations and speeds. */
  state: [] as State[],
  /** For each bone, a translation and a quaternion. Each `Bone.pose` is a view of this. */
  poses: [] as Float64Array[],
  /** Kilograms that each bone carries. */
  loads: [] as Float64Array[],
  pushes: [] as Pushes[],
});
