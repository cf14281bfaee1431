import { NO_OVERRIDE } from '../components/tendon.ts';
import { clamp } from '../engine/core/math.ts';
import { SKELETON_STEP } from '../engine/core/time.ts';
import { ACTIVATION_TIME, remaining } from '../engine/simulation/lines/activation.ts';
import { musclesAreDue, standingQuery } from '../engine/simulation/queries.ts';
import type { System } from '../engine/simulation/world.ts';

const muscled = standingQuery('Character', 'Musculoskeleton');

/** Each activation goes as far towards its excitation as a muscle can rise or fall in the time. An override is instant. */
export const activateMuscles: System = {
  name: 'activate-muscles',
  run(world) {
    const { Character, Musculoskeleton, Tendon } = world.components;
    for (const character of muscled(world)) {
      if (!musclesAreDue(world, character)) continue;
      const seconds = Musculoskeleton.period[character] * SKELETON_STEP;
      const rise = 1 - remaining(seconds, ACTIVATION_TIME.rise);
      const fall = 1 - remaining(seconds, ACTIVATION_TIME.fall);
      const activations = Musculoskeleton.activations[character];
      const tendons = Character.tendons[character];
      for (let line = 0; line < tendons.length; line++) {
        const tendon = tendons[line];
        const a = activations[line];
        Tendon.activation[tendon] = clamp(Tendon.excitation[tendon], a - fall * a, a + rise * (1 - a));
        if (Tendon.override[tendon] !== NO_OVERRIDE) Tendon.activation[tendon] = Tendon.override[tendon];
      }
    }
  },
};
