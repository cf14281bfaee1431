import { expect, test } from 'vitest';
import { boxSurface, sphereSurface } from '../../../tools/testing/shapes.ts';
import { type DistanceField, distanceAt } from '../../core/geometry/distance-field.ts';
import { distanceField } from './distance-transform.ts';
import { scatterPoints } from './samples.ts';

/** The worst error over points on a sphere about the origin. */
function worstError(field: DistanceField, radius: number, exact: (point: Float32Array) => number): number {
  const { positions } = scatterPoints(sphereSurface(radius), 2000);
  const points = Array.from({ length: 2000 }, (_, i) => positions.subarray(3 * i, 3 * i + 3));
  return Math.max(...points.map((point) => Math.abs(distanceAt(field, point) - exact(point))));
}

test("a ball's field is within 0.5 mm near the surface, and 1.5 mm further off", () => {
  const field = distanceField([sphereSurface(0.03)]);
  const exact = (point: Float32Array) => Math.hypot(...point) - 0.03;
  for (const radius of [0.028, 0.0297, 0.031, 0.033]) expect(worstError(field, radius, exact)).toBeLessThan(5e-4);
  for (const radius of [0.012, 0.025, 0.038]) expect(worstError(field, radius, exact)).toBeLessThan(1.5e-3);
});

test('a box of twelve triangles is within 0.7 mm, edges included', () => {
  const field = distanceField([boxSurface([0.041, 0.043, 0.045], [-0.0205, -0.0215, -0.0225])]);
  const exact = (point: Float32Array) => {
    const beyond = [0.0205, 0.0215, 0.0225].map((half, axis) => Math.abs(point[axis]) - half);
    return Math.hypot(...beyond.map((gap) => Math.max(0, gap))) + Math.min(0, Math.max(...beyond));
  };
  expect(worstError(field, 0.029, exact)).toBeLessThan(7e-4);
});

test('a union ignores the surface that is buried in it, and saturates far away', () => {
  const field = distanceField([
    sphereSurface(0.02),
    sphereSurface(0.02, [0.02, 0, 0]),
    sphereSurface(0.01, [0.2, 0, 0]),
  ]);
  // The second ball's surface passes through the first one's centre.
  expect(distanceAt(field, [0, 0, 0])).toBeLessThan(-0.018);
  expect(distanceAt(field, [0.185, 0, 0])).toBeCloseTo(0.005, 3);
  expect(distanceAt(field, [0.11, 0, 0])).toBeCloseTo(0.03175, 6);
});
