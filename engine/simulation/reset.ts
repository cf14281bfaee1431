import { type EntityId, hasComponent } from 'bitecs';
import { vec3d } from 'wgpu-matrix';
import { NO_OVERRIDE } from '../../components/tendon.ts';
import { SKELETON_STEPS_PER_TICK, TICK_SECONDS } from '../core/time.ts';
import { clipBelt } from './assist/treadmill.ts';
import type { Goal } from './motion/course.ts';
import { takeBackAssist } from './play/falls.ts';
import { levelOf } from './queries.ts';
import { floorClearance, type MotionState, poseFigure } from './skeleton/kinematics.ts';
import { detach, rowOf, type World } from './world.ts';

/** Puts a character in its clip's pose and motion, with `played` ticks of it behind. */
export function startClip(world: World, character: EntityId, played: number): void {
  const { Playback, Reference } = world.components;
  const [goal] = Reference.goals[character];
  Playback.startTick[character] = world.tick - played;
  sampleClip(world, character, goal);
  resetCharacter(world, character, goal);
}

function sampleClip(world: World, character: EntityId, goal: Goal): void {
  const { Playback } = world.components;
  const time = (world.tick - Playback.startTick[character]) * TICK_SECONDS;
  Playback.course[character].sample(Playback.motion[character].target, time, goal);
  if (hasComponent(world, character, world.components.Tracker)) {
    vec3d.subtract(goal.velocity, clipBelt(world, character, new Float64Array(3)), goal.velocity);
  }
}

/** Puts a character that has diverged back in its reference's pose, where it last stood. Its tissue follows in this tick. */
export function recoverCharacter(world: World, character: EntityId): void {
  const { Character, Fallen, Gait, Reference, Skeleton, Tendon, Tracker } = world.components;
  for (const tendon of Character.tendons[character]) {
    if (!Number.isFinite(Tendon.strength[tendon])) Tendon.strength[tendon] = 1;
    if (!Number.isFinite(Tendon.override[tendon])) Tendon.override[tendon] = NO_OVERRIDE;
  }
  const goals = Reference.goals[character];
  const goal = goals[SKELETON_STEPS_PER_TICK];
  const tracks = hasComponent(world, character, Tracker) && !hasComponent(world, character, Gait);
  const ground = tracks ? Tracker.shift[character][1] : 0;
  const wasFallen = hasComponent(world, character, Fallen);
  // A fallen tracker's reference is a reflex, and not its clip.
  if (tracks && wasFallen) {
    sampleClip(world, character, goal);
    goal.posture[1] += ground;
  }
  const [x, , z] = Skeleton.state[character].posture;
  resetCharacter(world, character, { posture: goal.posture.with(0, x).with(2, z), velocity: goal.velocity });
  if (tracks) {
    Tracker.shift[character][1] = ground;
    Tracker.aim[character][1] -= ground;
  }
  // The rest of this tick is steered and judged by these.
  for (const { posture, velocity } of wasFallen ? goals : []) {
    posture.set(Skeleton.state[character].posture);
    velocity.set(Skeleton.state[character].velocity);
  }
  world.diverged.add(character);
}

/** Starts afresh from `start`, with slack muscles. Pushes end, but loads stay. */
function resetCharacter(world: World, character: EntityId, start: MotionState): void {
  const { Character, Following, Gait, Musculoskeleton, Physics, Playback, Reference, Skeleton, Tendon } =
    world.components;
  const { figure, state, poses, pushes } = rowOf(Skeleton, character);
  pushes.pending = [];
  if (hasComponent(world, character, Gait)) {
    takeBackAssist(world, character);
    Gait.stepper[character].place(levelOf(world), Playback.course[character].heading, start.posture);
  } else if (hasComponent(world, character, Physics)) {
    const { placed } = Playback.motion[character].target;
    const keepsHeight = placed || hasComponent(world, character, world.components.Tracker);
    Physics.multibody[character].reset(start, keepsHeight ? 0 : -floorClearance(figure, start.posture));
  } else {
    state.posture.set(start.posture);
    state.velocity.set(start.velocity);
    poseFigure(figure, state.posture, poses);
    Following.stream[character].restart(state.posture);
  }
  forgetFall(world, character);
  Reference.offsets[character].fill(0);
  Musculoskeleton.activations[character].fill(0);
  const lines = Musculoskeleton.lines[character];
  lines.update(poses);
  for (const [line, tendon] of Character.tendons[character].entries()) {
    Tendon.excitation[tendon] = Tendon.activation[tendon] = 0;
    Tendon.length[tendon] = lines.lengths[line];
    Tendon.force[tendon] = lines.passiveForces[line];
  }
}

function forgetFall(world: World, character: EntityId): void {
  const { Assist, Fallen, Handover, Skeleton, Tracker } = world.components;
  for (const component of [Fallen, Handover]) detach(world, character, component);
  if (hasComponent(world, character, Assist)) Assist.poise[character] = 1;
  if (!hasComponent(world, character, Tracker)) return;
  const { posture } = Skeleton.state[character];
  Tracker.stream[character].restart(posture);
  Tracker.aim[character].set(posture);
  Tracker.shift[character].fill(0);
  Tracker.strain[character] = Tracker.missedTicks[character] = 0;
}
