import { expect, test } from 'vitest';
import { barMuscle, looseMuscle } from '../../../../tools/bench/specimens.ts';
import { ellipsoidSurface } from '../../../../tools/testing/shapes.ts';
import { coverSurface } from '../../../authoring/meshing/cover.ts';
import { sum } from '../../../core/math.ts';
import { tissueSettings } from '../settings.ts';
import { cageOperators } from './cage.ts';
import { colourTets, LANES, PADDING } from './colouring.ts';
import { materialOf } from './material.ts';

const settings = tissueSettings('low');
const muscles = {
  'a bar that its cage overhangs': barMuscle({
    size: [0.2, 0.05, 0.04],
    cells: [10, 4, 2],
    coarsening: 3,
    clampedEnds: 0,
  }),
  'a slender belly': looseMuscle(coverSurface(ellipsoidSurface([0.15, 0.008, 0.005]), { tets: 150 }).lattice),
  'a plump belly': looseMuscle(coverSurface(ellipsoidSurface([0.1, 0.04, 0.03]), { tets: 2000 }).lattice),
};

function operatorsOf(muscle) {
  return cageOperators({ muscle, material: materialOf(muscle, settings, 1 / 240), firstVertex: 0 }, [], 0, settings);
}

function prolong({ corners, weights }, coarse) {
  return Array.from({ length: corners.length / 4 }, (_, vertex) =>
    [0, 1, 2, 3].reduce((sum, i) => sum + weights[4 * vertex + i] * coarse[corners[4 * vertex + i]], 0),
  );
}

test.for(Object.entries(muscles))('RP = I for %s', ([, muscle]) => {
  const cage = operatorsOf(muscle);
  const count = muscle.lattice.cage.positions.length / 3;
  for (let unit = 0; unit < count; unit++) {
    const fine = prolong(
      cage,
      Array.from({ length: count }, (_, i) => Number(i === unit)),
    );
    const gathered = cage.restriction.map(({ columns, values }) =>
      columns.reduce((sum, v, e) => sum + values[e] * fine[v], 0),
    );
    for (let row = 0; row < count; row++) {
      const restricted = gathered.reduce((sum, value, j) => sum + cage.inverseMass[row * cage.size + j] * value, 0);
      expect(restricted).toBeCloseTo(Number(row === unit), 8);
    }
  }
});

test.for(Object.entries(muscles))('P takes the cage of %s to its lattice', ([, muscle]) => {
  const { positions, cage } = muscle.lattice;
  const operators = operatorsOf(muscle);
  for (const axis of [0, 1, 2]) {
    const fine = prolong(
      operators,
      cage.positions.filter((_, i) => i % 3 === axis),
    );
    for (const [vertex, value] of fine.entries()) expect(value).toBeCloseTo(positions[3 * vertex + axis], 5);
  }
});

test.for(Object.entries(muscles))('the colours of %s hold each tet once, and share no vertex', ([, { lattice }]) => {
  const { order, starts } = colourTets(lattice.tets, lattice.positions.length / 3);
  expect([...order.filter((tet) => tet !== PADDING).sort()]).toEqual([...lattice.fill.keys()]);
  for (let colour = 1; colour < starts.length; colour++) {
    const tets = [...order.subarray(LANES * starts[colour - 1], LANES * starts[colour])].filter(
      (tet) => tet !== PADDING,
    );
    expect(new Set(tets.flatMap((tet) => [...lattice.tets.subarray(4 * tet, 4 * tet + 4)])).size).toBe(4 * tets.length);
  }
});

test('a muscle weighs what its own volume does, not its lattice', () => {
  const volume = (4 / 3) * Math.PI * 0.1 * 0.04 * 0.03;
  const { masses } = materialOf(muscles['a plump belly'], settings, 1 / 240);
  expect(sum(masses) / (1060 * volume)).toBeCloseTo(1, 1);
});
