import { expect, test } from 'vitest';
import { SURFACE_RANGE } from '../../../shaders/layout.ts';
import { PointTree } from '../../core/geometry/point-tree.ts';
import { placePoints } from '../../core/geometry/tets.ts';
import { boundsOf } from '../../core/geometry/triangles.ts';
import { buildBody } from '../anatomy/build.ts';
import { humanAnatomy } from './anatomy.ts';
import { humanFigure } from './generate.ts';

test('the fingers close and curl with their tendons on them, and no lattice changes', async () => {
  const build = { region: 'rightArm' } as const;
  const { finish, ...anatomy } = humanAnatomy(build);
  const spread = await buildBody({ ...anatomy, figure: humanFigure(build), quality: 'low' });
  const curled = finish(spread);
  const [before, after] = [spread, curled].map(({ boneSurfaces, muscles }) => {
    const hand = boneSurfaces.find(({ name }) => name === 'rightHand');
    const { surface, lattice } = muscles.find(({ name }) => name === 'extensor_digitorum_r');
    const tendons = placePoints(surface, lattice.tets, lattice.positions);
    const { min, max } = boundsOf([hand]);
    const tree = new PointTree(hand.positions);
    const gaps = Array.from(surface.tets, (_, point) => {
      const nearest = tree.nearest(tendons, point);
      return Math.hypot(...[0, 1, 2].map((k) => tendons[3 * point + k] - hand.positions[3 * nearest + k]));
    }).filter((_, point) => tendons[3 * point + 1] < max[1] - 0.1);
    return { width: max[0] - min[0], length: max[1] - min[1], tendonGap: Math.max(...gaps) };
  });
  expect(after.width).toBeLessThan(before.width - 0.01);
  expect(after.length).toBeLessThan(before.length - 0.015);
  expect(after.tendonGap).toBeLessThan(before.tendonGap + 0.002);
  for (const [i, { lattice, surface }] of curled.muscles.entries()) {
    expect(lattice).toBe(spread.muscles[i].lattice);
    expect(surface.weights.every((weight) => Math.abs(weight) < SURFACE_RANGE)).toBe(true);
  }
});
