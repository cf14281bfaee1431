import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PointTree } from './point-tree.ts';

test('finds what a search through all the points does', () => {
  // Few distinct values, so that points tie and coincide.
  const coordinate = fc.integer({ min: -6, max: 6 });
  const point = fc.tuple(coordinate, coordinate, coordinate);
  const points = fc.array(point, { maxLength: 300, size: 'max' });
  const property = fc.property(points, point, fc.constantFrom(1.5, 4, Infinity), (all, query, reach) => {
    const distances = all.map((other) => Math.hypot(...other.map((value, axis) => value - query[axis])));
    const tree = new PointTree(Float32Array.from(all.flat()));
    expect(tree.distance(query, 0, reach)).toBeCloseTo(Math.min(reach, ...distances), 9);
  });
  fc.assert(property, { seed: 1 });
});
