import { expect, test } from 'vitest';
import { distanceField } from '../../engine/authoring/meshing/distance-transform.ts';
import { restPoses } from '../../engine/core/geometry/poses.ts';
import { measureTissue, percentile } from '../../engine/simulation/tissue/measure.ts';
import { packTissue } from '../../engine/simulation/tissue/packing/pack.ts';
import { tissueSettings } from '../../engine/simulation/tissue/settings.ts';
import { boxSurface, sphereSurface } from '../testing/shapes.ts';
import { sectionArea } from './biceps.ts';
import { costOfError } from './convergence.ts';
import { barMuscle } from './specimens.ts';

test('a plane cuts π (r² − h²) from a sphere', () => {
  expect(sectionArea(sphereSurface(1), Float64Array.of(0.6, 0.8, 0), 0.5) / (0.75 * Math.PI)).toBeCloseTo(1, 1);
});

test('the cost of an error is read off a power law', () => {
  const trials = [10, 20, 40].map((msPerTick) => ({ substeps: 1, msPerTick, errorMm: 400 / msPerTick ** 2 }));
  expect(costOfError(trials, 400 / 30 ** 2)).toBeCloseTo(30, 6);
  expect(costOfError(trials, 0.1)).toBeUndefined();
});

test('a percentile counts the values that are not listed as 0', () => {
  expect(percentile([5, 1, 3], 0.999, 1000)).toBe(3);
  expect(percentile([5], 0.999, 1000)).toBe(0);
});

test('the figures of a bar that is moved by hand are what was done to it', () => {
  const bar = barMuscle({ size: [0.1, 0.02, 0.02], cells: [4, 2, 2], coarsening: 2, clampedEnds: 1 });
  const floor = distanceField([boxSurface([0.2, 0.04, 0.1], [-0.05, -0.041, -0.04])]);
  const packed = packTissue(
    { fields: [undefined, floor], muscles: [{ ...bar, obstacles: [1] }], links: [] },
    tissueSettings('low'),
  );
  function measure(moveY) {
    const offsets = bar.lattice.positions.map((y, i) => (i % 3 === 1 ? moveY(y) - y : 0));
    return measureTissue(
      packed,
      { offsets, positions: bar.lattice.positions.map((rest, i) => rest + offsets[i]) },
      restPoses(2),
    );
  }
  const sunk = measure((y) => y - 0.005);
  expect(sunk.penetrationMm).toBeCloseTo(4, 0);
  expect(sunk.attachmentGapMm).toBeCloseTo(5, 3);
  expect(sunk.driftMm).toBeCloseTo(5, 3);
  expect(sunk.invertedShare).toBe(0);
  expect(measure((y) => 1.1 * y).volumeError).toBeCloseTo(0.1, 5);
  expect(measure((y) => 0.02 - y).invertedShare).toBe(1);
});
