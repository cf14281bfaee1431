import { standingQuery } from '../engine/core/queries.ts';
import type { System } from '../engine/core/schedule.ts';
import { TICK_SECONDS, TICKS_PER_ACTION } from '../engine/core/time.ts';
import { clipPhase } from '../engine/simulation/motion/clip.ts';

const controlled = standingQuery('Controller', 'Playback', 'Musculoskeleton');

export const inferPolicy: System = {
  name: 'infer-policy',
  run(world) {
    const { Controller, Playback, Musculoskeleton } = world.components;
    for (const character of controlled(world)) {
      const ticks = world.tick - Playback.startTick[character];
      if (ticks % TICKS_PER_ACTION !== 0) continue;
      const { skeleton, offsets } = Musculoskeleton.drive[character];
      const phase = clipPhase(Playback.motion[character].target, ticks * TICK_SECONDS);
      Controller.policy[character].act(skeleton.state, Playback.goals[character][0], phase, offsets);
    }
  },
};
