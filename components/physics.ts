/** A character whose skeleton is simulated: only its muscles, gravity, contacts, pushes and any `Assist` move it. */
export const createPhysics = <Multibody, StablePd>() => ({
  multibody: [] as Multibody[],
  pd: [] as StablePd[],
});
