import { createWorld as createEcsWorld, type EntityId, hasComponent, removeEntity } from 'bitecs';
import { createAnatomy } from '../../components/anatomy.ts';
import { createBone } from '../../components/bone.ts';
import { createCharacter } from '../../components/character.ts';
import { createConstraints } from '../../components/constraints.ts';
import { createController } from '../../components/controller.ts';
import { createDisplay } from '../../components/display.ts';
import { createFibers } from '../../components/fibers.ts';
import { createFollowing } from '../../components/following.ts';
import { createMuscle } from '../../components/muscle.ts';
import { createMusculoskeleton } from '../../components/musculoskeleton.ts';
import { createPlayback } from '../../components/playback.ts';
import { createSkins } from '../../components/skins.ts';
import { createTendon } from '../../components/tendon.ts';
import { createTetVertices } from '../../components/tet-vertices.ts';
import type { Motion } from '../authoring/motion/prepare.ts';
import type { Body } from '../simulation/anatomy/body.ts';
import type { Drive } from '../simulation/control/drive.ts';
import type { Policy } from '../simulation/control/policy.ts';
import type { Follower } from '../simulation/follow/follower.ts';
import type { Course, Goal } from '../simulation/motion/course.ts';
import type { TissueBackend } from '../simulation/tissue/backend.ts';
import type { PackedTissue } from '../simulation/tissue/packing/pack.ts';
import type { Tissue } from '../simulation/tissue/tissue.ts';

/** What characters of one body, quality and settings share. */
export interface AnatomyModel {
  readonly body: Body;
  readonly packed: PackedTissue;
}

/** Each world has its own storage, so two runtimes never share an entity's slot. */
export function createWorld() {
  return createEcsWorld({
    components: {
      Character: createCharacter(),
      Bone: createBone(),
      Tendon: createTendon(),
      Playback: createPlayback<Motion, Course, Goal>(),
      Musculoskeleton: createMusculoskeleton<Drive | Follower>(),
      Following: createFollowing<Follower>(),
      Controller: createController<Policy>(),
      Display: createDisplay(),
      Anatomy: createAnatomy<Body, Tissue, AnatomyModel>(),
      Muscle: createMuscle(),
      TetVertices: createTetVertices(),
      Fibers: createFibers(),
      Constraints: createConstraints(),
      Skins: createSkins(),
    },
    /** How many ticks have been completed. */
    tick: 0,
    /** Within a group of substeps, which pass this is, from 0. */
    substep: 0,
    /** The host's time at the end of the frame that is being run, in ticks. */
    frameEnd: 0,
    /** For the systems that prepare a drawn frame: where it lies between the last two ticks, from 0 to 1. */
    blend: 1,
    /** Where all tissue runs, once there is any. */
    backend: undefined as TissueBackend | undefined,
    /** The characters whose simulation blew up in this tick, and that were reset. */
    diverged: new Set<EntityId>(),
  });
}

export type World = ReturnType<typeof createWorld>;

/** Removes an entity, and lets go of the objects in its slots, which bitecs would leave there. */
export function discardEntity(world: World, entity: EntityId): void {
  for (const component of Object.values(world.components)) {
    if (hasComponent(world, entity, component)) clearSlots(component, entity);
  }
  removeEntity(world, entity);
}

export function clearSlots(component: object, entity: EntityId): void {
  for (const column of Object.values(component)) if (typeof column[entity] !== 'number') column[entity] = undefined;
}
