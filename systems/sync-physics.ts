import { standingQuery } from '../engine/simulation/queries.ts';
import type { System } from '../engine/simulation/world.ts';

const simulated = standingQuery('Physics');

/** Tells MuJoCo of what has changed in the world since the last tick. */
export const syncPhysics: System = {
  name: 'sync-physics',
  run(world) {
    const { Physics } = world.components;
    for (const character of simulated(world)) Physics.multibody[character].sync();
  },
};
