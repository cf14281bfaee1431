import { addComponent, addEntity, type EntityId, hasComponent } from 'bitecs';
import { NO_OVERRIDE } from '../../components/tendon.ts';
import type { Motion } from '../authoring/motion/prepare.ts';
import { POSE_STRIDE } from '../core/geometry/poses.ts';
import { SKELETON_STEPS_PER_TICK, TICK_SECONDS } from '../core/time.ts';
import { discardEntity, type World } from '../core/world.ts';
import { Drive, type DriveModel, type Recruiter } from './control/drive.ts';
import type { Policy } from './control/policy.ts';
import type { Follower, FollowModel } from './follow/follower.ts';
import { Course, restGoal } from './motion/course.ts';
import { despawnAnatomy } from './spawn-anatomy.ts';

export interface CharacterParts {
  readonly name: string;
  readonly model: DriveModel | FollowModel;
  readonly motion: Motion;
  readonly heading: number;
  /** How many ticks of its clip to take as played already. */
  readonly played: number;
  /** These two keep nothing between calls, so characters share them. */
  readonly recruiter: Recruiter;
  readonly policy: Policy | undefined;
}

/** Adds a character, with its bones and tendons, in its clip's pose. */
export function spawnCharacter(world: World, parts: CharacterParts): EntityId {
  const { name, model, motion, heading, played, recruiter, policy } = parts;
  const { Character, Playback, Musculoskeleton, Controller, Following, Display } = world.components;
  const drive = 'createFollower' in model ? model.createFollower() : new Drive(model, recruiter);
  const { figure } = drive.lines;
  const goals = Array.from({ length: SKELETON_STEPS_PER_TICK + 1 }, () => restGoal(figure));
  const course = new Course(heading);
  course.sample(motion.target, played * TICK_SECONDS, goals[0]);
  drive.reset(goals[0], motion.target.placed);
  drive.lines.update(drive.skeleton.poses);

  const character = addEntity(world, Character, Playback, Musculoskeleton, Display);
  Character.name[character] = name;
  Character.bones[character] = spawnBones(world, character, drive);
  Character.tendons[character] = spawnTendons(world, character, drive);
  Playback.motion[character] = motion;
  Playback.course[character] = course;
  Playback.startTick[character] = world.tick - played;
  Playback.goals[character] = goals;
  Musculoskeleton.drive[character] = drive;
  Display.lastPosture[character] = drive.skeleton.state.posture.slice();
  Display.posture[character] = drive.skeleton.state.posture.slice();
  Display.poses[character] = drive.skeleton.poses.slice();
  Display.drawn[character] = false;
  if (!(drive instanceof Drive)) {
    addComponent(world, character, Following);
    Following.follower[character] = drive;
  }
  if (policy) {
    addComponent(world, character, Controller);
    Controller.policy[character] = policy;
  }
  return character;
}

/** Puts a character that has diverged back in its clip's pose, where it last stood. Its tissue follows in this tick. */
export function restartCharacter(world: World, character: EntityId): void {
  const { Character, Playback, Musculoskeleton, Tendon } = world.components;
  const drive = Musculoskeleton.drive[character];
  const { posture, velocity } = Playback.goals[character][world.substep + 1];
  const [x, , z] = drive.skeleton.state.posture;
  drive.reset({ posture: posture.with(0, x).with(2, z), velocity }, Playback.motion[character].target.placed);
  for (const tendon of Character.tendons[character]) {
    Tendon.activation[tendon] = Tendon.force[tendon] = 0;
    if (!Number.isFinite(Tendon.strength[tendon])) Tendon.strength[tendon] = 1;
    if (!Number.isFinite(Tendon.override[tendon])) Tendon.override[tendon] = NO_OVERRIDE;
  }
  world.diverged.add(character);
}

/** Removes a character and all that it is made of. */
export function despawnCharacter(world: World, character: EntityId): void {
  const { Anatomy, Character, Musculoskeleton } = world.components;
  if (hasComponent(world, character, Anatomy)) despawnAnatomy(world, character);
  Musculoskeleton.drive[character].skeleton.dispose();
  for (const entity of [...Character.bones[character], ...Character.tendons[character], character]) {
    discardEntity(world, entity);
  }
}

function spawnBones(world: World, character: EntityId, { skeleton }: Drive | Follower): EntityId[] {
  const { Bone } = world.components;
  return skeleton.model.figure.bones.map(({ name }, index) => {
    const bone = addEntity(world, Bone);
    Bone.character[bone] = character;
    Bone.name[bone] = name;
    Bone.pose[bone] = skeleton.poses.subarray(index * POSE_STRIDE, (index + 1) * POSE_STRIDE);
    return bone;
  });
}

function spawnTendons(world: World, character: EntityId, { lines }: Drive | Follower): EntityId[] {
  const { Tendon } = world.components;
  return lines.figure.lines.map(({ name }, index) => {
    const tendon = addEntity(world, Tendon);
    Tendon.character[tendon] = character;
    Tendon.name[tendon] = name;
    Tendon.activation[tendon] = 0;
    Tendon.override[tendon] = NO_OVERRIDE;
    Tendon.strength[tendon] = 1;
    Tendon.length[tendon] = lines.lengths[index];
    Tendon.force[tendon] = lines.passiveForces[index];
    return tendon;
  });
}
