import { expect, test } from 'vitest';
import { santuzEmg } from '../../../tools/bench/gait/santuz.ts';
import { shippedClip } from '../../../tools/testing/clips.ts';
import { dataFor } from '../../../tools/testing/needs.ts';
import { humanFigure } from '../human/generate.ts';
import { compare, EmgTrace } from './agreement.ts';
import type { Channel } from './channels.ts';
import { curveAt } from './envelope.ts';
import { cycleShare, findSites } from './sites.ts';
import { walkingEmg } from './walking.ts';

const figure = humanFigure();
const sites = findSites(figure, shippedClip(figure, 'walk'), walkingEmg(), '');

test('a worked comparison', () => {
  expect(compare([0, 1, 2, 3], { mean: [0, 2, 1, 3], spread: [0, 1, 0.5, 0] })).toEqual({
    inBand: 0.75,
    correlation: expect.closeTo(0.8),
  });
});

test('the dorsiflexors are those of one shin, and the legs strike half a cycle apart', () => {
  const [right, left] = sites.filter(({ channel }) => channel === 'tibialisAnterior');
  expect(new Set(left.lines.map((line) => figure.lines[line].name.replace(/_\d/, '')))).toEqual(
    new Set([
      'tibialis_anterior_l',
      'extensor_hallucis_longus_l',
      'extensor_digitorum_longus_l',
      'fibularis_tertius_l',
    ]),
  );
  expect(Math.abs(right.heelStrike - 0.5)).toBeLessThan(0.015);
  expect(cycleShare(left, right.heelStrike)).toBeCloseTo(0.5);
});

test('activations that follow the envelopes score in full, and half a cycle late they do not', () => {
  const [onTime, late] = [0, 0.5].map((delay) => {
    const trace = new EmgTrace(sites, 2);
    for (let tick = 0; tick <= 300; tick++) {
      if (tick === 100) expect(trace.score()).toBeUndefined();
      const activations = new Float64Array(figure.lines.length);
      for (const site of sites) {
        const level = 0.3 * curveAt(site.envelope.mean, cycleShare(site, tick / 120 + delay));
        for (const line of site.lines) activations[line] = level;
      }
      trace.sample(tick / 60, activations);
    }
    return trace.score();
  });
  expect(onTime).toMatchObject({ inBand: 1, correlation: expect.closeTo(1, 2) });
  expect(late?.correlation).toBeLessThan(0);
});

test('the shipped bursts describe the five walkers that they were not fitted to', (context) => {
  const others = santuzEmg(dataFor(context), (_, index) => index >= 10);
  for (const [channel, { mean }] of Object.entries(walkingEmg())) {
    expect(compare(mean, others[channel as Channel]).correlation).toBeGreaterThan(0.93);
  }
});
