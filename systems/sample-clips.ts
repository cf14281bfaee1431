import { hasComponent } from 'bitecs';
import { SKELETON_STEP, SKELETON_STEPS_PER_TICK, TICK_SECONDS } from '../engine/core/time.ts';
import { clipPhase } from '../engine/simulation/motion/clip.ts';
import { followsCalibrated, standingQuery } from '../engine/simulation/queries.ts';
import type { System, World } from '../engine/simulation/world.ts';

const playing = standingQuery('Playback');
const simulated = standingQuery('Playback', 'Reference', 'Physics');
const posed = standingQuery('Playback', 'Reference', 'Following');

/** Writes each `Reference` from its clip, or from the host's skeleton. */
export const sampleClips: System = {
  name: 'sample-clips',
  run(world) {
    const { Following, Host, Playback, Reference } = world.components;
    for (const character of playing(world)) {
      Playback.course[character].advance(TICK_SECONDS);
      Playback.phase[character] = clipPhase(Playback.motion[character].target, clipTime(world, character));
    }
    for (const character of simulated(world)) {
      const goals = Reference.goals[character];
      for (let step = 0; step < goals.length; step++) {
        const time = clipTime(world, character) + step * SKELETON_STEP;
        Playback.course[character].sample(Playback.motion[character].target, time, goals[step]);
      }
    }
    for (const character of posed(world)) {
      const stream = Following.stream[character];
      const { heading } = Playback.course[character];
      const { reference } = Playback.motion[character];
      if (hasComponent(world, character, Host)) stream.readHost(Host.read[character], world.tick + 1, world.frameEnd);
      else stream.readClip(reference, clipTime(world, character, 1), heading, followsCalibrated(world, character));
      Reference.goals[character][SKELETON_STEPS_PER_TICK].posture.set(stream.posture);
    }
  },
};

const clipTime = (world: World, character: number, ticksAhead = 0): number =>
  (world.tick + ticksAhead - world.components.Playback.startTick[character]) * TICK_SECONDS;
