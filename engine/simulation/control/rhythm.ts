import { clamp } from '../../core/math.ts';

/** The evenly spread points of one step at which a rhythm is given. */
export const KNOTS = 16;

/**
 * What a symmetric gait adds to its policy's actions, by phase alone: for each knot, a number an action. The second
 * step of a cycle takes the same, as its actions are mirrored.
 */
export type Rhythm = Float32Array;

/** A rhythm is tuned unladen, and leaves little to spare. So it fades to this share under this many kilograms. */
const LADEN = { share: 0.5, mass: 3 };

export function addRhythm(rhythm: Rhythm, phase: number, action: Float32Array, carried = 0): void {
  const share = 1 - (1 - LADEN.share) * Math.min(carried / LADEN.mass, 1);
  const place = clamp(((2 * phase) % 1) * KNOTS - 0.5, 0, KNOTS - 1);
  const knot = Math.min(Math.floor(place), KNOTS - 2);
  for (let i = 0, at = knot * action.length; i < action.length; i++, at++) {
    action[i] += share * (rhythm[at] + (place - knot) * (rhythm[at + action.length] - rhythm[at]));
  }
}
