import { type EntityId, hasComponent } from 'bitecs';
import { vec3d } from 'wgpu-matrix';
import { SKELETON_STEPS_PER_TICK, TICK_SECONDS } from '../engine/core/time.ts';
import { stateOf } from '../engine/simulation/assist/falls.ts';
import { fitFeet, groundUnderFeet, groundUnderRoot, PLANTED } from '../engine/simulation/assist/footing.ts';
import { applyHandover, beginHandover } from '../engine/simulation/assist/handover.ts';
import { limp } from '../engine/simulation/assist/limp.ts';
import { limit } from '../engine/simulation/assist/root-spring.ts';
import { clipBelt, soleSlip } from '../engine/simulation/assist/treadmill.ts';
import { followBelt } from '../engine/simulation/follow/touch.ts';
import { isDefaultFloor } from '../engine/simulation/level/level.ts';
import { mixPostures } from '../engine/simulation/motion/clip.ts';
import { levelOf, standingQuery } from '../engine/simulation/queries.ts';
import { standsOnFloor } from '../engine/simulation/skeleton/figure.ts';
import {
  floorClearance,
  type MotionState,
  type Posture,
  rotationAt,
  spinAt,
  velocityBetween,
} from '../engine/simulation/skeleton/kinematics.ts';
import type { System, World } from '../engine/simulation/world.ts';

const tracking = standingQuery('Tracker', 'Reference', 'Physics');

/** A reference gives way to where the body is, over the floor and on to higher or lower ground, in these times, seconds. */
const GIVE_TIME = { level: 0.5, up: 0.1, down: 0.04 };
/** A character that has been moved from its host makes its way back at this share of the host's speed. */
const CATCH_UP = 0.25;
/** A host that jumps to within this of its character has been moved to join it, metres. */
const REJOIN = 1;
/** Ground that is no higher than this is the clip's own floor, metres. */
const LEVEL = 0.005;
/** Radians a second. */
const FASTEST_TUMBLE = 1;

const [step, carried] = [new Float64Array(3), new Float64Array(3)];

/** Makes each tracker's `Reference` from the posture that `sample-clips` read, moved to where the world has put it. */
export const aimTrackers: System = {
  name: 'aim-trackers',
  run(world) {
    const { Reference, Skeleton, Tracker } = world.components;
    for (const character of tracking(world)) {
      const goals = Reference.goals[character];
      const { posture, velocity } = goals[SKELETON_STEPS_PER_TICK];
      const aim = Tracker.aim[character];
      const shift = Tracker.shift[character];
      posture.set(Tracker.stream[character].posture);
      const rate = stateOf(world, character) === 'upright' ? limp(world, character, posture) : 1;
      rejoin(world, character);
      const unfinished = applyHandover(world, character, aim, posture);
      velocityBetween(aim, posture, TICK_SECONDS, velocity);
      goals[0].posture.set(aim);
      aim.set(posture);
      giveWay(world, character, velocity, (1 - unfinished) * pace(world, character, rate));
      vec3d.add(posture, shift, posture);
      if (stateOf(world, character) === 'falling') letFall(Skeleton.state[character], goals[SKELETON_STEPS_PER_TICK]);
      if (stateOf(world, character) === 'falling')
        goals[0].posture.set(Skeleton.state[character].posture.subarray(0, rotationAt(1)));
      vec3d.addScaled(posture, velocity, -TICK_SECONDS, goals[0].posture);
      if (stateOf(world, character) === 'upright') standOnGround(world, character, [goals[0].posture, posture]);
      for (let at = 0; at < SKELETON_STEPS_PER_TICK; at++) {
        if (at > 0) mixPostures(goals[0].posture, posture, at / SKELETON_STEPS_PER_TICK, goals[at].posture);
        goals[at].velocity.set(velocity);
      }
    }
  },
};

/** Plays the clip at this rate for a tick. A host keeps its own. @returns The rate that it has. */
function pace(world: World, character: EntityId, rate: number): number {
  const { Host, Playback } = world.components;
  if (hasComponent(world, character, Host)) return 1;
  Playback.startTick[character] -= rate - 1;
  return rate;
}

/** A falling root is left to go its way, but not to somersault. */
function letFall(own: MotionState, goal: MotionState): void {
  for (let k = 0; k < rotationAt(1); k++) goal.posture[k] = own.posture[k];
  for (let k = 0; k < spinAt(1); k++) goal.velocity[k] = own.velocity[k];
  limit(goal.velocity, spinAt(0), FASTEST_TUMBLE);
}

/** Where the stream has jumped, or is of another clip, either the body goes to it or it comes to the body. */
function rejoin(world: World, character: EntityId): void {
  const { Fallen, Handover, Physics, Skeleton, Tracker } = world.components;
  const { posture, jumped } = Tracker.stream[character];
  const own = Skeleton.state[character].posture;
  const shift = Tracker.shift[character];
  const handsOver = hasComponent(world, character, Handover) && Handover.ticks[character] === 0;
  const isFar = jumped && !handsOver && vec3d.distance(posture, own) > REJOIN;
  if (!hasComponent(world, character, Fallen) && (Tracker.misplaced[character] || isFar)) {
    Physics.multibody[character].reset({ posture, velocity: Skeleton.state[character].velocity.fill(0) });
    shift.fill(0);
    Tracker.misplaced[character] = false;
  } else if (jumped || handsOver) {
    if (!handsOver) beginHandover(world, character);
    for (let k = 0; k < 3; k += 2) shift[k] = own[k] - posture[k];
  } else return;
  Tracker.aim[character].set(own);
  vec3d.subtract(own, shift, Tracker.aim[character]);
}

/**
 * Moves the shift, and adds to the reference's `velocity` the part of that move which the character is to walk.
 * @param covered The share of its stride that it is to cover, as legs that limp or are still taking it up cover less.
 */
function giveWay(world: World, character: EntityId, velocity: Float64Array, covered: number): void {
  const { Host, Skeleton, Tracker } = world.components;
  const shift = Tracker.shift[character];
  const aim = Tracker.aim[character];
  const own = Skeleton.state[character].posture;
  const belt = Tracker.belt[character];
  const state = stateOf(world, character);
  if (state === 'upright' && hasComponent(world, character, Host)) {
    if (soleSlip(Skeleton.figure[character], Tracker.stream[character].stencil, belt, step)) followBelt(belt, step, 1);
    vec3d.set(-shift[0] / GIVE_TIME.level, 0, -shift[2] / GIVE_TIME.level, step);
    limit(step, 0, CATCH_UP * Math.hypot(velocity[0], velocity[2]));
  } else {
    vec3d.negate(state === 'upright' ? clipBelt(world, character, belt) : belt.fill(0), step);
  }
  for (let k = 0; k < 3 && state === 'upright'; k += 2) step[k] += (covered - 1) * (velocity[k] + step[k]);
  const obstacle = Tracker.obstacle[character];
  const closing = -vec3d.dot(obstacle, velocity) - vec3d.dot(obstacle, step);
  if (state === 'upright' && closing > 0) vec3d.addScaled(step, obstacle, closing, step);
  const rise = riseOfGround(world, character);
  vec3d.add(step, carried, step);
  vec3d.add(velocity, step, velocity);
  for (let k = 0; k < 3; k += 2) {
    const lag = own[k] + TICK_SECONDS * velocity[k] - (aim[k] + shift[k]);
    shift[k] += TICK_SECONDS * (step[k] + lag / GIVE_TIME.level);
  }
  shift[1] += TICK_SECONDS * (carried[1] + rise / (rise > 0 ? GIVE_TIME.up : GIVE_TIME.down));
}

/** How much higher than its reference's floor the ground is. Also writes how fast that ground has it `carried`. */
function riseOfGround(world: World, character: EntityId): number {
  const { Skeleton, Tracker } = world.components;
  const figure = Skeleton.figure[character];
  const own = Skeleton.state[character].posture;
  const [aim, shift] = [Tracker.aim[character], Tracker.shift[character]];
  carried.fill(0);
  if (!standsOnFloor(figure) || (isBare(world) && shift[1] < LEVEL)) return -shift[1];
  if (stateOf(world, character) !== 'upright') {
    const ground = groundUnderRoot(levelOf(world), own, carried);
    return Number.isFinite(ground) ? ground - shift[1] : 0;
  }
  const ground = groundUnderFeet(levelOf(world), figure, vec3d.add(aim, shift, aim.slice()), carried);
  if (!Number.isFinite(ground)) return 0;
  if (!hasOwnHeights(world, character)) return ground - shift[1];
  carried.fill(0);
  const height = floorClearance(figure, aim);
  if (height > PLANTED && floorClearance(figure, own) - ground > PLANTED) return 0;
  return ground - shift[1] - (ground > LEVEL ? Math.max(height, 0) : 0);
}

function standOnGround(world: World, character: EntityId, postures: readonly Posture[]): void {
  if (isBare(world)) return;
  const floor = hasOwnHeights(world, character) ? undefined : world.components.Tracker.shift[character][1];
  for (const posture of postures) fitFeet(world, character, posture, floor);
}

/** A host climbs its own stairs, and so does a clip that was made for them. */
function hasOwnHeights(world: World, character: EntityId): boolean {
  const { Host, Playback } = world.components;
  return hasComponent(world, character, Host) || Playback.motion[character].reference.ownHeights === true;
}

/** Whether the level is the default floor alone. */
function isBare(world: World): boolean {
  const level = levelOf(world);
  return level.colliders.length === 1 && isDefaultFloor(level, level.colliders[0]);
}
