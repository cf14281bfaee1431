import { hasComponent } from 'bitecs';
import { TICKS_PER_ACTION } from '../engine/core/time.ts';
import { standingQuery } from '../engine/simulation/queries.ts';
import type { System } from '../engine/simulation/world.ts';

const trained = standingQuery('Controller', 'Playback', 'Reference', 'Skeleton');

export const inferPolicy: System = {
  name: 'infer-policy',
  run(world) {
    const { Controller, Fallen, Playback, Reference, Skeleton } = world.components;
    for (const character of trained(world)) {
      if ((world.tick - Playback.startTick[character]) % TICKS_PER_ACTION !== 0) continue;
      if (hasComponent(world, character, Fallen)) continue;
      const goal = Reference.goals[character][0];
      Controller.policy[character].act(Skeleton.state[character], goal, Reference.offsets[character]);
    }
  },
};
