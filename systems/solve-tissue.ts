import { standingQuery } from '../engine/core/queries.ts';
import type { System } from '../engine/core/schedule.ts';

const fleshed = standingQuery('Anatomy');

export const solveTissue: System = {
  name: 'solve-tissue',
  run(world) {
    const { Anatomy } = world.components;
    for (const character of fleshed(world)) Anatomy.tissue[character].solve();
  },
};
