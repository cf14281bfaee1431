import { standingQuery } from '../engine/simulation/queries.ts';
import type { System } from '../engine/simulation/world.ts';

const skinned = standingQuery('Skins');

/** What a skin carries from tick to tick: the sway of its fat, and the effort that shows through. */
export const shakeFlesh: System = {
  name: 'shake-flesh',
  run(world) {
    const { Skins } = world.components;
    for (const character of skinned(world)) for (const skin of Skins.layers[character]) skin.step();
  },
};
