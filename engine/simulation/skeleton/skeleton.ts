import { type Poses, restPoses } from '../../core/geometry/poses.ts';
import type { Figure } from './figure.ts';
import { type MotionState, restState } from './kinematics.ts';
import { PushQueue } from './pushes.ts';

/** One character's row of the `Skeleton` component. */
export interface Skeleton {
  readonly figure: Figure;
  readonly state: MotionState;
  readonly poses: Poses;
  readonly loads: Float64Array;
  readonly pushes: PushQueue;
}

export function restSkeleton(figure: Figure): Skeleton {
  const { length } = figure.bones;
  const loads = new Float64Array(length);
  return { figure, state: restState(figure), poses: restPoses(length), loads, pushes: new PushQueue() };
}
