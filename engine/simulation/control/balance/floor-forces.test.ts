import { expect, test } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { largestGap } from '../../../../tools/testing/states.ts';
import { FloorForces } from './floor-forces.ts';

const CORNERS = [-0.1, 0.1].flatMap((x) => [-0.1, 0.1].map((z) => [x, 0, z]));
const CENTRE = Float64Array.of(0, 1, 0);

function share(wrench: number[], bearings = [1, 1, 1, 1]) {
  const floor = new FloorForces({ places: Float64Array.from(CORNERS.flat()), bearings: Float64Array.from(bearings) });
  floor.share(Float64Array.from(wrench), CENTRE);
  const forces = CORNERS.map((_, i) => floor.forces.slice(3 * i, 3 * i + 3));
  const moments = forces.map((force, i) => vec3d.cross(vec3d.subtract(CORNERS[i], CENTRE), force));
  const total = (vectors: Float64Array[]) => vectors.reduce((sum, vector) => vec3d.add(sum, vector));
  return { forces, given: [...total(forces), ...total(moments)] };
}

test('four corners give a wrench that is within their reach', () => {
  const wrench = [20, 700, -15, 5, 0, 10];
  expect(largestGap(share(wrench).given, wrench)).toBeLessThan(0.5);
});

test('asked for more, they never pull, and give up the level force before the moment', () => {
  const { forces, given } = share([300, 700, 0, 0, 0, 0]);
  for (const [x, y, z] of forces) expect(Math.hypot(x, z)).toBeLessThanOrEqual(0.7 * y + 1e-9);
  // The pressure is at the edge, a tenth of the height from the middle.
  expect(given[0] / given[1]).toBeCloseTo(0.1, 1.5);
});

test('a point in the air gives nothing', () => {
  expect([...share([0, 700, 0, 0, 0, 0], [1, 1, 1, 0]).forces[3]].map(Math.abs)).toEqual([0, 0, 0]);
});
