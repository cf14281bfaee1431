import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { dataFile } from '../../../tools/testing/needs.ts';
import { activeCurve, HILL_ROWS, HILL_ROWS_PER_UNIT, hillTable, passiveCurve } from './curves.ts';

describe.for([
  { curve: activeCurve, column: 0, file: 'active_force_length_min0.csv', at: { 0.5: 0.09853, 1: 1, 1.4: 0.54373 } },
  { curve: passiveCurve, column: 2, file: 'passive_force_length.csv', at: { 0.8: 0, 1.4: 0.26289, 1.9: 1.57143 } },
])('$file', ({ curve, column, file, at }) => {
  test('has the published values', () => {
    for (const [length, force] of Object.entries(at)) expect(curve.value(Number(length))).toBeCloseTo(force, 5);
  });

  test('is within 1e-9 of OpenSim in value and slope', (context) => {
    const text = readFileSync(dataFile(context, `curves/${file}`), 'utf8');
    const { data } = Papa.parse(text, { header: true, dynamicTyping: true, skipEmptyLines: true });
    expect(data).toHaveLength(441);
    for (const { norm_fiber_length: length, value, derivative } of data) {
      expect(Math.abs(curve.value(length) - value)).toBeLessThan(1e-9);
      expect(Math.abs(curve.slope(length) - derivative)).toBeLessThan(1e-9);
    }
  });

  test("has an energy within 1e-9 of Simpson's rule", () => {
    const step = 0.0005;
    let integral = 0;
    for (let x = 0.2; x < 2.2; x += step) {
      integral += (step / 6) * (curve.value(x) + 4 * curve.value(x + step / 2) + curve.value(x + step));
      expect(Math.abs(curve.energy(x + step) - integral)).toBeLessThan(1e-9);
    }
  });

  test('is followed by the table, also past its end', () => {
    const table = hillTable();
    for (let length = 0.3; length < 2.6; length += 0.013) {
      const row = Math.min(Math.floor(length * HILL_ROWS_PER_UNIT), HILL_ROWS - 1);
      const read = table[4 * row + column] + table[4 * row + column + 1] * (length - row / HILL_ROWS_PER_UNIT);
      expect(Math.abs(read - curve.value(length))).toBeLessThan(3e-4);
    }
  });
});
