import { addEntity, type EntityId } from 'bitecs';
import { vec3d } from 'wgpu-matrix';
import type { ColliderShape } from '../../../components/collider.ts';
import { TICK_SECONDS } from '../../core/time.ts';
import { fromRotationVector, multiply, rotate, turnBetween } from '../skeleton/rotations.ts';
import type { Level } from './level.ts';

/** A collider that goes further than this in a tick has been put there, and throws nothing: metres, and radians. */
const JUMP = { shift: 0.5, turn: 1 };

export interface ColliderParts {
  readonly serial: number;
  readonly name: string;
  readonly shape: ColliderShape;
  readonly friction: number;
  readonly water: boolean;
  readonly pose: readonly number[];
}

export const DEFAULT_FLOOR: ColliderParts = {
  serial: 0,
  name: 'floor',
  shape: { type: 'plane' },
  friction: 1,
  water: false,
  pose: [0, 0, 0, 0, 0, 0, 1],
};

export function spawnCollider(world: { components: Pick<Level, 'Collider'> }, parts: ColliderParts): EntityId {
  const { Collider } = world.components;
  const collider = addEntity(world, Collider);
  Collider.serial[collider] = parts.serial;
  Collider.name[collider] = parts.name;
  Collider.shape[collider] = parts.shape;
  Collider.friction[collider] = parts.friction;
  Collider.water[collider] = parts.water;
  Collider.target[collider] = Float64Array.from(parts.pose);
  Collider.pose[collider] = Float64Array.from(parts.pose);
  Collider.velocity[collider] = new Float64Array(6);
  return collider;
}

const [shift, spin] = [new Float64Array(3), new Float64Array(3)];
const turn = new Float64Array(4);

/** Moves a pose for one tick, at the steady velocity that brings it to `target` in `ticks`, and writes that velocity. */
export function approach(pose: Float64Array, target: Float64Array, ticks: number, velocity: Float64Array): void {
  let isThere = true;
  for (let k = 0; k < pose.length; k++) {
    isThere &&= pose[k] === target[k];
    velocity[k % 6] = 0;
  }
  if (isThere || !target.every(Number.isFinite)) return;
  vec3d.subtract(target, pose, shift);
  turnBetween(pose, 3, target, 3, spin, 0);
  rotate(pose, 3, spin, 0, spin);
  const jumps = vec3d.length(shift) > JUMP.shift * ticks || vec3d.length(spin) > JUMP.turn * ticks;
  for (let k = 0; k < 6 && !jumps; k++) velocity[k] = (k < 3 ? shift[k] : spin[k - 3]) / (ticks * TICK_SECONDS);
  if (jumps || ticks === 1) pose.set(target);
  else poseAfter(pose, velocity, TICK_SECONDS, pose);
}

/** Where a velocity carries a pose in so many seconds, which may be negative. */
export function poseAfter(pose: Float64Array, velocity: Float64Array, seconds: number, out: Float64Array): void {
  vec3d.addScaled(pose, velocity, seconds, out);
  fromRotationVector(vec3d.set(velocity[3], velocity[4], velocity[5], spin), seconds, turn, 0);
  multiply(turn, 0, pose, 3, out, 3);
}
