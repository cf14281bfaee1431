import { expect, test } from 'vitest';
import { GRAVITY, mean } from '../../core/math.ts';
import { bounceAt, createGait, findGait, loadAt } from './gaits.ts';

const POINTS = 2000;

test.for([
  [1.3, 0],
  [3, 1],
])('at %d m/s the feet bear the weight, and the hips bounce as those loads move them', ([speed, run]) => {
  const gait = createGait();
  findGait(speed, run, gait);
  const phases = Array.from({ length: POINTS }, (_, i) => (i + 0.5) / POINTS);
  const loads = phases.map((phase) => loadAt(gait, phase / gait.duty) + loadAt(gait, ((phase + 0.5) % 1) / gait.duty));
  expect(mean(loads)).toBeCloseTo(1, 4);

  const integrate = (rates: number[]) => {
    const drift = mean(rates);
    let total = 0;
    return rates.map((rate) => {
      total += ((rate - drift) * gait.seconds) / POINTS;
      return total;
    });
  };
  const heights = integrate(integrate(loads.map((load) => GRAVITY * load)));
  const middle = heights[Math.round((POINTS * gait.duty) / 2)];
  const misses = phases.map((phase, i) => Math.abs(bounceAt(gait, gait.seconds, phase) - (heights[i] - middle)));
  expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(0.02);
  expect(Math.max(...misses)).toBeLessThan(0.002);
});
