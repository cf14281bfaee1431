import { hasComponent } from 'bitecs';
import { levelOf, standingQuery } from '../engine/simulation/queries.ts';
import type { System } from '../engine/simulation/world.ts';

const playable = standingQuery('Gait', 'Command', 'Playback', 'Reference');

/** Writes each playable character's `Reference`: where its feet must go, for what it is asked and how it is moving. */
export const planSteps: System = {
  name: 'plan-steps',
  run(world) {
    const { Command, Fallen, Gait, Playback, Reference } = world.components;
    for (const character of playable(world)) {
      if (hasComponent(world, character, Fallen)) continue;
      const goals = Reference.goals[character];
      Gait.stepper[character].plan(levelOf(world), Command.velocity[character], Playback.course[character], goals);
      Playback.phase[character] = goals[0].phase;
    }
  },
};
