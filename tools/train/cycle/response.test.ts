import { expect, test } from 'vitest';
import { addRhythm, KNOTS } from '../../../engine/simulation/control/rhythm.ts';
import { Random } from '../random.ts';
import { Response } from './response.ts';

const [NOISE, PER_STEP] = [0.2, KNOTS];

/** A body of one reading and two actions. The first acts two actions late, and the second does nothing. */
function walk(rhythm: Float32Array, random: Random) {
  const acted = [0, 0];
  return Array.from({ length: 4000 }, (_, t) => {
    const phase = ((t + 0.5) / (2 * PER_STEP)) % 1;
    const action = Float32Array.of(NOISE * random.normal(), NOISE * random.normal());
    const probe = action.map((noise) => noise / NOISE ** 2);
    addRhythm(rhythm, phase, action);
    acted.push(action[0]);
    return { phase, probe, values: Float32Array.of(2 * acted[t] + Math.sin(4 * Math.PI * phase)) };
  });
}

test('corrections find the rhythm that cancels a periodic fault, ahead of it by its delay', () => {
  const [random, response, rhythm] = [new Random(1), new Response(1, 2), new Float32Array(2 * KNOTS)];
  for (let round = 0; round < 8; round++) {
    const stretch = walk(rhythm, random);
    response.learn([stretch], 0.75);
    const correction = response.correct(
      stretch.map(({ phase, values }) => ({ phase, gaps: [...values], weights: [1] })),
    );
    for (const [i, change] of correction.entries()) rhythm[i] += change;
  }
  for (let knot = 0; knot < KNOTS; knot++) {
    expect(Math.abs(rhythm[2 * knot] + Math.sin((2 * Math.PI * (knot + 2.5)) / PER_STEP) / 2)).toBeLessThan(0.05);
  }
  const [working, idle] = [0, 1].map((action) => Math.hypot(...rhythm.filter((_, i) => i % 2 === action)));
  expect(idle).toBeLessThan(working / 3);
});
