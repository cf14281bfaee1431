import { heldActivation } from '../engine/simulation/lines/series-elasticity.ts';
import { musclesAreDue, standingQuery } from '../engine/simulation/queries.ts';
import type { System } from '../engine/simulation/world.ts';

const muscled = standingQuery('Character', 'Skeleton', 'Musculoskeleton');

/** From the bones' poses and each tendon's strength: its length, its moment arms, and the force that it can give. */
export const measureTendons: System = {
  name: 'measure-tendons',
  run(world) {
    const { Character, Musculoskeleton, Skeleton, Tendon } = world.components;
    for (const character of muscled(world)) {
      if (!musclesAreDue(world, character)) continue;
      const lines = Musculoskeleton.lines[character];
      const tendons = Character.tendons[character];
      for (let line = 0; line < tendons.length; line++) lines.strengths[line] = Tendon.strength[tendons[line]];
      lines.update(Skeleton.poses[character]);
      const held = Musculoskeleton.held[character];
      for (let line = 0; line < tendons.length; line++) {
        Tendon.length[tendons[line]] = lines.lengths[line];
        held[line] = heldActivation(lines, line, Tendon.force[tendons[line]]);
      }
    }
  },
};
