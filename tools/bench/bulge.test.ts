import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openBackend } from '../../api/node/backends.ts';
import { mean } from '../../engine/core/math.ts';
import type { TissueBackend } from '../../engine/simulation/tissue/backend.ts';
import { packTissue } from '../../engine/simulation/tissue/packing/pack.ts';
import { tissueSettings } from '../../engine/simulation/tissue/settings.ts';
import { Tissue } from '../../engine/simulation/tissue/tissue.ts';
import { armPose, hold, measureArm, measureRises, tapeLength } from './bulge.ts';
import { rmsDistanceMm } from './convergence.ts';
import { loadSubject, type Subject } from './recordings.ts';

test('a tape round a square passes over the points inside it', () => {
  const points = [
    [0, 0],
    [2, 0],
    [2, 2],
    [0, 2],
    [1, 0.5],
  ].map(([x, z]) => Float64Array.of(x, 5, z));
  expect(tapeLength(points, Float64Array.of(0, 1, 0))).toBeCloseTo(8, 2);
});

describe('the built-in human', { timeout: 400_000 }, () => {
  let subject: Subject;
  let backend: TissueBackend;
  let tissue: Tissue;
  beforeAll(async () => {
    subject = await loadSubject({ scene: 'walk', quality: 'low' });
    backend = await openBackend('cpu', 1);
    tissue = new Tissue(backend, packTissue(subject.body, tissueSettings('low')));
  }, 400_000);
  afterAll(() => backend.dispose());

  test("has an arm that thickens as it bends, and flexes as a person's does", async () => {
    const { bentGain, tensedGain } = await measureArm(tissue, subject);
    expect(bentGain).toBeGreaterThan(0.02);
    // A person's arm gains 10 % (Bourgois et al. 2000), and skin and fat show about half of what the muscles gain.
    expect(tensedGain).toBeGreaterThan(0.13);
    expect(tensedGain).toBeLessThan(0.2);
  });

  test('raises each belly that is tensed alone, and most of the way at a light effort', async () => {
    const rises = Object.entries(await measureRises(tissue, subject, 10));
    for (const [group, { full }] of rises) {
      expect(full, group).toBeGreaterThan(5);
      expect(full, group).toBeLessThan(13);
    }
    expect(mean(rises.map(([, { light, full }]) => light / full))).toBeCloseTo(2 / 3, 1);
  });

  test('takes the same shape in a quarter of a second, whatever came before', async () => {
    const [bent, straight] = [60, 0].map((degrees) => armPose(subject, degrees));
    const ends = [];
    for (const [poses, activation] of [
      [straight, 0],
      [bent, 1],
    ]) {
      tissue.reset(poses);
      await hold(tissue, poses, () => activation, 10);
      ends.push(await hold(tissue, bent, () => 0.3, 15));
    }
    expect(rmsDistanceMm(...ends)).toBeLessThan(1);
  });
});
