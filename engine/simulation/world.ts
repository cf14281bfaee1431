import type { QueryResult } from 'bitecs';
import {
  addComponent,
  createWorld as createEcsWorld,
  type EntityId,
  hasComponent,
  removeComponent,
  removeEntity,
} from 'bitecs';
import { createAnatomy } from '../../components/anatomy.ts';
import { createAssist } from '../../components/assist.ts';
import { createBone } from '../../components/bone.ts';
import { createCharacter } from '../../components/character.ts';
import { createCollider } from '../../components/collider.ts';
import { createCommand } from '../../components/command.ts';
import { createConstraints } from '../../components/constraints.ts';
import { createContacts } from '../../components/contacts.ts';
import { createController } from '../../components/controller.ts';
import { createDesiredTorque } from '../../components/desired-torque.ts';
import { createDisplay } from '../../components/display.ts';
import { createFallen } from '../../components/fallen.ts';
import { createFibers } from '../../components/fibers.ts';
import { createFollowing } from '../../components/following.ts';
import { createGait } from '../../components/gait.ts';
import { createHandover } from '../../components/handover.ts';
import { createHost } from '../../components/host.ts';
import { createLearned } from '../../components/learned.ts';
import { createMuscle } from '../../components/muscle.ts';
import { createMusculoskeleton } from '../../components/musculoskeleton.ts';
import { createPhysics } from '../../components/physics.ts';
import { createPlayback } from '../../components/playback.ts';
import { createReference } from '../../components/reference.ts';
import { createReflexes } from '../../components/reflexes.ts';
import { createSkeleton } from '../../components/skeleton.ts';
import { createSkins } from '../../components/skins.ts';
import { createTendon } from '../../components/tendon.ts';
import { createTetVertices } from '../../components/tet-vertices.ts';
import { createTracker } from '../../components/tracker.ts';
import type { Schedule as ScheduleOf, System as SystemOf } from '../core/schedule.ts';
import type { Body } from './anatomy/body.ts';
import type { FeedForward } from './control/feed-forward.ts';
import type { MuscleNetwork } from './control/muscle-network.ts';
import type { Policy } from './control/policy.ts';
import type { StablePd } from './control/stable-pd.ts';
import type { InverseDynamics } from './follow/inverse-dynamics.ts';
import type { HostPose, PoseStream } from './follow/pose-stream.ts';
import type { Support } from './follow/support.ts';
import { DEFAULT_FLOOR, spawnCollider } from './level/colliders.ts';
import type { Lines } from './lines/lines.ts';
import type { Clip } from './motion/clip.ts';
import type { Course, Goal } from './motion/course.ts';
import type { Motion } from './motion/motion.ts';
import type { GaitPolicy } from './play/policy.ts';
import type { Stepper } from './play/stepper.ts';
import type { Figure } from './skeleton/figure.ts';
import type { MotionState } from './skeleton/kinematics.ts';
import type { Multibody, MultibodyModel } from './skeleton/multibody.ts';
import type { PushQueue } from './skeleton/pushes.ts';
import type { LearnedModel } from './skin/learned-model.ts';
import type { TissueBackend } from './tissue/backend.ts';
import type { PackedTissue } from './tissue/packing/pack.ts';
import type { Tissue } from './tissue/tissue.ts';

/** What characters of one body, quality and settings share. */
export interface AnatomyModel {
  readonly body: Body;
  readonly packed: PackedTissue;
}

/** One kind of flesh that a character can have. `key` is the same for all that share it. */
export type FleshSource = { readonly key: object } & (
  | { readonly anatomy: AnatomyModel }
  | { readonly learned: LearnedModel }
);

/** Each world has its own storage, so two runtimes never share an entity's slot. */
export function createWorld() {
  const world = createEcsWorld({
    components: {
      Character: createCharacter(),
      Bone: createBone(),
      Tendon: createTendon(),
      Skeleton: createSkeleton<Figure, MotionState, PushQueue>(),
      Musculoskeleton: createMusculoskeleton<Lines>(),
      Playback: createPlayback<Motion, Course>(),
      Reference: createReference<Goal>(),
      DesiredTorque: createDesiredTorque(),
      Following: createFollowing<PoseStream, InverseDynamics, Support>(),
      Host: createHost<HostPose>(),
      Physics: createPhysics<Multibody, StablePd>(),
      Controller: createController<Policy, MuscleNetwork, FeedForward>(),
      Command: createCommand(),
      Gait: createGait<Stepper, GaitPolicy>(),
      Tracker: createTracker<PoseStream, InverseDynamics, Support>(),
      Assist: createAssist(),
      Reflexes: createReflexes<MultibodyModel, Clip>(),
      Fallen: createFallen(),
      Handover: createHandover(),
      Contacts: createContacts(),
      Collider: createCollider(),
      Display: createDisplay(),
      Anatomy: createAnatomy<Body, Tissue, AnatomyModel>(),
      Muscle: createMuscle(),
      TetVertices: createTetVertices(),
      Fibers: createFibers(),
      Constraints: createConstraints(),
      Learned: createLearned<LearnedModel>(),
      Skins: createSkins<FleshSource>(),
    },
    /** The lists of `standingQuery`, each at its own number. */
    queries: [] as (QueryResult | undefined)[],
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
    /** The characters whose new tissue there was no room for, each with the message, until the runtime has reported them. */
    outOfRoom: new Map<EntityId, string>(),
    /** The serial of the collider that was added last. */
    lastCollider: DEFAULT_FLOOR.serial,
  });
  spawnCollider(world, DEFAULT_FLOOR);
  return world;
}

export type World = ReturnType<typeof createWorld>;
export type System = SystemOf<World>;
export type Schedule = ScheduleOf<World>;

/** A component is columns, and an entity's id is its place in each. */
type Columns = Record<string, unknown[]>;
export type Row<Component extends Columns> = { readonly [Column in keyof Component]: Component[Column][number] };

/** Adds a component to an entity, with a value for each of its columns. */
export function attach<Component extends Columns>(
  world: World,
  entity: EntityId,
  component: Component,
  row: Row<Component>,
): EntityId {
  addComponent(world, entity, component);
  // An indexed store that had met columns of objects would have V8 box every number in the others.
  for (const column in component) Reflect.set(component[column], entity, row[column]);
  return entity;
}

/** Takes a component off an entity that has it, and lets go of the objects in its row, which bitecs would leave there. */
export function detach(world: World, entity: EntityId, component: Columns): void {
  if (!hasComponent(world, entity, component)) return;
  for (const column of Object.values(component)) {
    if (typeof Reflect.get(column, entity) !== 'number') Reflect.set(column, entity, undefined);
  }
  removeComponent(world, entity, component);
}

/** It allocates, so a tick reads columns instead. */
export function rowOf<Component extends Columns>(component: Component, entity: EntityId): Row<Component> {
  return Object.fromEntries(
    Object.entries(component).map(([name, column]) => [name, Reflect.get(column, entity)]),
  ) as Row<Component>;
}

export function discardEntity(world: World, entity: EntityId): void {
  for (const component of Object.values(world.components)) detach(world, entity, component);
  removeEntity(world, entity);
}
