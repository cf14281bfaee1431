import { hasComponent } from 'bitecs';
import { standingQuery } from '../engine/core/queries.ts';
import type { System } from '../engine/core/schedule.ts';
import { TICK_SECONDS } from '../engine/core/time.ts';

const following = standingQuery('Following', 'Playback');

/** For posed skeletons: reads where each is to be, and finds the joint torques that its motion needs. */
export const followPoses: System = {
  name: 'follow-poses',
  run(world) {
    const { Anatomy, Following, Playback } = world.components;
    for (const character of following(world)) {
      const follower = Following.follower[character];
      const { feed, state } = follower.skeleton;
      const time = (world.tick + 1 - Playback.startTick[character]) * TICK_SECONDS;
      const jumped = feed.host
        ? feed.readHost(feed.host, world.tick + 1, world.frameEnd)
        : feed.readClip(Playback.motion[character].reference, time, Playback.course[character].heading);
      if (jumped) state.posture.set(feed.posture);
      if (jumped && hasComponent(world, character, Anatomy)) {
        Anatomy.retarget[character](feed.poses, Anatomy.poses[character]);
        Anatomy.tissue[character].reset(Anatomy.poses[character]);
      }
      follower.begin();
    }
  },
};
