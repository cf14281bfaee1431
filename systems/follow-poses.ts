import { type EntityId, hasComponent } from 'bitecs';
import { posePoint } from '../engine/core/geometry/poses.ts';
import { GRAVITY } from '../engine/core/math.ts';
import { CALIBRATED } from '../engine/core/physics-revision.ts';
import { SKELETON_STEPS_PER_TICK, TICK_SECONDS } from '../engine/core/time.ts';
import { braceForLoad, braceForStops } from '../engine/simulation/follow/bracing.ts';
import { relieveMuscles } from '../engine/simulation/follow/ligaments.ts';
import { findImmersion } from '../engine/simulation/level/water.ts';
import { levelOf, musclesAreDue, standingQuery } from '../engine/simulation/queries.ts';
import { centreOfMass, poseFigure, velocityBetween } from '../engine/simulation/skeleton/kinematics.ts';
import type { System, World } from '../engine/simulation/world.ts';

const posed = standingQuery('Following', 'Reference', 'Skeleton', 'DesiredTorque');
const point = new Float64Array(3);

/** Puts each posed skeleton where its reference is, and finds the joint torques that this motion needs. */
export const followPoses: System = {
  name: 'follow-poses',
  run(world) {
    for (const character of posed(world)) {
      takePose(world, character);
      if (!musclesAreDue(world, character)) continue;
      if (world.components.Musculoskeleton.revision[character] >= CALIBRATED) brace(world, character);
      findTorques(world, character);
    }
  },
};

function takePose(world: World, character: EntityId): void {
  const { Anatomy, Display, Following, Reference, Skeleton } = world.components;
  const { posture, velocity } = Skeleton.state[character];
  const next = Reference.goals[character][SKELETON_STEPS_PER_TICK].posture;
  const { jumped } = Following.stream[character];
  const last = jumped ? next : posture;
  Display.lastPosture[character].set(last);
  velocityBetween(last, next, TICK_SECONDS, velocity);
  posture.set(next);
  poseFigure(Skeleton.figure[character], posture, Skeleton.poses[character]);
  if (jumped && hasComponent(world, character, Anatomy)) {
    Anatomy.retarget[character](Skeleton.poses[character], Anatomy.poses[character]);
    Anatomy.tissue[character].reset(Anatomy.poses[character]);
  }
}

function brace(world: World, character: EntityId): void {
  const { Following, Musculoskeleton, Skeleton } = world.components;
  const figure = Skeleton.figure[character];
  const tensions = Musculoskeleton.tensions[character];
  const loads = Skeleton.loads[character];
  braceForStops(figure, Following.stream[character].stencil, Following.support[character].belt, tensions);
  for (let bone = 0; bone < loads.length; bone++) {
    if (loads[bone] > 0) braceForLoad(figure, bone, GRAVITY * loads[bone], tensions);
  }
  for (const { bone, force, steps } of Skeleton.pushes[character].pending) {
    if (steps > 0) braceForLoad(figure, bone, Math.hypot(...force), tensions);
  }
}

/** By inverse dynamics. A posed skeleton does not give way to a push, so its muscles brace against it. */
function findTorques(world: World, character: EntityId): void {
  const { DesiredTorque, Following, Musculoskeleton, Skeleton } = world.components;
  const figure = Skeleton.figure[character];
  const poses = Skeleton.poses[character];
  const torques = DesiredTorque.torques[character];
  const dynamics = Following.dynamics[character];
  const { stencil, floor } = Following.stream[character];
  const level = levelOf(world);
  findImmersion(level, figure, poses, dynamics.immersion);
  dynamics.begin(poses, stencil, Skeleton.loads[character]);
  Skeleton.pushes[character].spend(Musculoskeleton.period[character], (bone, force) =>
    dynamics.push(bone, posePoint(poses, bone, figure.bones[bone].box.centre, point), force),
  );
  Following.support[character].apply(dynamics, level, poses, stencil, centreOfMass(figure, poses, point), floor);
  dynamics.finish(poses, torques);
  relieveMuscles(figure, Musculoskeleton.lines[character].routes.dofs, Skeleton.state[character].posture, torques);
}
