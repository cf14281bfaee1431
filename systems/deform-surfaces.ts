import { standingQuery } from '../engine/simulation/queries.ts';
import type { System } from '../engine/simulation/world.ts';

const displayed = standingQuery('Anatomy', 'Display');

export const deformSurfaces: System = {
  name: 'deform-surfaces',
  run(world) {
    const { Anatomy, Display } = world.components;
    for (const character of displayed(world)) {
      if (!Display.drawn[character]) continue;
      const tissue = Anatomy.tissue[character];
      tissue.deformSurfaces(world.blend);
      tissue.solver.delayBones?.(Anatomy.drawnPoses[character], tissue.surfaceOrigin);
    }
  },
};
