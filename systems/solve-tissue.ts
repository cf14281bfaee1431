import { standingQuery } from '../engine/core/queries.ts';
import type { System } from '../engine/core/schedule.ts';
import { serveVertexRequests } from '../engine/simulation/tissue/read-vertices.ts';

const fleshed = standingQuery('Anatomy');

export const solveTissue: System = {
  name: 'solve-tissue',
  run(world) {
    const { Anatomy } = world.components;
    for (const character of fleshed(world)) Anatomy.tissue[character].solve();
    // Afterwards, since a read sends a GPU all the work so far, and characters share their dispatches.
    for (const character of fleshed(world)) serveVertexRequests(world, character);
  },
};
