import { clamp } from '../engine/core/math.ts';
import { standingQuery } from '../engine/simulation/queries.ts';
import { serveVertexRequests } from '../engine/simulation/tissue/read-vertices.ts';
import type { System } from '../engine/simulation/world.ts';

const fleshed = standingQuery('Anatomy');

export const solveTissue: System = {
  name: 'solve-tissue',
  run(world) {
    const { Anatomy, Fibers } = world.components;
    for (const character of fleshed(world)) {
      const tissue = Anatomy.tissue[character];
      const muscles = Anatomy.muscles[character];
      // Whatever a game has written, the solver gets a number that it can take.
      for (let i = 0; i < muscles.length; i++) tissue.activations[i] = clamp(Fibers.activation[muscles[i]] || 0, 0, 1);
      tissue.solve();
    }
    // Afterwards, since a read sends a GPU all the work so far, and characters share their dispatches.
    for (const character of fleshed(world)) serveVertexRequests(world, character);
  },
};
