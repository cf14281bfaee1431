import { dropUnusedVertices } from '../../core/geometry/surface-edits.ts';
import { type Grid, gridOver } from '../human/grid.ts';
import { type Mesh, surfaceNet } from '../human/surface-nets.ts';

// A whole body's skin is made for the left side and mirrored.

/** Metres from x = 0 within which a vertex is on the seam. */
const SEAM = 1e-5;

/** The grid from `overlap` metres beyond the midline on. Refined to `finalSpacing`, it has a cell astride x = 0. */
export function leftOf({ origin, spacing, size }: Grid, overlap: number, finalSpacing: number): Grid {
  const high = origin.map((start, axis) => start + spacing * (size[axis] - 1));
  return gridOver({ low: origin.with(0, -finalSpacing / 2 - spacing * Math.ceil(overlap / spacing)), high }, spacing);
}

/** The surface on the left side, open along x = 0. It overwrites the field on the right. */
export function leftNet(grid: Grid, field: Float32Array): Mesh {
  const lastRight = Math.floor(-grid.origin[0] / grid.spacing);
  for (let row = 0; row < field.length; row += grid.size[0]) {
    field.fill(1, row, row + lastRight);
    field[row + lastRight] = field[row + lastRight + 1];
  }
  const { positions, triangles } = surfaceNet(grid, field);
  const isLeft = (corner: number) => positions[3 * triangles[corner]] > -SEAM;
  const kept = triangles.filter((_, i) => isLeft(i - (i % 3)) && isLeft(i - (i % 3) + 1) && isLeft(i - (i % 3) + 2));
  return { positions, triangles: kept };
}

export function addMirrorImage({ positions, triangles }: Mesh): Mesh {
  const count = positions.length / 3;
  const isOnSeam = (vertex: number) => positions[3 * vertex] < SEAM;
  // A triangle that lies in the seam would meet its own image.
  const left = triangles.filter((_, i) => !triangles.subarray(i - (i % 3), i - (i % 3) + 3).every(isOnSeam));
  const right = left.map((vertex) => (isOnSeam(vertex) ? vertex : vertex + count)).reverse();
  return dropUnusedVertices({
    name: '',
    positions: Float32Array.from([...positions, ...positions.map((value, i) => (i % 3 === 0 ? -value : value))]),
    triangles: Uint32Array.from([...left, ...right]),
  });
}
