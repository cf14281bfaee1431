import { standingQuery } from '../engine/core/queries.ts';
import type { System } from '../engine/core/schedule.ts';

const skinned = standingQuery('Skins');

export const deformSkins: System = {
  name: 'deform-skins',
  run(world) {
    const { Skins } = world.components;
    for (const character of skinned(world)) for (const skin of Skins.layers[character]) skin.update();
  },
};
