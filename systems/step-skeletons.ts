import { standingQuery } from '../engine/core/queries.ts';
import type { System } from '../engine/core/schedule.ts';
import { restartCharacter } from '../engine/simulation/spawn.ts';

const muscled = standingQuery('Character', 'Musculoskeleton');

export const stepSkeletons: System = {
  name: 'step-skeletons',
  run(world) {
    const { Character, Musculoskeleton, Tendon, Display } = world.components;
    for (const character of muscled(world)) {
      const drive = Musculoskeleton.drive[character];
      if (world.substep === 0) Display.lastPosture[character].set(drive.skeleton.state.posture);
      const { activeForces, passiveForces } = drive.lines;
      const tendons = Character.tendons[character];
      for (let line = 0; line < tendons.length; line++) {
        drive.activations[line] = Tendon.activation[tendons[line]];
        Tendon.force[tendons[line]] = drive.activations[line] * activeForces[line] + passiveForces[line];
      }
      if (!drive.move()) restartCharacter(world, character);
    }
  },
};
