import { clamp } from '../../core/math.ts';

/** The evenly spread points of one step at which a rhythm is given. */
export const KNOTS = 16;

/**
 * What a symmetric gait adds to its policy's actions, by phase alone: for each knot, a number an action. The second
 * step of a cycle takes the same, as its actions are mirrored.
 */
export type Rhythm = Float32Array;

export function addRhythm(rhythm: Rhythm, phase: number, action: Float32Array): void {
  const place = clamp(((2 * phase) % 1) * KNOTS - 0.5, 0, KNOTS - 1);
  const knot = Math.min(Math.floor(place), KNOTS - 2);
  for (let i = 0, at = knot * action.length; i < action.length; i++, at++) {
    action[i] += rhythm[at] + (place - knot) * (rhythm[at + action.length] - rhythm[at]);
  }
}
