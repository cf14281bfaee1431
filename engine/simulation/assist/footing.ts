import type { EntityId } from 'bitecs';
import { quatd, vec3d } from 'wgpu-matrix';
import { POSE_STRIDE, restPoses } from '../../core/geometry/poses.ts';
import { smoothstep } from '../../core/math.ts';
import { stillestVelocity } from '../follow/touch.ts';
import { Ground } from '../level/ground.ts';
import { type Level, velocityAt } from '../level/level.ts';
import { levelOf } from '../queries.ts';
import { type Figure, perFigure } from '../skeleton/figure.ts';
import { boxBottom, type Posture, poseFigure } from '../skeleton/kinematics.ts';
import { anklePosition, findLeg, type Leg, moveFoot } from '../skeleton/leg.ts';
import type { World } from '../world.ts';

// A motion is made on a flat floor. These fit it to the ground that a character is really on.

/** A surface whose normal rises by more than this is ground. */
export const GROUND = 0.5;
/** Soles that are this near to a floor are on it, metres. */
export const PLANTED = 0.03;
/** The most that a foot steps up or down, metres. */
const STEP = 0.35;
/** A foot that is this much higher than the other is not about to be stood on, metres. */
const RAISED = 0.15;
/** A foot that is faster than these (m/s) swings, and clears the ground that is this far ahead of it (s). */
const SWING = { speeds: [0.5, 1.5], ahead: 0.12 } as const;
/** Less than this is not worth moving a leg for, in metres or radians. */
const SLIGHT = 0.004;
/** From the root, metres. */
const SURVEYED = 2.5;
/** From the ankle, metres. */
const TOE = [0, 0, 0.2];
const UP = [0, 1, 0];

const [centre, swinging] = [new Float64Array(3), new Float64Array(3)];
const ground = new Ground();
const posesOf = perFigure((figure) => restPoses(figure.bones.length));
const solesOf = perFigure(({ bones }) =>
  [...bones.keys()].filter((bone) => bones[bone].contact && !bones[bones[bone].parent]?.contact),
);
/** A figure that is not a humanoid has none, and keeps its own legs' pose. Toes do too. */
export const legsOf = perFigure((figure): Leg[] => {
  try {
    return ['left', 'right'].map((side) => ({ ...findLeg(figure, side, ''), toes: [] }));
  } catch {
    return [];
  }
});

/** How fast a tracker's motion moves a foot over its ground, m/s. Good until the next call. */
export function swingOf({ components: { Skeleton, Tracker } }: World, character: EntityId, foot: number): Float64Array {
  const belt = Tracker.belt[character];
  centre.set(Skeleton.figure[character].bones[foot].box.centre);
  stillestVelocity(Tracker.stream[character].stencil, foot, centre, belt, swinging);
  return vec3d.subtract(swinging, belt, swinging);
}

/** The height of the ground under a body that lies or crawls, or −∞. @param velocity Is given that ground's own. */
export function groundUnderRoot(level: Level, posture: Posture, velocity: Float64Array): number {
  ground.survey(level, posture, SURVEYED);
  const height = ground.heightAt(posture[0], posture[1], posture[2]);
  const { pose, velocity: moving } = level.Collider;
  if (Number.isFinite(height)) velocityAt(pose[ground.collider], moving[ground.collider], posture, velocity);
  return height;
}

/**
 * The height of the lowest ground that a foot is about to stand on, or ∞ if none is within a step.
 * @param velocity Is given that ground's own.
 */
export function groundUnderFeet(level: Level, figure: Figure, posture: Posture, velocity?: Float64Array): number {
  const poses = poseFigure(figure, posture, posesOf(figure));
  const soles = solesOf(figure);
  const bottoms = soles.map((bone) => boxBottom(figure, poses, bone));
  const lowest = Math.min(...bottoms);
  let least = Number.POSITIVE_INFINITY;
  velocity?.fill(0);
  ground.survey(level, posture, SURVEYED);
  for (const [i, foot] of soles.entries()) {
    const ankle = anklePosition(figure, { foot }, poses);
    // A ray that began inside a stair would find the floor under it.
    const height = ground.heightAt(ankle[0], lowest + 2 * STEP, ankle[2]);
    if (bottoms[i] > lowest + RAISED || Math.abs(height - lowest) > STEP || height >= least) continue;
    least = height;
    const { pose, velocity: moving } = level.Collider;
    if (velocity) velocityAt(pose[ground.collider], moving[ground.collider], ankle, velocity);
  }
  return least;
}

/**
 * Raises each foot by as much as the ground under it is above `floor`, and tilts it to lie on that.
 * @param floor Undefined for a motion that has heights of its own: a foot is then only kept out of the ground.
 */
export function fitFeet(world: World, character: EntityId, posture: Posture, floor: number | undefined): void {
  const figure = world.components.Skeleton.figure[character];
  const poses = poseFigure(figure, posture, posesOf(figure));
  ground.survey(levelOf(world), posture, SURVEYED);
  for (const leg of legsOf(figure)) {
    const ankle = anklePosition(figure, leg, poses);
    const bottom = boxBottom(figure, poses, leg.foot);
    const [x, , z] = swingOf(world, character, leg.foot);
    const swing = smoothstep(...SWING.speeds, Math.hypot(x, z));
    const own = poses.subarray(leg.foot * POSE_STRIDE + 3, (leg.foot + 1) * POSE_STRIDE);
    const toe = vec3d.add(ankle, vec3d.transformQuat(TOE, own));
    const ahead = ground.heightAt(toe[0] + SWING.ahead * x, bottom + STEP, toe[2] + SWING.ahead * z);
    const tip = ground.heightAt(toe[0], bottom + STEP, toe[2]);
    const under = ground.heightAt(ankle[0], bottom + STEP, ankle[2]);
    if (under < bottom - STEP || ground.normal[1] < GROUND) continue;
    const isSloped = Math.hypot(ground.normal[0], ground.normal[2]) > SLIGHT;
    const stood = isSloped ? under : Math.max(under, tip);
    const rise = stood + swing * Math.max(ahead - stood, 0) - (floor ?? bottom);
    if (rise < SLIGHT && (floor === undefined || !isSloped)) continue;
    ankle[1] += Math.max(rise, 0);
    const rotation = quatd.multiply(quatd.rotationTo(UP, vec3d.copy(ground.normal)), own);
    moveFoot(figure, leg, { ankle, rotation, bend: 0 }, poses, posture);
  }
}
