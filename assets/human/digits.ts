import type { Triple } from './tables.ts';

/** A finger or the thumb, as the hand's tables lay it out, and the way from there to how it hangs at rest. */
export interface Digit {
  /** From the base of its metacarpal to its tip. */
  readonly joints: readonly Triple[];
  /** How far it turns at its knuckle towards the thumb's side. */
  readonly abducts: number;
  /** How much further it bends at the knuckle, and at each joint beyond. */
  readonly flexes: readonly number[];
}

/** The flexors' tone curls the little finger most, and lays the four side by side. */
// biome-ignore format: a table
export const DIGITS: readonly Digit[] = [
  { joints: [[23, -10, 11], [48, -37, 29], [60, -62, 42], [66, -79, 53]], abducts: -16, flexes: [4, 10] },
  { joints: [[13, -19, 5], [32, -80, 19], [43, -113, 36], [49, -129, 52], [53, -139, 66]], abducts: -10, flexes: [8, 16, 2] },
  { joints: [[3, -21, 1], [11, -80, 20], [17, -115, 42], [21, -137, 61], [22, -147, 75]], abducts: -3, flexes: [11, 24, 3] },
  { joints: [[-7, -21, 3], [-8, -75, 19], [-7, -110, 41], [-5, -130, 60], [-5, -137, 74]], abducts: 3, flexes: [14, 27, 3] },
  { joints: [[-15, -19, 7], [-24, -68, 22], [-30, -97, 39], [-32, -113, 51], [-33, -124, 63]], abducts: 13, flexes: [18, 30, 6] },
];
