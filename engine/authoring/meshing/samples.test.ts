import { expect, test } from 'vitest';
import { boxSurface, editTriangles, insideOut, sphereSurface } from '../../../tools/testing/shapes.ts';
import { mendWinding } from '../../formats/winding.ts';
import { sampleSurface, scatterPoints } from './samples.ts';

const triples = (values: Float32Array) =>
  Array.from({ length: values.length / 3 }, (_, i) => values.subarray(3 * i, 3 * i + 3));
const distance = (a: Float32Array, b: Float32Array) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

const ball = sphereSurface(0.05);

test('samples are even, and share out the whole area', () => {
  const { positions, areas } = sampleSurface(ball, 0.008);
  const area = 4 * Math.PI * 0.05 ** 2;
  expect(areas.reduce((sum, share) => sum + share) / area).toBeCloseTo(1, 2);
  expect(Math.abs((areas.length * 0.008 ** 2) / area - 1)).toBeLessThan(0.15);
  const points = triples(positions);
  const gapFrom = (a: Float32Array) => Math.min(...points.map((b) => (a === b ? Infinity : distance(a, b))));
  expect(Math.min(...points.map(gapFrom))).toBeGreaterThan(0.7 * 0.008);
  expect(Math.max(...triples(scatterPoints(ball, 1001).positions).map(gapFrom))).toBeLessThan(1.2 * 0.008);
});

test.for([
  ['outwards', ball],
  ['inwards', insideOut(ball)],
  [
    'both ways, once mended',
    mendWinding(editTriangles(ball, (corners, i) => (i % 7 < 3 ? corners.reverse() : corners))),
  ],
] as const)('normals point out of a ball wound %s', ([, surface]) => {
  const { positions, normals } = sampleSurface(surface, 0.01);
  expect(Math.max(...normals.map((value, i) => Math.abs(value - positions[i] / 0.05)))).toBeLessThan(0.1);
});

test('each face of a thin sheet has its own samples', () => {
  const { normals, areas } = sampleSurface(boxSurface([0.2, 0.001, 0.1]), 0.005);
  for (const side of [1, -1]) {
    expect(areas.reduce((sum, area, i) => sum + (normals[3 * i + 1] === side ? area : 0), 0) / 0.02).toBeCloseTo(1, 1);
  }
});
