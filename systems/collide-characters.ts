import { type EntityId, hasComponent } from 'bitecs';
import { vec3d } from 'wgpu-matrix';
import { collideFigures } from '../engine/simulation/level/collide-figures.ts';
import { standingQuery } from '../engine/simulation/queries.ts';
import { rowOf, type System, type World } from '../engine/simulation/world.ts';

const tracking = standingQuery('Tracker');
const characters = standingQuery('Character', 'Skeleton');

/** Roots that are further apart than `most` cannot touch, and ones nearer than `least` were put in one place. Metres. */
const APART = { least: 0.12, most: 2.5 };

/** An assisted character meets every other. Both feel it, unless the other is posed. */
export const collideCharacters: System = {
  name: 'collide-characters',
  run(world) {
    const { Skeleton, Tracker } = world.components;
    for (const character of tracking(world)) {
      for (const other of characters(world)) {
        if (other <= character && hasComponent(world, other, Tracker)) continue;
        const apart = vec3d.distance(Skeleton.state[character].posture, Skeleton.state[other].posture);
        if (apart > APART.least && apart < APART.most) collide(world, [character, other]);
      }
    }
  },
};

function collide(world: World, pair: readonly EntityId[]): void {
  const { Character, Physics, Skeleton } = world.components;
  collideFigures(
    rowOf(Skeleton, pair[0]),
    rowOf(Skeleton, pair[1]),
    ({ bones, point, normal, gap, velocities, force }) => {
      for (const [own, character] of pair.entries()) {
        if (!hasComponent(world, character, Physics)) continue;
        const [other, sign] = [1 - own, 1 - 2 * own];
        Physics.multibody[character].bumps.push({
          bone: bones[own],
          collider: Character.bones[pair[other]][bones[other]],
          point,
          normal: vec3d.scale(normal, sign),
          gap,
          velocity: velocities[other],
          force: vec3d.scale(force, sign),
        });
      }
    },
  );
}
