import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { dataFile } from '../../../tools/testing/needs.ts';
import {
  boxSurface,
  editTriangles,
  ellipsoidSurface,
  insideOut,
  signedVolume,
  sphereSurface,
} from '../../../tools/testing/shapes.ts';
import type { Lattice, TetMesh } from '../../core/geometry/lattice.ts';
import { joinSurfaces } from '../../core/geometry/surface-edits.ts';
import { placePoints, shapeGradients, tetVolume } from '../../core/geometry/tets.ts';
import { readSurfaces } from '../../formats/surfaces.ts';
import { blockLattice } from './block.ts';
import { coverSurface } from './cover.ts';
import { scatterPoints } from './samples.ts';

const volumes = ({ positions, tets }: TetMesh) =>
  Array.from({ length: tets.length / 4 }, (_, tet) => tetVolume(positions, tets, tet));
const filledVolume = (lattice: Lattice) =>
  volumes(lattice).reduce((sum, volume, tet) => sum + volume * lattice.fill[tet], 0);
const least = (values: Iterable<number>) => [...values].reduce((a, b) => Math.min(a, b));
const most = (values: Iterable<number>) => [...values].reduce((a, b) => Math.max(a, b));

function pieceCount({ tets }: TetMesh): number {
  const roots = Array.from({ length: tets.length / 4 }, (_, tet) => tet);
  const root = (tet: number): number => {
    if (roots[tet] !== tet) roots[tet] = root(roots[tet]);
    return roots[tet];
  };
  const owners = new Map<string, number>();
  for (let corner = 0; corner < tets.length; corner++) {
    const tet = corner >> 2;
    const face = tets
      .slice(4 * tet, 4 * tet + 4)
      .filter((vertex) => vertex !== tets[corner])
      .sort()
      .join();
    roots[root(tet)] = root(owners.get(face) ?? tet);
    owners.set(face, tet);
  }
  return roots.filter((parent, tet) => parent === tet).length;
}

function expectNested({ positions, tets, cage }: Lattice): void {
  const gradients = new Float64Array(12);
  const weights = Array.from(tets).flatMap((vertex, corner) => {
    const parent = cage.parents[corner >> 2];
    shapeGradients(cage.positions, cage.tets, parent, gradients);
    const offset = [0, 1, 2].map(
      (axis) => positions[3 * vertex + axis] - cage.positions[3 * cage.tets[4 * parent] + axis],
    );
    return [0, 1, 2, 3].map((i) => offset.reduce((sum, d, axis) => sum + d * gradients[3 * i + axis], i === 0 ? 1 : 0));
  });
  expect(least(weights)).toBeGreaterThan(-1e-4);
  expect(new Set(cage.parents).size).toBe(cage.tets.length / 4);
  expect(least(volumes(cage))).toBeGreaterThan(0);
}

const ball = sphereSurface(0.05);
const spindle = ellipsoidSurface([0.02, 0.2, 0.012], [0.1, 1.2, 0]);
const sheet = boxSurface([0.3, 0.001, 0.2]);
const shell = joinSurfaces('shell', [ball, insideOut(sphereSurface(0.049))]);
const crate = joinSurfaces('crate', [
  boxSurface([0.1, 0.15, 0.2]),
  insideOut(boxSurface([0.098, 0.148, 0.198], [0.001, 0.001, 0.001])),
]);
const heads = joinSurfaces('heads', [
  spindle,
  ellipsoidSurface([0.01, 0.1, 0.01], [0.17, 1.3, 0]),
  sphereSurface(0.001, [0.05, 1, 0.03]),
]);
const cracked = editTriangles(spindle, (corners, i) => (i % 37 === 0 ? [] : corners));

describe.for([
  { name: 'a ball', surface: ball },
  { name: 'a spindle', surface: spindle },
  { name: 'a 1 mm sheet', surface: sheet },
  { name: 'a 1 mm shell', surface: shell },
  { name: 'a crate with 1 mm walls', surface: crate },
  { name: 'two heads and a speck', surface: heads },
  { name: 'a cracked spindle, inside out', surface: insideOut(cracked), whole: spindle },
])('the cover of $name', ({ surface, whole = surface }) => {
  test.for([300, 4000])('at %i tets is one sound piece that holds it all', (tets) => {
    const { lattice, embed } = coverSurface(surface, { tets });
    expect(Math.abs(lattice.fill.length / tets - 1)).toBeLessThanOrEqual(0.1);
    expect(Math.abs(filledVolume(lattice) / signedVolume(whole) - 1)).toBeLessThan(0.1);
    expect(least(lattice.fill)).toBeGreaterThanOrEqual(0);
    expect(most(lattice.fill)).toBeLessThanOrEqual(1);
    expect(least(volumes(lattice))).toBeGreaterThan(0);
    expect(pieceCount(lattice)).toBe(1);
    expect(lattice.cage.positions.length / 3).toBeLessThanOrEqual(64);
    expectNested(lattice);

    const points = Float32Array.from([...surface.positions, ...scatterPoints(surface, 8000).positions]);
    const embedded = embed(points);
    expect(least(embedded.weights)).toBeGreaterThanOrEqual(0);
    const placed = placePoints(embedded, lattice.tets, lattice.positions);
    expect(most(placed.map((value, i) => Math.abs(value - points[i])))).toBeLessThan(1e-5);
  });
});

test('fill is 1 deep inside a ball, and puts the centre of mass in the middle', () => {
  const { lattice } = coverSurface(ball, { tets: 100_000 });
  const middles = {
    tets: new Uint32Array(lattice.fill.keys()),
    weights: new Float32Array(lattice.tets.length).fill(0.25),
  };
  const centres = placePoints(middles, lattice.tets, lattice.positions);
  const radii = lattice.fill.map((_, tet) => Math.hypot(...centres.subarray(3 * tet, 3 * tet + 3)));
  expect(least(lattice.fill.filter((_, tet) => radii[tet] < 0.045))).toBe(1);
  const total = lattice.fill.reduce((sum, fill) => sum + fill);
  const meanRadius = lattice.fill.reduce((sum, fill, tet) => sum + fill * radii[tet], 0) / total;
  expect(meanRadius).toBeCloseTo(0.75 * 0.05, 3);
});

test('a point outside takes the nearest tet and extrapolates', () => {
  const { lattice, embed } = coverSurface(ball, { tets: 3000 });
  const points = Float32Array.of(0.05, 0.05, 0.05, -0.3, 0, 0);
  const embedded = embed(points);
  expect(least(embedded.weights)).toBeLessThan(0);
  expect([...placePoints(embedded, lattice.tets, lattice.positions)]).toEqual(
    [...points].map((x) => expect.closeTo(x, 5)),
  );
  const [x, y, z] = placePoints(
    { ...embedded, weights: new Float32Array(8).fill(0.25) },
    lattice.tets,
    lattice.positions,
  );
  expect(Math.hypot(x - 0.029, y - 0.029, z - 0.029)).toBeLessThan(0.025);
});

test('vertices run along the long axis slowest', () => {
  const { positions } = coverSurface(spindle, { tets: 1000 }).lattice;
  const heights = positions.filter((_, i) => i % 3 === 1);
  const steps = heights
    .slice(1)
    .map((height, i) => (height - heights[i]) * Math.sign(heights[heights.length - 1] - heights[0]));
  expect(least(steps)).toBeGreaterThan(-1e-3);
});

test('the cage is the finest that fits', () => {
  const cube = boxSurface([0.1, 0.1, 0.1]);
  const cageOf = (cageVertices: number) => coverSurface(cube, { tets: 6 * 12 ** 3, cageVertices }).lattice.cage;
  expect([343, 342, 64, 8].map((limit) => cageOf(limit).positions.length / 3)).toEqual([343, 125, 64, 8]);
});

test('a block is full, nested, and has 24 tets at an inner vertex', () => {
  const { lattice, embed } = blockLattice([0.3, 0.05, 0.04], [12, 4, 2], 2);
  expect(volumes(lattice)).toEqual(new Array(576).fill(expect.closeTo(6e-4 / 576, 10)));
  expect(lattice.cage.tets).toHaveLength(4 * 72);
  expectNested(lattice);
  const valences = new Array(lattice.positions.length / 3).fill(0);
  for (const vertex of lattice.tets) valences[vertex]++;
  expect(most(valences)).toBe(24);
  expect(least(embed(Float32Array.of(0, 0, 0, 0.3, 0.05, 0.04, 0.3, 0.02, 0.01)).weights)).toBe(0);
});

test('a unit corner tet has the volume and gradients worked out on paper', () => {
  const gradients: number[] = [];
  expect(shapeGradients([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1], [0, 1, 2, 3], 0, gradients)).toBe(1 / 6);
  expect(gradients).toEqual([-1, -1, -1, 1, 0, 0, 0, 1, 0, 0, 0, 1]);
});

test('real muscles keep their listed volumes, in one piece each', async (context) => {
  const file = dataFile(context, 'anatomy/muscles.glb');
  const { data } = Papa.parse(readFileSync(dataFile(context, 'anatomy/parts.csv'), 'utf8'), { header: true });
  const listed = new Map(data.map((row) => [row.name, row.volume_cm3 * 1e-6]));
  const names = /^(rectus_|latissimus|serratus_anterior|flexor_digitorum_l|soleus|plantaris|iliotibial|gluteus).*_r$/;
  const surfaces = (await readSurfaces(readFileSync(file), file)).filter(({ name }) => names.test(name));
  expect(surfaces.length).toBeGreaterThan(10);
  for (const surface of surfaces) {
    const { lattice } = coverSurface(surface, { tets: 700 });
    expect(Math.abs(filledVolume(lattice) / listed.get(surface.name) - 1), surface.name).toBeLessThan(0.1);
    expect(pieceCount(lattice), surface.name).toBe(1);
  }
});
