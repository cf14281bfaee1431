import { type EntityId, hasComponent } from 'bitecs';
import { clamp } from '../engine/core/math.ts';
import { standingQuery } from '../engine/simulation/queries.ts';
import { despawnAnatomy, replaceAnatomy } from '../engine/simulation/spawn-anatomy.ts';
import { FADE_TICKS } from '../engine/simulation/tissue/quality.ts';
import { detach, type System, type World } from '../engine/simulation/world.ts';

const characters = standingQuery('Character');

/**
 * Fades flesh out and in, so that nothing jumps. One body gives way to another while both are plain skinning, and the
 * solver and a learned model fade straight into each other.
 */
export const fadeTissue: System = {
  name: 'fade-tissue',
  run(world) {
    const { Anatomy, Learned } = world.components;
    // A swap takes components off a character, which would reorder a query for them.
    for (const character of characters(world)) {
      const isLearned = hasComponent(world, character, Learned) && fadeLearned(world, character);
      if (hasComponent(world, character, Anatomy)) fadeSolver(world, character, isLearned);
    }
  },
};

/** @returns Whether it is the learned model that is to stay. */
function fadeLearned(world: World, character: EntityId): boolean {
  const { Learned } = world.components;
  const chosen = Learned.chosen[character];
  const step = (chosen && Learned.enabled[character] ? 1 : -1) / FADE_TICKS;
  Learned.presence[character] = clamp(Learned.presence[character] + step, 0, 1);
  if (!chosen && Learned.presence[character] === 0) detach(world, character, Learned);
  return chosen;
}

function fadeSolver(world: World, character: EntityId, isLeaving: boolean): void {
  const { Anatomy } = world.components;
  const next = Anatomy.next[character];
  const isPlain = Anatomy.tissue[character].presence === 0;
  if (isPlain && isLeaving) {
    despawnAnatomy(world, character);
    return;
  }
  if (isPlain && next) replaceAnatomy(world, character, next);
  Anatomy.tissue[character].enabled = Anatomy.enabled[character] && !Anatomy.next[character] && !isLeaving;
}
