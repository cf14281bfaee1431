import { hasComponent } from 'bitecs';
import { standingQuery } from '../engine/core/queries.ts';
import type { System } from '../engine/core/schedule.ts';
import { mixPostures } from '../engine/simulation/motion/clip.ts';
import { poseFigure } from '../engine/simulation/skeleton/kinematics.ts';

const displayed = standingQuery('Display', 'Musculoskeleton');

/** Blends the joints' rotations rather than the bones' poses, so that joints stay together. */
export const blendPoses: System = {
  name: 'blend-poses',
  run(world) {
    const { Anatomy, Display, Musculoskeleton } = world.components;
    for (const character of displayed(world)) {
      const { state, model } = Musculoskeleton.drive[character].skeleton;
      const posture = mixPostures(
        Display.lastPosture[character],
        state.posture,
        world.blend,
        Display.posture[character],
      );
      poseFigure(model.figure, posture, Display.poses[character]);
      if (Display.drawn[character] && hasComponent(world, character, Anatomy)) {
        Anatomy.retarget[character](Display.poses[character], Anatomy.drawnPoses[character]);
      }
    }
  },
};
