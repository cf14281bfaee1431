import { hasComponent } from 'bitecs';
import { mixPostures } from '../engine/simulation/motion/clip.ts';
import { standingQuery } from '../engine/simulation/queries.ts';
import { poseFigure } from '../engine/simulation/skeleton/kinematics.ts';
import type { System } from '../engine/simulation/world.ts';

const displayed = standingQuery('Display', 'Skeleton');

/** Blends the joints' rotations rather than the bones' poses, so that joints stay together. */
export const blendPoses: System = {
  name: 'blend-poses',
  run(world) {
    const { Anatomy, Display, Skeleton } = world.components;
    for (const character of displayed(world)) {
      const posture = mixPostures(
        Display.lastPosture[character],
        Skeleton.state[character].posture,
        world.blend,
        Display.posture[character],
      );
      poseFigure(Skeleton.figure[character], posture, Display.poses[character]);
      if (Display.drawn[character] && hasComponent(world, character, Anatomy)) {
        Anatomy.retarget[character](Display.poses[character], Anatomy.drawnPoses[character]);
      }
    }
  },
};
