import { NO_OVERRIDE } from '../components/tendon.ts';
import { standingQuery } from '../engine/core/queries.ts';
import type { System } from '../engine/core/schedule.ts';

const muscled = standingQuery('Character', 'Playback', 'Musculoskeleton');

export const activateMuscles: System = {
  name: 'activate-muscles',
  run(world) {
    const { Character, Playback, Musculoskeleton, Tendon } = world.components;
    for (const character of muscled(world)) {
      const drive = Musculoskeleton.drive[character];
      const tendons = Character.tendons[character];
      for (let line = 0; line < tendons.length; line++) drive.lines.strengths[line] = Tendon.strength[tendons[line]];
      const goals = Playback.goals[character];
      drive.activate(goals[world.substep + 1], goals[world.substep]);
      for (let line = 0; line < tendons.length; line++) {
        const tendon = tendons[line];
        Tendon.activation[tendon] = drive.activations[line];
        if (Tendon.override[tendon] !== NO_OVERRIDE) Tendon.activation[tendon] = Tendon.override[tendon];
        Tendon.length[tendon] = drive.lines.lengths[line];
      }
    }
  },
};
