/** What a character needs to be assisted. It keeps this while it is posed, so that it can switch back at any tick. */
export const createReflexes = <MultibodyModel, Clip>() => ({
  model: [] as MultibodyModel[],
  /** What it does as it falls forward, backward, to its left and to its right. A figure that cannot fall has none. */
  falls: [] as (readonly Clip[])[],
  /** Ways to get up. It takes the one that begins most as it lies. */
  rises: [] as (readonly Clip[])[],
});
