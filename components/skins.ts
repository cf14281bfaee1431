/** The skins that a character wears. Each takes a step in every tick, and is updated for every drawn frame. */
export const createSkins = <Source>() => ({
  layers: [] as (readonly { step(): void; update(): void; reset(): void; prepare(flesh: Source): Promise<void> }[])[],
});
