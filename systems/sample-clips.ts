import { standingQuery } from '../engine/core/queries.ts';
import type { System } from '../engine/core/schedule.ts';
import { SKELETON_STEP, TICK_SECONDS } from '../engine/core/time.ts';

const playing = standingQuery('Playback');

export const sampleClips: System = {
  name: 'sample-clips',
  run(world) {
    const { Playback } = world.components;
    for (const character of playing(world)) {
      const time = (world.tick - Playback.startTick[character]) * TICK_SECONDS;
      const goals = Playback.goals[character];
      const course = Playback.course[character];
      course.advance(TICK_SECONDS);
      for (let step = 0; step < goals.length; step++) {
        course.sample(Playback.motion[character].target, time + step * SKELETON_STEP, goals[step]);
      }
    }
  },
};
