import { mat3d, vec3d } from 'wgpu-matrix';
import { type Poses, posePoint } from '../../core/geometry/poses.ts';
import { clamp } from '../../core/math.ts';
import type { Figure } from '../skeleton/figure.ts';
import { boxCorners } from '../skeleton/leg.ts';
import type { InverseDynamics, Stencil } from './inverse-dynamics.ts';
import { bearerOf, followBelt, narrowSole, nearness, REACH, stillestVelocity, TOE_SHARE, unfitness } from './touch.ts';

/** Missing the centre of pressure by this is as bad as putting all the weight on one corner, metres. */
const MISS = 0.04;
/** The floor pushes sideways by at most this share of its upward push. */
const FRICTION = 1;
/** Friction under a sole also resists turning, as if at this arm, metres. */
const SOLE_ARM = 0.03;
/** A corner this near to a sole's joint belongs to the ankle, metres. */
const ANKLE = 0.12;
const MOST_PASSES = 8;

interface Corner {
  readonly bone: number;
  readonly bearer: number;
  /** Whether it is a sole's or an ankle's. */
  readonly isOfFoot: boolean;
  readonly rest: Float64Array;
  readonly place: Float64Array;
  readonly velocity: Float64Array;
  /** How well it can carry weight, 0 to 1. */
  weight: number;
  /** Of the whole upward force. */
  share: number;
}

const [force, pressure, lean, goal, multipliers] = Array.from({ length: 5 }, () => new Float64Array(3));
const lacking = new Float64Array(6);
const normal = mat3d.create();

/**
 * Estimates how a level floor pushes on a body on its feet. The motion fixes the whole force and where it must act. That is
 * shared among the corners of the bones' boxes that are low and still.
 */
export class GroundForces {
  /** The floor's velocity, m/s, which is not zero under a character that walks on the spot. */
  readonly belt = new Float64Array(3);
  /** The level's push on each bone in the last tick, a foot's with its toes': newtons, in the world's axes. */
  readonly forces: Float64Array;
  /** For each bone, the sum of where those pushes act, each times its upward part, N m. */
  readonly moments: Float64Array;
  /** As `findTouching` last saw them: the heights of the lowest corner, and of the lowest that is no foot's. */
  lowest = 0;
  lowestOffFeet = 0;
  private readonly corners: readonly Corner[];
  private readonly touching: Corner[] = [];

  constructor(figure: Figure) {
    const { bones } = figure;
    const ankles = bones.flatMap(({ contact, joint }) => (contact ? [[...joint.centre]] : []));
    this.forces = new Float64Array(3 * bones.length);
    this.moments = this.forces.slice();
    this.corners = bones.flatMap(({ box, contact }, bone) => {
      const bearer = bearerOf(figure, bone);
      return boxCorners(box).map((corner) => {
        const isOfFoot = contact || ankles.some((ankle) => vec3d.distance(ankle, corner) < ANKLE);
        const rest = narrowSole(figure, bone, corner);
        return { bone, bearer, isOfFoot, rest, place: vec3d.create(), velocity: vec3d.create(), weight: 0, share: 0 };
      });
    });
  }

  /**
   * After `findTouching`, gives `dynamics` as much of what it lacks as the floor can.
   * @param centre Of mass.
   * @param floor Its height. If that is not known, it is under whatever is lowest.
   */
  push(dynamics: InverseDynamics, centre: Float64Array, floor = this.lowest): void {
    const { lowest } = this;
    const support = nearness(lowest - floor);
    dynamics.total(lacking);
    if (!(support > 0 && lacking[1] > 0)) return;

    // The zero-moment point of Vukobratović.
    const zeroX = (lacking[5] + lowest * lacking[0]) / lacking[1];
    const zeroZ = (lowest * lacking[2] - lacking[3]) / lacking[1];
    this.share(zeroX, zeroZ);
    pressure.fill(0);
    for (const { place, velocity, share } of this.touching) {
      vec3d.addScaled(pressure, place, share, pressure);
      followBelt(this.belt, velocity, share);
    }

    // Legs push along themselves, so two feet also push towards each other. Those parts cancel.
    const grip = Math.min((FRICTION * lacking[1]) / Math.hypot(lacking[0], lacking[2]), 1);
    const above = Math.max(centre[1] - lowest, 0.5);
    for (const { bone, bearer, place, share } of this.touching) {
      vec3d.divScalar(vec3d.subtract(pressure, place, lean), above, lean);
      for (let k = 0; k < 3; k += 2) force[k] = support * share * (grip * lacking[k] + lean[k] * lacking[1]);
      force[1] = support * share * lacking[1];
      this.record(bearer, place, force);
      dynamics.push(bone, place, vec3d.scale(force, TOE_SHARE, lean));
      dynamics.push(bearer, place, vec3d.scale(force, 1 - TOE_SHARE, lean));
    }
    this.twist(dynamics, support * lacking[1]);
  }

  clear(): void {
    this.forces.fill(0);
    this.moments.fill(0);
  }

  record(bone: number, point: Float64Array, push: Float64Array): void {
    for (let k = 0; k < 3; k++) {
      this.forces[3 * bone + k] += push[k];
      this.moments[3 * bone + k] += push[1] * point[k];
    }
  }

  findTouching(poses: Poses, stencil: Stencil): void {
    const { corners, touching, belt } = this;
    let [lowest, lowestOffFeet] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
    for (const { bone, rest, place, isOfFoot } of corners) {
      lowest = Math.min(lowest, posePoint(poses, bone, rest, place)[1]);
      if (!isOfFoot) lowestOffFeet = Math.min(lowestOffFeet, place[1]);
    }
    this.lowest = lowest;
    this.lowestOffFeet = lowestOffFeet;
    let least = Number.POSITIVE_INFINITY;
    touching.length = 0;
    for (const corner of corners) {
      const { bone, rest, place, velocity } = corner;
      if (!(place[1] - lowest < REACH)) continue;
      stillestVelocity(stencil, bone, rest, belt, velocity);
      corner.weight = unfitness(place[1] - lowest, velocity, belt);
      least = Math.min(least, corner.weight);
      touching.push(corner);
    }
    for (const corner of touching) corner.weight = Math.exp(least - corner.weight);
  }

  /**
   * Minimises Σ share² / weight + (miss / MISS)² over shares that are not negative and sum to 1. Each is then its weight
   * times one linear function of its place, so a pass solves for three numbers, and drops the corners that would pull.
   */
  private share(x: number, z: number): void {
    const { touching } = this;
    for (const corner of touching) corner.share = corner.weight;
    for (let pass = 0, changed = true; changed && pass < MOST_PASSES; pass++) {
      mat3d.set(0, 0, 0, 0, 1, 0, 0, 0, 1, normal);
      for (const { place, weight, share } of touching) {
        if (share <= 0) continue;
        vec3d.set(1, (place[0] - x) / MISS, (place[2] - z) / MISS, goal);
        for (let i = 0; i < 3; i++) for (let j = 0; j < 3; j++) normal[4 * i + j] += weight * goal[i] * goal[j];
      }
      vec3d.transformMat3(vec3d.set(1, 0, 0, goal), mat3d.inverse(normal, normal), multipliers);
      changed = false;
      for (const corner of touching) {
        vec3d.set(1, (corner.place[0] - x) / MISS, (corner.place[2] - z) / MISS, goal);
        const share = Math.max(corner.weight * vec3d.dot(goal, multipliers), 0);
        changed ||= share > 0 !== corner.share > 0;
        corner.share = share;
      }
    }
    let sum = 0;
    for (const { share } of touching) sum += share;
    for (const corner of touching) corner.share = sum > 0 ? corner.share / sum : 0;
  }

  private twist(dynamics: InverseDynamics, load: number): void {
    dynamics.total(lacking);
    const torque = lacking[4] - (pressure[2] * lacking[0] - pressure[0] * lacking[2]);
    const held = clamp(torque, -SOLE_ARM * load, SOLE_ARM * load);
    for (const { bearer, share } of this.touching) dynamics.twist(bearer, share * held);
  }
}
