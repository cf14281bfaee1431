import { type EntityId, hasComponent } from 'bitecs';
import { vec3d } from 'wgpu-matrix';
import { SKELETON_STEPS_PER_TICK, TICK_SECONDS } from '../engine/core/time.ts';
import { stateOf } from '../engine/simulation/assist/falls.ts';
import { applyHandover, beginHandover } from '../engine/simulation/assist/handover.ts';
import { limit } from '../engine/simulation/assist/root-spring.ts';
import { clipBelt, soleSlip } from '../engine/simulation/assist/treadmill.ts';
import { followBelt } from '../engine/simulation/follow/touch.ts';
import { mixPostures } from '../engine/simulation/motion/clip.ts';
import { standingQuery } from '../engine/simulation/queries.ts';
import {
  floorClearance,
  type MotionState,
  rotationAt,
  spinAt,
  velocityBetween,
} from '../engine/simulation/skeleton/kinematics.ts';
import type { System, World } from '../engine/simulation/world.ts';

const tracking = standingQuery('Tracker', 'Reference', 'Physics');

/** A reference gives way to where the body is, over the floor and on to higher or lower ground, in these times, seconds. */
const GIVE_TIME = { level: 0.5, height: 0.1 };
/** A character that has been moved from its host makes its way back at this share of the host's speed. */
const CATCH_UP = 0.25;
/** A host that jumps to within this of its character has been moved to join it, metres. */
const REJOIN = 1;
/** A surface whose normal rises by more than this is ground. */
const GROUND = 0.5;
/** Ground that is no higher than this is the clip's own floor, metres. */
const LEVEL = 0.005;
/** Radians a second. */
const FASTEST_TUMBLE = 2;

const step = new Float64Array(3);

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
      rejoin(world, character);
      const unfinished = applyHandover(world, character, aim, posture);
      velocityBetween(aim, posture, TICK_SECONDS, velocity);
      goals[0].posture.set(aim);
      aim.set(posture);
      giveWay(world, character, velocity, unfinished);
      vec3d.add(posture, shift, posture);
      if (stateOf(world, character) === 'falling') letFall(Skeleton.state[character], goals[SKELETON_STEPS_PER_TICK]);
      if (stateOf(world, character) === 'falling')
        goals[0].posture.set(Skeleton.state[character].posture.subarray(0, rotationAt(1)));
      vec3d.addScaled(posture, velocity, -TICK_SECONDS, goals[0].posture);
      for (let at = 0; at < SKELETON_STEPS_PER_TICK; at++) {
        if (at > 0) mixPostures(goals[0].posture, posture, at / SKELETON_STEPS_PER_TICK, goals[at].posture);
        goals[at].velocity.set(velocity);
      }
    }
  },
};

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

/** Moves the shift, and adds to the reference's `velocity` the part of that move which the character is to walk. */
function giveWay(world: World, character: EntityId, velocity: Float64Array, unfinished: number): void {
  const { Contacts, Host, Skeleton, Tracker } = world.components;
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
  // Legs that are still taking up a stride cannot yet cover its ground.
  for (let k = 0; k < 3 && state === 'upright'; k += 2) step[k] -= unfinished * (velocity[k] + step[k]);
  vec3d.add(velocity, step, velocity);
  for (let k = 0; k < 3; k += 2) {
    const lag = own[k] + TICK_SECONDS * velocity[k] - (aim[k] + shift[k]);
    shift[k] += TICK_SECONDS * (step[k] + lag / GIVE_TIME.level);
  }
  let ground = Number.POSITIVE_INFINITY;
  for (const { point, normal, gap, force } of Contacts.list[character]) {
    if (normal[1] > GROUND && force[1] > 0) ground = Math.min(ground, point[1] - gap * normal[1]);
  }
  if (ground === Number.POSITIVE_INFINITY) return;
  // A clip that was made for stairs already has their height.
  const height =
    state === 'upright' && ground > LEVEL
      ? ground - Math.max(floorClearance(Skeleton.figure[character], aim), 0)
      : ground;
  shift[1] += (TICK_SECONDS / GIVE_TIME.height) * (height - shift[1]);
}
