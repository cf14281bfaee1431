import { standingQuery } from '../engine/core/queries.ts';
import type { System } from '../engine/core/schedule.ts';

const fleshed = standingQuery('Anatomy', 'Musculoskeleton');

/** Carries the figure's motion and activations over to the volumetric body. */
export const poseAnatomy: System = {
  name: 'pose-anatomy',
  run(world) {
    const { Anatomy, Musculoskeleton, Muscle, Fibers, Tendon } = world.components;
    for (const character of fleshed(world)) {
      const tissue = Anatomy.tissue[character];
      const muscles = Anatomy.muscles[character];
      for (let index = 0; index < muscles.length; index++) {
        const tendons = Muscle.tendons[muscles[index]];
        let mean = 0;
        for (const tendon of tendons) mean += Tendon.activation[tendon] / tendons.length;
        if (!Number.isFinite(mean)) world.diverged.add(character);
        tissue.activations[index] = Fibers.activation[muscles[index]] = Number.isFinite(mean) ? mean : 0;
      }
      Anatomy.retarget[character](Musculoskeleton.drive[character].skeleton.poses, Anatomy.poses[character]);
      if (world.diverged.has(character)) tissue.reset(Anatomy.poses[character]);
      tissue.pose(Anatomy.poses[character]);
    }
  },
};
