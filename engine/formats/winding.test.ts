import { expect, test } from 'vitest';
import { boxSurface } from '../../tools/testing/shapes.ts';
import { voxelise } from '../authoring/meshing/voxels.ts';
import type { Surface } from '../core/geometry/surface.ts';
import { joinSurfaces } from '../core/geometry/surface-edits.ts';
import { mendWinding } from './winding.ts';

const cube = (edge: number, corner: number[]): Surface => ({ ...boxSurface([edge, edge, edge], corner), name: '' });
const flipped = (surface: Surface) => ({ ...surface, triangles: surface.triangles.toReversed() });
const someFaces = (surface: Surface, count: number) => ({
  ...surface,
  triangles: surface.triangles.slice(0, 3 * count),
});
/** With three vertices of its own for each triangle, as flat shading leaves it. */
const split = ({ positions, triangles }: Surface): Surface => ({
  name: '',
  positions: Float32Array.from([...triangles].flatMap((vertex) => [...positions.subarray(3 * vertex, 3 * vertex + 3)])),
  triangles: triangles.map((_, corner) => corner),
});

const big = cube(4, [0, 0, 0]);

test.for<[string, Surface[], number]>([
  ['overlapping shells, wound both ways', [big, flipped(cube(2, [3, 1, 1]))], 68],
  ['the same, with the larger inside out', [flipped(big), cube(2, [3, 1, 1])], 68],
  ['the same, with split vertices', [split(big), split(flipped(cube(2, [3, 1, 1])))], 68],
  ['a cavity', [big, flipped(cube(2, [1, 1, 1]))], 56],
  ['a cavity in a shell that is inside out', [flipped(big), cube(2, [1, 1, 1])], 56],
  ['a double-sided patch', [big, flipped(someFaces(big, 7))], 64],
  ['faces that are repeated', [big, someFaces(big, 7)], 64],
  ['a surface that is all double-sided', [split(big), flipped(big)], 64],
  ['two solids that share a wall', [big, cube(4, [4, 0, 0])], 128],
])('%s encloses what it looks to', ([, parts, volume]) => {
  const { inside } = voxelise([mendWinding(joinSurfaces('', parts))], 0.5, 0.25);
  expect(inside.reduce((sum, mark) => sum + mark, 0) / 8).toBe(volume);
});
