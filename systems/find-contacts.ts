import { standingQuery } from '../engine/simulation/queries.ts';
import type { System } from '../engine/simulation/world.ts';

const fleshed = standingQuery('Anatomy');

export const findContacts: System = {
  name: 'find-contacts',
  run(world) {
    const { Anatomy } = world.components;
    for (const character of fleshed(world)) Anatomy.tissue[character].findContacts();
  },
};
