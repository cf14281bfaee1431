import { expect, test } from 'vitest';
import { nodePlatform } from '../../api/node/platform.ts';
import { loadScene } from '../../api/scene.ts';
import { pendulum } from '../testing/pendulum.ts';
import { EmgPrior } from './emg-prior.ts';
import { loadTask } from './task.ts';

test('where the trim keeps adding to a group, the prior learns to ask for less, and only there', () => {
  const site = { channel: 'soleus', side: 'left', kind: 'guide', heelStrike: 0, lines: [0], shares: [1] } as const;
  const prior = new EmgPrior(pendulum('z'), [{ ...site, envelope: { mean: [0.3, 0.3, 1, 0.3, 0.3] } }]);
  /** What a perfect network would answer: the activation at which the prior's pull changes sign. */
  const asked = (phase: number) => {
    let activation = 0;
    for (const slopes = Float64Array.of(-1); slopes[0] < 0; activation += 0.001) {
      prior.differentiate(phase, Float32Array.of(activation), slopes.fill(0));
    }
    return activation;
  };
  const given = (phase: number) => asked(phase) + (phase > 0.05 && phase < 0.15 ? 0.04 : 0);
  expect(given(0.1) - given(0.9)).toBeCloseTo(0.04, 3);
  const phases = Array.from({ length: 50 }, (_, i) => i / 50);
  for (let i = 0; i < 8; i++)
    prior.refit(phases.map((phase) => ({ phase, excitations: Float32Array.of(given(phase)) })));
  expect(Math.abs(given(0.1) - given(0.9))).toBeLessThan(0.015);
  expect(given(0.9) / given(0.5)).toBeCloseTo(0.3, 1);
});

test("a gluteus is drawn up as its own leg's quadriceps accept weight, and down half a cycle later", async () => {
  const { figure, prior: sites } = (await loadTask(await loadScene(nodePlatform, 'walk'))).task;
  const { heelStrike } = sites.filter(({ side }) => side === 'left')[0];
  const slopes = new Float64Array(figure.lines.length);
  new EmgPrior(figure, sites).differentiate((heelStrike + 0.07) % 1, Float32Array.from(slopes).fill(0.2), slopes);
  const pullOn = (line: string) => -Math.sign(slopes[figure.lines.findIndex(({ name }) => name === line)]);
  expect(['gluteus_maximus_1_l', 'gluteus_maximus_1_r'].map(pullOn)).toEqual([1, -1]);
});
