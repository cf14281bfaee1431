import { listDofs } from '../../engine/simulation/skeleton/dofs.ts';
import type { Figure } from '../../engine/simulation/skeleton/figure.ts';
import {
  type MotionState,
  type Posture,
  restState,
  rotationAt,
  spinAt,
} from '../../engine/simulation/skeleton/kinematics.ts';
import { fromRotationVector, multiply } from '../../engine/simulation/skeleton/rotations.ts';
import { Random } from '../train/random.ts';

/** A free figure in mid-air, with every joint bent by about `spread` radians and moving. */
export function randomState(figure: Figure, seed: number, spread = 0.3): MotionState {
  const random = new Random(seed);
  const draw = () => {
    const velocity = new Float64Array(spinAt(figure.bones.length));
    for (let k = 0; k < spinAt(1); k++) velocity[k] = random.normal();
    for (const { bone, axis } of listDofs(figure)) {
      const speed = random.normal();
      for (let k = 0; k < 3; k++) velocity[spinAt(bone) + k] += speed * axis[k];
    }
    return velocity;
  };
  const posture = advance({ ...restState(figure), velocity: draw() }, spread);
  posture[1] += 10;
  return { posture, velocity: draw() };
}

/** The posture after `seconds` at a steady velocity. */
export function advance({ posture, velocity }: MotionState, seconds: number): Posture {
  const moved = posture.map((value, k) => (k < 3 ? value + seconds * velocity[k] : value));
  const turn = new Float64Array(4);
  for (let bone = 0; rotationAt(bone) < moved.length; bone++) {
    fromRotationVector(velocity.subarray(spinAt(bone)), seconds, turn, 0);
    multiply(moved, rotationAt(bone), turn, 0, moved, rotationAt(bone));
  }
  return moved;
}

export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>): number {
  return a.length === b.length ? Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i]))) : Number.NaN;
}
