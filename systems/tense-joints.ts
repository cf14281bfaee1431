import { hasComponent } from 'bitecs';
import { stateOf } from '../engine/simulation/assist/falls.ts';
import { standingQuery } from '../engine/simulation/queries.ts';
import type { System } from '../engine/simulation/world.ts';

const muscled = standingQuery('Character', 'Skeleton', 'Musculoskeleton');

/** A tracker that has lost all its poise to a hit tenses this much. Not as it falls, which would slow its arms. */
const STARTLE = 0.35;

/** Spreads each bone's tension to the joints beyond it. `follow-poses` then adds what a posed skeleton braces for. */
export const tenseJoints: System = {
  name: 'tense-joints',
  run(world) {
    const { Assist, Bone, Character, Musculoskeleton, Skeleton, Tracker } = world.components;
    for (const character of muscled(world)) {
      const { bones } = Skeleton.figure[character];
      const tensions = Musculoskeleton.tensions[character];
      const braces = hasComponent(world, character, Tracker) && stateOf(world, character) === 'upright';
      const startle = braces ? STARTLE * (1 - Assist.poise[character]) : 0;
      for (let bone = 0; bone < bones.length; bone++) {
        const inherited = bone > 0 ? tensions[bones[bone].parent] : startle;
        tensions[bone] = Math.max(Bone.tension[Character.bones[character][bone]] || 0, inherited);
      }
    }
  },
};
