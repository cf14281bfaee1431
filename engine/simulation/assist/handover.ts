import { type EntityId, hasComponent } from 'bitecs';
import { smoothstep } from '../../core/math.ts';
import { TICK_SECONDS } from '../../core/time.ts';
import { type Posture, rotationAt, spinAt, velocityBetween } from '../skeleton/kinematics.ts';
import { fromRotationVector, multiply, squaredLength } from '../skeleton/rotations.ts';
import { attach, detach, type World } from '../world.ts';

/** It lasts this long, seconds, and longer by so much for each radian or metre that the root has to go. */
const LENGTH = { least: 0.4, perUnit: 0.4, most: 1.5 };

const [vector, turn] = [new Float64Array(3), new Float64Array(4)];

/** @param seconds Left out, it suits the size of the difference. */
export function beginHandover(world: World, character: EntityId, seconds = 0): void {
  const { Handover, Skeleton } = world.components;
  const offset = new Float64Array(Skeleton.state[character].velocity.length);
  attach(world, character, Handover, { offset, ticks: 0, seconds });
}

/**
 * Adds to `reference` what is left of a character's handover, if it has one.
 * @param from The body in the last tick. @returns The share that is left.
 */
export function applyHandover(world: World, character: EntityId, from: Posture, reference: Posture): number {
  const { Handover, Skeleton } = world.components;
  if (!hasComponent(world, character, Handover)) return 0;
  const offset = Handover.offset[character];
  if (Handover.ticks[character]++ === 0) {
    velocityBetween(reference, moved(from, Skeleton.state[character].velocity), 1, offset);
    const gap = Math.sqrt(squaredLength(offset, 0)) + Math.sqrt(squaredLength(offset, spinAt(0)));
    Handover.seconds[character] ||= Math.min(LENGTH.least + LENGTH.perUnit * gap, LENGTH.most);
  }
  const left = 1 - smoothstep(0, Handover.seconds[character], (Handover.ticks[character] - 1) * TICK_SECONDS);
  displace(reference, offset, left);
  if (left === 0) detach(world, character, Handover);
  return left;
}

const moved = (posture: Posture, velocity: Float64Array): Posture => displace(posture.slice(), velocity, TICK_SECONDS);

function displace(posture: Posture, offset: Float64Array, scale: number): Posture {
  for (let k = 0; k < 3; k++) posture[k] += scale * offset[k];
  for (let bone = 0; spinAt(bone) < offset.length; bone++) {
    for (let k = 0; k < 3; k++) vector[k] = offset[spinAt(bone) + k];
    fromRotationVector(vector, scale, turn, 0);
    multiply(posture, rotationAt(bone), turn, 0, posture, rotationAt(bone));
  }
  return posture;
}
