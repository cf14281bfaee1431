import { standingQuery } from '../engine/simulation/queries.ts';
import { replaceAnatomy } from '../engine/simulation/spawn-anatomy.ts';
import type { System } from '../engine/simulation/world.ts';

const characters = standingQuery('Character');
const fleshed = standingQuery('Anatomy');

/** Fades tissue out and in. One body gives way to another while both are plain skinning, so that nothing jumps. */
export const fadeTissue: System = {
  name: 'fade-tissue',
  run(world) {
    const { Anatomy } = world.components;
    // A swap takes `Anatomy` off a character and puts it back, which would reorder a query for it.
    for (const character of characters(world)) {
      const next = Anatomy.next[character];
      if (next && Anatomy.tissue[character].presence === 0) replaceAnatomy(world, character, next);
    }
    for (const character of fleshed(world)) {
      Anatomy.tissue[character].enabled = Anatomy.enabled[character] && !Anatomy.next[character];
    }
  },
};
