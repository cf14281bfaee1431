import { addEntity, type EntityId, hasComponent } from 'bitecs';
import { NO_OVERRIDE } from '../../components/tendon.ts';
import { POSE_STRIDE } from '../core/geometry/poses.ts';
import { PHYSICS_REVISION } from '../core/physics-revision.ts';
import { SKELETON_STEPS_PER_TICK } from '../core/time.ts';
import { Lines } from './lines/lines.ts';
import {
  addController,
  makeAssisted,
  makePlayable,
  makePosed,
  makeSimulated,
  type Networks,
  type Player,
  type Reflexes,
} from './modes.ts';
import { Course, restGoal } from './motion/course.ts';
import type { Motion } from './motion/motion.ts';
import { startClip } from './reset.ts';
import { atRevision, type Figure } from './skeleton/figure.ts';
import type { MultibodyModel } from './skeleton/multibody.ts';
import { restSkeleton } from './skeleton/skeleton.ts';
import { despawnAnatomy } from './spawn-anatomy.ts';
import { attach, discardEntity, type World } from './world.ts';

/** What has been read and built for a character. Characters share all of it but their motion. */
export interface CharacterParts {
  readonly name: string;
  readonly figure: Figure;
  readonly motion: Motion;
  readonly heading?: number;
  /** How many ticks of its clip to take as played already. */
  readonly played?: number;
  /** With this it is simulated, and without it posed. */
  readonly physics?: MultibodyModel;
  /** With these it is assisted, or if it is playable, gets up by itself. */
  readonly reflexes?: Reflexes;
  readonly networks?: Networks;
  /** With this it is played: it makes its own steps, and its clip says only where it starts. */
  readonly player?: Player;
  /** Of the physics, where there is no controller to say. The default is the latest. */
  readonly revision?: number;
}

/** Adds a character, with its bones and tendons, in its clip's pose. */
export function spawnCharacter(world: World, parts: CharacterParts): EntityId {
  const { name, figure, motion, heading = 0, played = 0, physics, networks } = parts;
  const { Character, Skeleton, Musculoskeleton, Playback, Reference, DesiredTorque, Display } = world.components;
  const skeleton = restSkeleton(figure);
  const { posture, velocity } = skeleton.state;
  const revision = networks?.policy.physicsRevision ?? parts.revision ?? PHYSICS_REVISION;
  const lines = new Lines(atRevision(figure, revision));
  const { dofs } = lines.routes;

  const character = addEntity(world);
  const bones = spawnBones(world, character, figure, skeleton.poses);
  attach(world, character, Character, { name, bones, tendons: spawnTendons(world, character, figure) });
  attach(world, character, Skeleton, skeleton);
  attach(world, character, Musculoskeleton, {
    lines,
    activations: new Float64Array(figure.lines.length),
    torques: new Float64Array(dofs.length),
    held: new Float64Array(figure.lines.length),
    tensions: new Float64Array(figure.bones.length),
    revision,
    period: 1,
    totals: { steps: 0, residual: 0, desired: 0, activation: 0 },
  });
  attach(world, character, Playback, { motion, course: new Course(heading), startTick: world.tick, phase: 0 });
  const goals = Array.from({ length: SKELETON_STEPS_PER_TICK + 1 }, () => restGoal(figure));
  attach(world, character, Reference, { goals, offsets: new Float64Array(velocity.length) });
  attach(world, character, DesiredTorque, { torques: new Float64Array(dofs.length), dofs });
  if (parts.reflexes) attach(world, character, world.components.Reflexes, parts.reflexes);
  if (parts.reflexes && !parts.player) makeAssisted(world, character);
  else if (physics) makeSimulated(world, character, physics);
  else makePosed(world, character);
  if (networks) addController(world, character, networks);
  if (parts.player) makePlayable(world, character, parts.player);

  startClip(world, character, played);
  const drawn = { lastPosture: posture.slice(), posture: posture.slice(), poses: skeleton.poses.slice() };
  attach(world, character, Display, { ...drawn, period: 1, drawn: false });
  return character;
}

/** Stands a playable character that has just been spawned on the level as it now is. */
export function standOnLevel(world: World, character: EntityId): void {
  const { Display, Skeleton } = world.components;
  startClip(world, character, 0);
  for (const drawn of [Display.lastPosture, Display.posture]) drawn[character].set(Skeleton.state[character].posture);
  Display.poses[character].set(Skeleton.poses[character]);
}

/** Removes a character and all that it is made of. */
export function despawnCharacter(world: World, character: EntityId): void {
  const { Anatomy, Character, Physics } = world.components;
  if (hasComponent(world, character, Anatomy)) despawnAnatomy(world, character);
  if (hasComponent(world, character, Physics)) Physics.multibody[character].dispose();
  for (const entity of [...Character.bones[character], ...Character.tendons[character], character]) {
    discardEntity(world, entity);
  }
}

function spawnBones(world: World, character: EntityId, { bones }: Figure, poses: Float64Array): EntityId[] {
  return bones.map(({ name }, index) => {
    const pose = poses.subarray(index * POSE_STRIDE, (index + 1) * POSE_STRIDE);
    return attach(world, addEntity(world), world.components.Bone, { character, name, pose, tension: 0 });
  });
}

function spawnTendons(world: World, character: EntityId, { lines }: Figure): EntityId[] {
  const atRest = { excitation: 0, activation: 0, override: NO_OVERRIDE, strength: 1, bulge: 1, length: 0, force: 0 };
  return lines.map(({ name }) =>
    attach(world, addEntity(world), world.components.Tendon, { character, name, ...atRest }),
  );
}
