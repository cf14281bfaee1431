import { addEntity, type EntityId, hasComponent } from 'bitecs';
import { restPoses } from '../core/geometry/poses.ts';
import { createRetargeter, mapLines } from './anatomy/retarget.ts';
import { Tissue } from './tissue/tissue.ts';
import { type AnatomyModel, attach, detach, discardEntity, rowOf, type World } from './world.ts';

/**
 * Gives a character volumetric muscles, at rest in its present pose. Any that it has keep their entities, by name, since
 * a game may hold those or have put its own components on them.
 * @param presence At 0 they begin as plain skinning and settle as they fade in, which spares one frame that work.
 */
export function spawnAnatomy(
  world: World,
  character: EntityId,
  { body, packed }: AnatomyModel,
  presence = 1,
  tissue = createTissue(world, packed),
): void {
  const { Anatomy, Character, Skeleton, Muscle, TetVertices, Fibers, Constraints } = world.components;
  const skeleton = rowOf(Skeleton, character);
  const lines = mapLines(body, skeleton.figure);
  const retarget = createRetargeter(body, skeleton.figure);
  const poses = restPoses(body.rig.bones.length);
  retarget(skeleton.poses, poses);
  tissue.enabled = presence > 0;
  tissue.presence = presence;
  if (tissue.enabled) tissue.settle(poses);
  else tissue.pose(poses);

  const former = new Set(hasComponent(world, character, Anatomy) ? Anatomy.muscles[character] : []);
  const muscles = packed.muscles.map(({ vertices, tets, anchors }, index) => {
    const { name } = body.muscles[index];
    const muscle = [...former].find((entity) => Muscle.name[entity] === name) ?? addEntity(world);
    const requested = former.delete(muscle) && TetVertices.requested[muscle];
    const tendons = lines[index].map((line) => Character.tendons[character][line]);
    attach(world, muscle, Muscle, { character, name, tendons });
    attach(world, muscle, TetVertices, { ...vertices, requested, positions: undefined, tick: Number.NaN });
    attach(world, muscle, Fibers, { ...tets, activation: 0 });
    return attach(world, muscle, Constraints, anchors);
  });
  for (const muscle of former) discardEntity(world, muscle);
  const drawnPoses = poses.slice();
  attach(world, character, Anatomy, {
    body,
    tissue,
    retarget,
    poses,
    drawnPoses,
    enabled: true,
    next: undefined,
    muscles,
  });
}

export function despawnAnatomy(world: World, character: EntityId): void {
  const { Anatomy } = world.components;
  Anatomy.tissue[character].dispose();
  for (const muscle of Anatomy.muscles[character]) discardEntity(world, muscle);
  detach(world, character, Anatomy);
}

/**
 * Starts the tissue afresh on the world's back end, as far faded as it was.
 * @returns False if there is no room, which leaves the old tissue as it is, and is noted in `world.outOfRoom`.
 */
export function replaceAnatomy(world: World, character: EntityId, model: AnatomyModel): boolean {
  const { Anatomy } = world.components;
  let tissue: Tissue;
  try {
    tissue = createTissue(world, model.packed);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    world.outOfRoom.set(character, error.message);
    Anatomy.next[character] = undefined;
    return false;
  }
  const { presence } = Anatomy.tissue[character];
  const [enabled, next] = [Anatomy.enabled[character], Anatomy.next[character]];
  Anatomy.tissue[character].dispose();
  spawnAnatomy(world, character, model, presence, tissue);
  Anatomy.tissue[character].presence = presence;
  Anatomy.enabled[character] = enabled;
  Anatomy.next[character] = next === model ? undefined : next;
  return true;
}

function createTissue({ backend }: World, packed: AnatomyModel['packed']): Tissue {
  if (!backend) throw new Error('The world has no back end for tissue.');
  return new Tissue(backend, packed);
}
