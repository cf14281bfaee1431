import { type EntityId, hasComponent } from 'bitecs';
import { vec3d } from 'wgpu-matrix';
import { posePoint } from '../engine/core/geometry/poses.ts';
import { GRAVITY, smoothstep } from '../engine/core/math.ts';
import { TICK_SECONDS } from '../engine/core/time.ts';
import { stateOf } from '../engine/simulation/assist/falls.ts';
import { swingOf } from '../engine/simulation/assist/footing.ts';
import { lamenessOf } from '../engine/simulation/assist/limp.ts';
import { limit, ROOT_GAIN } from '../engine/simulation/assist/root-spring.ts';
import { bearerOf } from '../engine/simulation/follow/touch.ts';
import { findImmersion } from '../engine/simulation/level/water.ts';
import { remaining } from '../engine/simulation/lines/activation.ts';
import { levelOf, standingQuery } from '../engine/simulation/queries.ts';
import { boxBottom, centreOfMass, rotationAt } from '../engine/simulation/skeleton/kinematics.ts';
import { rotate, turnBetween } from '../engine/simulation/skeleton/rotations.ts';
import type { System, World } from '../engine/simulation/world.ts';

const tracking = standingQuery('Tracker', 'Reference', 'Physics', 'Assist');

/** What the legs are asked for, N/kg: for a metre that the root is from its reference, and for a m/s. */
const LEG_GAIN = { place: 5, speed: 1 };
/**
 * Muscles that are asked for more than they have are spared a share of the load, which is left to the assist. It grows as
 * their mean activation goes from `from` to `to`, and rises and fades in these times, seconds. At full strain it is
 * this `share`, at `most` so many body weights, and the body is carried higher by `lift` metres.
 */
const RELIEF = { from: 0.15, to: 0.26, rise: 0.03, fade: 0.7, most: 2, share: 0.92, lift: 0.06 };
/** A handover that is longer than this, seconds, turns the whole body, which feet that bear its weight would not allow. */
const LONG_HANDOVER = 0.8;
/** From its reference, radians. */
const TRIP_ANGLE = 0.5;
/** A sole that swings at this speed (m/s) is lifted towards this height (m), by this spring (N/m). */
const CLEARANCE = { speed: 2, height: 0.04, stiffness: 3000 };

const [centre, force, moment, relief] = Array.from({ length: 4 }, () => new Float64Array(3));
const lacking = new Float64Array(6);

/**
 * Inverse dynamics for each tracker: the reference's accelerations, on the body as it stands and what it really touches.
 * The level is asked first, through the joints. Only what it cannot give is left for an assist.
 */
export const planTorques: System = {
  name: 'plan-torques',
  run(world) {
    const { Tracker } = world.components;
    for (const character of tracking(world)) {
      const state = stateOf(world, character);
      if (state === 'upright' || state === 'rising') plan(world, character);
      else for (const planned of [Tracker.torques[character], Tracker.lacking[character]]) planned.fill(0);
    }
  },
};

function plan(world: World, character: EntityId): void {
  const { Physics, Reference, Skeleton, Tracker } = world.components;
  const poses = Skeleton.poses[character];
  const { posture, velocity } = Skeleton.state[character];
  const [goal] = Reference.goals[character];
  const { stencil } = Tracker.stream[character];
  const dynamics = Tracker.dynamics[character];
  const multibody = Physics.multibody[character];
  const level = levelOf(world);
  findImmersion(level, Skeleton.figure[character], poses, dynamics.immersion);
  centreOfMass(Skeleton.figure[character], poses, centre);
  dynamics.begin(poses, stencil, Skeleton.loads[character]);
  for (let k = 0; k < 3; k++) {
    const wanted = LEG_GAIN.place * (goal.posture[k] - posture[k]) + LEG_GAIN.speed * (goal.velocity[k] - velocity[k]);
    force[k] = -multibody.mass * wanted;
  }
  if (multibody.model.rootDofs > 0) dynamics.push(0, centre, force);
  vec3d.scale(dynamics.total(lacking), findRelief(world, character), relief);
  limit(relief, 0, RELIEF.most * GRAVITY * multibody.mass);
  dynamics.push(0, posture, relief);
  Tracker.support[character].belt.set(Tracker.belt[character]);
  Tracker.support[character].apply(dynamics, level, poses, stencil, centre, 0);
  dynamics.push(0, posture, vec3d.negate(relief, relief));
  dynamics.total(lacking);
  vec3d.cross(posture, lacking, moment);
  for (let k = 0; k < 3; k++) moment[k] = lacking[3 + k] - moment[k];
  lacking.set(rotate(posture, rotationAt(0), moment, 0, moment, -1), 3);
  Tracker.lacking[character].set(lacking);

  Tracker.lacking[character][1] += multibody.mass * ROOT_GAIN.height * RELIEF.lift * Tracker.strain[character] ** 2;
  liftFeet(world, character);
  dynamics.finish(poses, Tracker.torques[character]);
}

function findRelief(world: World, character: EntityId): number {
  const { Assist, Handover, Tracker } = world.components;
  const turnsOnTheSpot = hasComponent(world, character, Handover) && Handover.seconds[character] > LONG_HANDOVER;
  const strain =
    turnsOnTheSpot || trips(world, character) ? 1 : smoothstep(RELIEF.from, RELIEF.to, meanEffort(world, character));
  const gap = strain - Tracker.strain[character];
  Tracker.strain[character] += gap * (1 - remaining(TICK_SECONDS, gap > 0 ? RELIEF.rise : RELIEF.fade));
  return RELIEF.share * Tracker.strain[character] * Assist.share[character] * Assist.poise[character];
}

/** A weakened muscle counts for less: its limb is to give way, and not to have the whole body carried. */
function meanEffort({ components: { Character, Tendon } }: World, character: EntityId): number {
  const tendons = Character.tendons[character];
  let effort = 0;
  for (const tendon of tendons) effort += Tendon.activation[tendon] * Math.min(Tendon.strength[tendon], 1);
  return effort / tendons.length;
}

/** A foot that has caught is bent back under its leg, and stays caught until the weight is taken off it. A lame one only hangs. */
function trips(world: World, character: EntityId): boolean {
  const { Reference, Skeleton } = world.components;
  if (lamenessOf(world, character)) return false;
  const { bones } = Skeleton.figure[character];
  const [goal] = Reference.goals[character];
  return bones.some(({ contact, parent }, bone) => {
    if (!contact || bones[parent]?.contact) return false;
    turnBetween(Skeleton.state[character].posture, rotationAt(bone), goal.posture, rotationAt(bone), moment, 0);
    return vec3d.length(moment) > TRIP_ANGLE;
  });
}

/** A sole that the reference swings is drawn up by its leg's muscles, lest it catch. Animations pass close to the floor. */
function liftFeet(world: World, character: EntityId): void {
  const { Skeleton, Tracker } = world.components;
  const figure = Skeleton.figure[character];
  const poses = Skeleton.poses[character];
  for (let bone = 0; bone < figure.bones.length; bone++) {
    if (!figure.bones[bone].contact) continue;
    const [x, , z] = swingOf(world, character, bone);
    const swing = Math.min((x * x + z * z) / CLEARANCE.speed ** 2, 1);
    centre.set(figure.bones[bone].box.centre);
    const height = Math.max(boxBottom(figure, poses, bone) - Tracker.shift[character][1], 0);
    vec3d.set(0, -CLEARANCE.stiffness * Math.max(swing * CLEARANCE.height - height, 0), 0, force);
    Tracker.dynamics[character].push(bearerOf(figure, bone), posePoint(poses, bone, centre, moment), force);
  }
}
