import { addComponent, addEntity, type EntityId, removeComponent } from 'bitecs';
import { restPoses } from '../core/geometry/poses.ts';
import { type AnatomyModel, clearSlots, discardEntity, type World } from '../core/world.ts';
import { createRetargeter, mapLines } from './anatomy/retarget.ts';
import type { Range } from './tissue/packing/pack.ts';
import { Tissue } from './tissue/tissue.ts';

/**
 * Gives a character volumetric muscles, at rest in its present pose.
 * @param presence At 0 they begin as plain skinning and settle as they fade in, which spares one frame that work.
 */
export function spawnAnatomy(world: World, character: EntityId, { body, packed }: AnatomyModel, presence = 1): void {
  if (!world.backend) throw new Error('The world has no back end for tissue.');
  const { Anatomy, Character, Musculoskeleton, Muscle, TetVertices, Fibers, Constraints } = world.components;
  const { skeleton } = Musculoskeleton.drive[character];
  const lines = mapLines(body, skeleton.model.figure);
  const retarget = createRetargeter(body, skeleton.model.figure);
  const poses = restPoses(body.rig.bones.length);
  const tissue = new Tissue(world.backend, packed);
  retarget(skeleton.poses, poses);
  tissue.enabled = presence > 0;
  tissue.presence = presence;
  if (tissue.enabled) tissue.settle(poses);
  else tissue.pose(poses);

  addComponent(world, character, Anatomy);
  Anatomy.body[character] = body;
  Anatomy.tissue[character] = tissue;
  Anatomy.retarget[character] = retarget;
  Anatomy.poses[character] = poses;
  Anatomy.drawnPoses[character] = poses.slice();
  Anatomy.enabled[character] = true;
  Anatomy.next[character] = undefined;
  Anatomy.muscles[character] = packed.muscles.map(({ vertices, tets, anchors }, index) => {
    const muscle = addEntity(world, Muscle, TetVertices, Fibers, Constraints);
    Muscle.character[muscle] = character;
    Muscle.name[muscle] = body.muscles[index].name;
    Muscle.tendons[muscle] = lines[index].map((line) => Character.tendons[character][line]);
    Fibers.activation[muscle] = 0;
    setRange(TetVertices, muscle, vertices);
    setRange(Fibers, muscle, tets);
    setRange(Constraints, muscle, anchors);
    return muscle;
  });
}

export function despawnAnatomy(world: World, character: EntityId): void {
  const { Anatomy } = world.components;
  Anatomy.tissue[character].dispose();
  for (const muscle of Anatomy.muscles[character]) discardEntity(world, muscle);
  clearSlots(Anatomy, character);
  removeComponent(world, character, Anatomy);
}

/** Starts the tissue afresh on the world's back end, as far faded as it was. */
export function replaceAnatomy(world: World, character: EntityId, model: AnatomyModel): void {
  const { Anatomy } = world.components;
  const { presence } = Anatomy.tissue[character];
  const [enabled, next] = [Anatomy.enabled[character], Anatomy.next[character]];
  despawnAnatomy(world, character);
  spawnAnatomy(world, character, model, presence);
  Anatomy.tissue[character].presence = presence;
  Anatomy.enabled[character] = enabled;
  Anatomy.next[character] = next === model ? undefined : next;
}

function setRange(component: { first: number[]; count: number[] }, entity: EntityId, { first, count }: Range): void {
  component.first[entity] = first;
  component.count[entity] = count;
}
