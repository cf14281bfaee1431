import { standingQuery } from '../engine/simulation/queries.ts';
import type { System } from '../engine/simulation/world.ts';

const fleshed = standingQuery('Anatomy', 'Skeleton');

/** Carries the figure's motion and activations over to the volumetric body. */
export const poseAnatomy: System = {
  name: 'pose-anatomy',
  run(world) {
    const { Anatomy, Skeleton, Muscle, Fibers, Tendon } = world.components;
    for (const character of fleshed(world)) {
      const tissue = Anatomy.tissue[character];
      for (const muscle of Anatomy.muscles[character]) {
        const tendons = Muscle.tendons[muscle];
        let mean = 0;
        for (const tendon of tendons) mean += Tendon.activation[tendon] / tendons.length;
        if (!Number.isFinite(mean)) world.diverged.add(character);
        Fibers.activation[muscle] = Number.isFinite(mean) ? mean : 0;
      }
      Anatomy.retarget[character](Skeleton.poses[character], Anatomy.poses[character]);
      if (world.diverged.has(character)) tissue.reset(Anatomy.poses[character]);
      tissue.pose(Anatomy.poses[character]);
    }
  },
};
