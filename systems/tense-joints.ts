import { standingQuery } from '../engine/simulation/queries.ts';
import type { System } from '../engine/simulation/world.ts';

const muscled = standingQuery('Character', 'Skeleton', 'Musculoskeleton');

/** Spreads each bone's tension to the joints beyond it. `follow-poses` then adds what a posed skeleton braces for. */
export const tenseJoints: System = {
  name: 'tense-joints',
  run(world) {
    const { Bone, Character, Musculoskeleton, Skeleton } = world.components;
    for (const character of muscled(world)) {
      const { bones } = Skeleton.figure[character];
      const tensions = Musculoskeleton.tensions[character];
      for (let bone = 0; bone < bones.length; bone++) {
        const inherited = bone > 0 ? tensions[bones[bone].parent] : 0;
        tensions[bone] = Math.max(Bone.tension[Character.bones[character][bone]] || 0, inherited);
      }
    }
  },
};
