import { bezierCurve, type Curve } from './bezier.ts';

// The one Hill law, T = f0 (a fL(l) + fP(l)), of the normalised fibre length l. Lines and tissue both read it here.
// The figures are the defaults of Millard, Uchida, Seth and Delp 2013, with the active curve's floor at 0.

/** σ0: peak active force over physiological cross-section, Pa. */
export const PEAK_STRESS = 300e3;

const SHORTEST = 0.4441;
const TRANSITION = 0.73;
const LONGEST = 1.8123;
const SHALLOW_SLOPE = 0.8616;
const TRANSITION_FORCE = 1 - SHALLOW_SLOPE * (0.95 - TRANSITION);

/** fL. */
export const activeCurve: Curve = bezierCurve(
  [
    [SHORTEST, 0, 0],
    [(SHORTEST + TRANSITION) / 2, TRANSITION_FORCE / 2, (1.25 * TRANSITION_FORCE) / (TRANSITION - SHORTEST)],
    [(TRANSITION + 0.95) / 2, (TRANSITION_FORCE + 1) / 2, SHALLOW_SLOPE],
    [1, 1, 0],
    [(1.05 + LONGEST) / 2, 0.5, -1 / (LONGEST - 1.1)],
    [LONGEST, 0, 0],
  ],
  1,
);

/** fP. */
export const passiveCurve: Curve = bezierCurve(
  [
    [1, 0, 0],
    [1.035, 0.0035, 0.2],
    [1.7, 1, 2 / 0.7],
  ],
  0.75,
);

/** Rows of `hillTable` for each unit of l. */
export const HILL_ROWS_PER_UNIT = 256;
/** The table ends at l = 2. Both curves are straight from there, so its last row extrapolates exactly. */
export const HILL_ROWS = 2 * HILL_ROWS_PER_UNIT;

/** The law for hot loops: row i holds fL, its slope to the next row, fP and its slope, at l = i / HILL_ROWS_PER_UNIT. */
export function hillTable(): Float64Array {
  const table = new Float64Array(HILL_ROWS * 4);
  for (let row = 0; row < HILL_ROWS; row++) {
    for (const [column, curve] of [activeCurve, passiveCurve].entries()) {
      const value = curve.value(row / HILL_ROWS_PER_UNIT);
      const slope = (curve.value((row + 1) / HILL_ROWS_PER_UNIT) - value) * HILL_ROWS_PER_UNIT;
      table.set([value, slope], row * 4 + column * 2);
    }
  }
  return table;
}
