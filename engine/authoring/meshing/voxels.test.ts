import { expect, test } from 'vitest';
import { boxSurface, editTriangles, insideOut, sphereSurface } from '../../../tools/testing/shapes.ts';
import type { Surface } from '../../core/geometry/surface.ts';
import { joinSurfaces } from '../../core/geometry/surface-edits.ts';
import { checkInside, toMetres, unitWarning } from './checks.ts';
import { voxelise } from './voxels.ts';

const volumeOf = (surfaces: Surface[]) =>
  voxelise(surfaces, 0.002).inside.reduce((sum, mark) => sum + mark, 0) * 0.002 ** 3;

const ball = sphereSurface(0.05);
const BALL_VOLUME = (4 / 3) * Math.PI * 0.05 ** 3;

test.for([
  ['whole', ball],
  ['inside out', insideOut(ball)],
  ['cracked', editTriangles(ball, (corners, i) => (i % 29 === 0 ? [] : corners))],
  ['without its cap', editTriangles(ball, (corners, i) => (i < 1200 ? [] : corners))],
  ['wound both ways', editTriangles(ball, (corners, i) => (i % 7 < 3 ? corners.reverse() : corners))],
  ['with every face twice', joinSurfaces('twice', [ball, ball])],
  ['with a fin', editTriangles(ball, (corners, i) => (i === 4000 ? [...corners, corners[0], 0, 4100] : corners))],
] as const)('a ball %s has its volume', ([, surface]) => {
  expect(Math.abs(volumeOf([surface]) / BALL_VOLUME - 1)).toBeLessThan(0.02);
});

test('balls that overlap count once, as two surfaces or as one', () => {
  const pair = [ball, sphereSurface(0.05, [0.05, 0, 0])];
  const lens = (5 / 16) * BALL_VOLUME;
  for (const surfaces of [pair, [joinSurfaces('pair', pair)]]) {
    expect(Math.abs(volumeOf(surfaces) / (2 * BALL_VOLUME - lens) - 1)).toBeLessThan(0.01);
  }
});

test('rays along the diagonals of a cube neither leak nor count twice', () => {
  expect(voxelise([boxSurface([8, 8, 8])], 1).inside.reduce((sum, mark) => sum + mark, 0)).toBe(512);
});

test('a grid that would not fit in memory is refused', () => {
  expect(() => voxelise([sphereSurface(50)], 0.002)).toThrow(/100 × 100 × 100 m.*units/);
});

test.for([
  ['one face', editTriangles(boxSurface([1, 1, 1]), (corners, i) => (i < 2 ? corners : []))],
  ['a box of no thickness', boxSurface([1, 0, 1])],
  ['a shallow dish', editTriangles(ball, (corners, i) => (i < 2000 ? corners : []))],
  ['a point', boxSurface([0, 0, 0])],
] as const)('%s has no inside', ([, surface]) => {
  expect(() => checkInside(surface, 'a.obj')).toThrow(/^a.obj: the surface has no inside/);
});

test('a size that suggests the wrong unit is pointed out', () => {
  const inMillimetres = boxSurface([40, 300, 30]);
  expect(unitWarning([inMillimetres], 'a.stl')).toMatch(/300 m long.*cm or mm/);
  expect(unitWarning([toMetres(inMillimetres, 'mm')], 'a.stl')).toBeUndefined();
  expect(unitWarning([toMetres(ball, 'mm')], 'a.stl')).toMatch(/0.0001 m long/);
});
