import { type EntityId, hasComponent } from 'bitecs';
import { sum } from '../engine/core/math.ts';
import { TICKS_PER_ACTION } from '../engine/core/time.ts';
import { standingQuery } from '../engine/simulation/queries.ts';
import type { System, World } from '../engine/simulation/world.ts';

const trained = standingQuery('Controller', 'Playback', 'Reference', 'Skeleton');
const playable = standingQuery('Gait', 'Playback', 'Reference');

export const inferPolicy: System = {
  name: 'infer-policy',
  run(world) {
    const { Controller, Gait, Reference, Skeleton } = world.components;
    for (const character of trained(world)) {
      if (!isDue(world, character)) continue;
      const goal = Reference.goals[character][0];
      Controller.policy[character].act(
        Skeleton.state[character],
        goal,
        Reference.offsets[character],
        sum(Skeleton.loads[character]),
      );
    }
    for (const character of playable(world)) {
      if (!isDue(world, character)) continue;
      Gait.policy[character]?.act(Gait.stepper[character], Reference.goals[character][0], Reference.offsets[character]);
    }
  },
};

function isDue(world: World, character: EntityId): boolean {
  const { Fallen, Playback } = world.components;
  const played = world.tick - Playback.startTick[character];
  return played % TICKS_PER_ACTION === 0 && !hasComponent(world, character, Fallen);
}
