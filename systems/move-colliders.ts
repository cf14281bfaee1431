import { approach } from '../engine/simulation/level/colliders.ts';
import { levelOf } from '../engine/simulation/queries.ts';
import type { System } from '../engine/simulation/world.ts';

/** Brings each collider to its target, evenly over the ticks of this frame, which gives it the velocity that it pushes with. */
export const moveColliders: System = {
  name: 'move-colliders',
  run(world) {
    const { colliders, Collider } = levelOf(world);
    const ticks = Math.max(Math.ceil(world.frameEnd - world.tick), 1);
    for (let i = 0; i < colliders.length; i++) {
      const collider = colliders[i];
      approach(Collider.pose[collider], Collider.target[collider], ticks, Collider.velocity[collider]);
    }
  },
};
