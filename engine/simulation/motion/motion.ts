import { type Clip, samplePosture, shiftClip } from './clip.ts';

/** A clip made ready for a figure. Plain data. */
export interface Motion {
  /** The clip itself, along +Z from the origin, on the floor, with its loop closed. Tracking is scored against it. */
  readonly reference: Clip;
  /** What the controller aims at: the reference smoothed, and evened out between left and right if `symmetric`. */
  readonly target: Clip;
  /** Whether the second half of the cycle is the mirror image of the first, as in a walk. */
  readonly symmetric: boolean;
}

/** Moves it across the floor. */
export function placeMotion(motion: Motion, [x, z]: readonly [number, number], startSeconds = 0): Motion {
  const [first, start] = [0, startSeconds].map((time) => samplePosture(motion.target, time));
  const shift = [x + (first[0] - start[0]), 0, z + (first[2] - start[2])];
  const target = shiftClip(motion.target, shift);
  const reference = motion.reference === motion.target ? target : shiftClip(motion.reference, shift);
  return { ...motion, reference, target };
}
