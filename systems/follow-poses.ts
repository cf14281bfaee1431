import { type EntityId, hasComponent } from 'bitecs';
import { vec3d } from 'wgpu-matrix';
import { posePoint } from '../engine/core/geometry/poses.ts';
import { GRAVITY } from '../engine/core/math.ts';
import { SKELETON_STEPS_PER_TICK, TICK_SECONDS } from '../engine/core/time.ts';
import { braceForImpacts, braceForLoad, braceForStops } from '../engine/simulation/follow/bracing.ts';
import { relieveMuscles } from '../engine/simulation/follow/ligaments.ts';
import { rollOver } from '../engine/simulation/follow/roll-over.ts';
import { findImmersion } from '../engine/simulation/level/water.ts';
import { followsCalibrated, levelOf, musclesAreDue, standingQuery } from '../engine/simulation/queries.ts';
import { centreOfMass, poseFigure, velocityBetween } from '../engine/simulation/skeleton/kinematics.ts';
import type { System, World } from '../engine/simulation/world.ts';

const posed = standingQuery('Following', 'Reference', 'Skeleton', 'DesiredTorque');
const [point, centre, overGround] = [0, 1, 2].map(() => new Float64Array(3));

/** Puts each posed skeleton where its reference is, and finds the joint torques that this motion needs. */
export const followPoses: System = {
  name: 'follow-poses',
  run(world) {
    for (const character of posed(world)) {
      takePose(world, character);
      if (!musclesAreDue(world, character)) continue;
      findTorques(world, character);
      if (followsCalibrated(world, character)) brace(world, character);
    }
  },
};

function takePose(world: World, character: EntityId): void {
  const { Anatomy, Display, Following, Reference, Skeleton } = world.components;
  const { posture, velocity } = Skeleton.state[character];
  const next = Reference.goals[character][SKELETON_STEPS_PER_TICK].posture;
  const jumped = Following.stream[character].jumped && !hasComponent(world, character, world.components.Handover);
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

/** By inverse dynamics. A posed skeleton does not give way to a push, so its muscles brace against it. */
function findTorques(world: World, character: EntityId): void {
  const { DesiredTorque, Following, Musculoskeleton, Skeleton } = world.components;
  const figure = Skeleton.figure[character];
  const poses = Skeleton.poses[character];
  const torques = DesiredTorque.torques[character];
  const dynamics = Following.dynamics[character];
  const stream = Following.stream[character];
  const support = Following.support[character];
  const { stencil, floor } = stream;
  const level = levelOf(world);
  findImmersion(level, figure, poses, dynamics.immersion);
  dynamics.begin(poses, stencil, Skeleton.loads[character]);
  Skeleton.pushes[character].spend(Musculoskeleton.period[character], (bone, force) =>
    dynamics.push(bone, posePoint(poses, bone, figure.bones[bone].box.centre, point), force),
  );
  support.apply(dynamics, level, poses, stencil, centreOfMass(figure, poses, centre), floor);
  vec3d.subtract(stream.rootVelocity(overGround), support.groundVelocity, overGround);
  if (support.ground && followsCalibrated(world, character)) {
    rollOver(figure, poses, centre, overGround, support.ground, dynamics, Musculoskeleton.revision[character]);
  }
  dynamics.finish(poses, torques);
  relieveMuscles(figure, Musculoskeleton.lines[character].routes.dofs, Skeleton.state[character].posture, torques);
}

/** After `findTorques`, whose ground forces and velocity it reads. */
function brace(world: World, character: EntityId): void {
  const { Following, Musculoskeleton, Skeleton } = world.components;
  const figure = Skeleton.figure[character];
  const tensions = Musculoskeleton.tensions[character];
  const loads = Skeleton.loads[character];
  const { ground, groundVelocity } = Following.support[character];
  braceForStops(figure, Following.stream[character].stencil, groundVelocity, tensions);
  if (ground) braceForImpacts(figure, ground.forces, overGround, tensions, Musculoskeleton.revision[character]);
  for (let bone = 0; bone < loads.length; bone++) {
    if (loads[bone] > 0) braceForLoad(figure, bone, GRAVITY * loads[bone], tensions);
  }
  for (const { bone, force } of Skeleton.pushes[character].pending) {
    braceForLoad(figure, bone, Math.hypot(...force), tensions);
  }
}
