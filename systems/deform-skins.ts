import { standingQuery } from '../engine/simulation/queries.ts';
import type { System } from '../engine/simulation/world.ts';

const skinned = standingQuery('Skins');

export const deformSkins: System = {
  name: 'deform-skins',
  run(world) {
    const { Skins } = world.components;
    for (const character of skinned(world)) for (const skin of Skins.layers[character]) skin.update();
  },
};
