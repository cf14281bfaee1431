import { type EntityId, hasComponent } from 'bitecs';
import { SKELETON_STEP, SKELETON_STEPS_PER_TICK, TICK_SECONDS } from '../engine/core/time.ts';
import { stateOf } from '../engine/simulation/assist/falls.ts';
import { applyHandover } from '../engine/simulation/assist/handover.ts';
import type { PoseStream } from '../engine/simulation/follow/pose-stream.ts';
import { clipPhase } from '../engine/simulation/motion/clip.ts';
import { followsCalibrated, standingQuery } from '../engine/simulation/queries.ts';
import type { System, World } from '../engine/simulation/world.ts';

const playing = standingQuery('Playback');
const simulated = standingQuery('Playback', 'Reference', 'Physics');
const posed = standingQuery('Playback', 'Reference', 'Following');
const tracking = standingQuery('Playback', 'Tracker', 'Reflexes');

/** Writes each `Reference` from its clip, or from the host's skeleton. A tracker that has fallen reads a reflex. */
export const sampleClips: System = {
  name: 'sample-clips',
  run(world) {
    const { Fallen, Following, Gait, Playback, Reference, Reflexes, Skeleton, Tracker } = world.components;
    for (const character of playing(world)) {
      if (hasComponent(world, character, Gait)) continue;
      Playback.course[character].advance(TICK_SECONDS);
      Playback.phase[character] = clipPhase(Playback.motion[character].target, clipTime(world, character));
    }
    for (const character of simulated(world)) {
      if (hasComponent(world, character, Tracker) || hasComponent(world, character, Gait)) continue;
      const goals = Reference.goals[character];
      for (let step = 0; step < goals.length; step++) {
        const time = clipTime(world, character) + step * SKELETON_STEP;
        Playback.course[character].sample(Playback.motion[character].target, time, goals[step]);
      }
    }
    for (const character of posed(world)) {
      const { posture } = Reference.goals[character][SKELETON_STEPS_PER_TICK];
      posture.set(read(world, character, Following.stream[character]));
      applyHandover(world, character, Skeleton.state[character].posture, posture);
    }
    for (const character of tracking(world)) {
      const stream = Tracker.stream[character];
      const state = stateOf(world, character);
      if (state === 'upright') read(world, character, stream);
      else {
        const clip = (state === 'rising' ? Reflexes.rises : Reflexes.falls)[character][Fallen.clip[character]];
        stream.readClip(clip, (Fallen.ticks[character] + 1) * TICK_SECONDS, Fallen.heading[character], true);
      }
    }
  },
};

function read(world: World, character: EntityId, stream: PoseStream): Float64Array {
  const { Host, Playback } = world.components;
  const { heading } = Playback.course[character];
  if (hasComponent(world, character, Host)) stream.readHost(Host.read[character], world.tick + 1, world.frameEnd);
  else
    stream.readClip(
      Playback.motion[character].reference,
      clipTime(world, character, 1),
      heading,
      followsCalibrated(world, character),
    );
  return stream.posture;
}

const clipTime = (world: World, character: number, ticksAhead = 0): number =>
  (world.tick + ticksAhead - world.components.Playback.startTick[character]) * TICK_SECONDS;
