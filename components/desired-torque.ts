/** What a character's joints ask of its muscles. It is only a wish: `Musculoskeleton.torques` is what acts. */
export const createDesiredTorque = () => ({
  /** One a dof, N m. A system before `recruit-muscles` can change it. */
  torques: [] as Float64Array[],
  /** For each dof, the index of the bone that it turns, and the axis in that bone's frame. */
  dofs: [] as (readonly { readonly bone: number; readonly axis: readonly number[] }[])[],
});
