import { type EntityId, hasComponent } from 'bitecs';
import { vec3d } from 'wgpu-matrix';
import { clamp } from '../engine/core/math.ts';
import { SKELETON_STEPS_PER_TICK, TICK_SECONDS } from '../engine/core/time.ts';
import { type CharacterState, enterState, hasFallen, stateOf } from '../engine/simulation/assist/falls.ts';
import { GROUND, groundUnderFeet, PLANTED } from '../engine/simulation/assist/footing.ts';
import { clipSeconds } from '../engine/simulation/motion/clip.ts';
import { enterPlayedState } from '../engine/simulation/play/falls.ts';
import { levelOf, standingQuery } from '../engine/simulation/queries.ts';
import { standsOnFloor } from '../engine/simulation/skeleton/figure.ts';
import { floorClearance } from '../engine/simulation/skeleton/kinematics.ts';
import type { System, World } from '../engine/simulation/world.ts';

const simulated = standingQuery('Physics', 'Reference', 'Playback', 'Contacts');

/** Poise is all lost to a blow that would give the whole body this speed, m/s, and comes back in this long, seconds. */
const POISE = { blow: 1.6, recovery: 1.2 };
/** It is also lost in this long, seconds, if there is no ground where the reference puts a foot down. */
const MISSTEP = 0.3;
/** With no poise left, a body that is this much faster or slower than its reference does not try to stay up, m/s. */
const LOST_SPEED = 1.5;
/** A body is down once its root has been slower than this (m/s) for this long, and then rests for this long (s). */
const LYING = { speed: 0.3, seconds: 0.2, rest: 0.5 };
/** Seconds. */
const OBSTACLE_MEMORY = 0.4;

const blow = new Float64Array(3);

/** Wears down and restores each assist's poise, and takes each simulated character through a fall and back up. */
export const judgeBalance: System = {
  name: 'judge-balance',
  run(world) {
    const { Assist, Fallen, Playback, Skeleton } = world.components;
    for (const character of simulated(world)) {
      if (!standsOnFloor(Skeleton.figure[character])) continue;
      if (hasComponent(world, character, Fallen)) {
        Playback.startTick[character]++;
        Fallen.ticks[character]++;
        const isStill = speedOverGround(world, character) < LYING.speed;
        Fallen.stillTicks[character] = isStill ? Fallen.stillTicks[character] + 1 : 0;
      }
      const state = stateOf(world, character);
      const next = nextState(world, character, state);
      const isPlayed = hasComponent(world, character, world.components.Gait);
      if (next !== state) (isPlayed ? enterPlayedState : enterState)(world, character, next);
      if (!hasComponent(world, character, Assist)) continue;
      const poise = Assist.poise[character] + TICK_SECONDS / POISE.recovery - shock(world, character);
      Assist.poise[character] = next === 'falling' || next === 'down' ? 0 : clamp(poise, 0, 1);
      if (hasComponent(world, character, world.components.Tracker)) feelObstacle(world, character);
    }
  },
};

/** The root's, against the collider that bears it hardest, or in the world if none does. */
function speedOverGround(world: World, character: EntityId): number {
  const { Collider, Contacts, Skeleton } = world.components;
  const own = Skeleton.state[character].velocity;
  let [speed, hardest] = [vec3d.length(own), 0];
  for (const { collider, force, velocity } of Contacts.list[character]) {
    if (force[1] <= hardest || !hasComponent(world, collider, Collider)) continue;
    [speed, hardest] = [vec3d.distance(own, velocity), force[1]];
  }
  return speed;
}

function nextState(world: World, character: EntityId, state: CharacterState): CharacterState {
  const { Assist, Fallen, Reference, Reflexes, Skeleton, Tracker } = world.components;
  const seconds = Fallen.ticks[character] * TICK_SECONDS;
  const still = Fallen.stillTicks[character] * TICK_SECONDS;
  if (state === 'falling') return still > LYING.seconds ? 'down' : state;
  const assisted = hasComponent(world, character, Assist) && Assist.share[character] > 0;
  if (state === 'down') {
    return assisted && hasComponent(world, character, Tracker) && still > LYING.rest ? 'rising' : state;
  }
  const { posture, velocity } = Skeleton.state[character];
  const goal = Reference.goals[character][SKELETON_STEPS_PER_TICK];
  const isThrown = assisted && Assist.poise[character] === 0 && vec3d.distance(velocity, goal.velocity) > LOST_SPEED;
  // An assist at full strength may yet bring a tracker back: `shock` gives it a moment.
  const isHeld = assisted && hasComponent(world, character, Tracker) && Assist.poise[character] === 1;
  if (isThrown || (!isHeld && hasFallen(posture, goal.posture))) return 'falling';
  return state === 'rising' && seconds < clipSeconds(Reflexes.rises[character][Fallen.clip[character]])
    ? state
    : 'upright';
}

/** Keeps the hardest touch from the side, but on a foot, so that the reference does not walk on into it. */
function feelObstacle({ components: { Contacts, Skeleton, Tracker } }: World, character: EntityId): void {
  const { bones } = Skeleton.figure[character];
  const obstacle = Tracker.obstacle[character];
  let hardest = 0;
  vec3d.scale(obstacle, Math.exp(-TICK_SECONDS / OBSTACLE_MEMORY), obstacle);
  for (const { bone, normal, force } of Contacts.list[character]) {
    if (bones[bone].contact || Math.abs(normal[1]) > GROUND || vec3d.length(force) <= hardest) continue;
    hardest = vec3d.length(force);
    vec3d.set(normal[0], 0, normal[2], obstacle);
  }
}

/** The poise that this tick's pushes, knocks and missed footing cost. */
function shock(world: World, character: EntityId): number {
  const { Contacts, Physics, Reference, Skeleton, Tracker } = world.components;
  const figure = Skeleton.figure[character];
  let isSupported = false;
  blow.set(Physics.multibody[character].pushed);
  for (const { bone, normal, force } of Contacts.list[character]) {
    if (normal[1] > GROUND) isSupported = true;
    else if (!figure.bones[bone].contact) vec3d.addScaled(blow, force, TICK_SECONDS, blow);
  }
  const knock = vec3d.length(blow) / (Physics.multibody[character].mass * POISE.blow);
  if (!hasComponent(world, character, Tracker)) return knock;
  const goal = Reference.goals[character][SKELETON_STEPS_PER_TICK].posture;
  if (hasFallen(Skeleton.state[character].posture, goal)) Tracker.missedTicks[character]++;
  else if (isSupported || Tracker.dynamics[character].immersion.some((wet) => wet > 0))
    Tracker.missedTicks[character] = 0;
  else if (floorClearance(figure, Tracker.aim[character]) < PLANTED) {
    const hasGround = Number.isFinite(groundUnderFeet(levelOf(world), figure, goal));
    Tracker.missedTicks[character] = hasGround ? 0 : Tracker.missedTicks[character] + 1;
  }
  return Tracker.missedTicks[character] * TICK_SECONDS > MISSTEP ? 1 : knock;
}
