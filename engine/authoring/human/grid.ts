import type { Vector } from './layout.ts';

/** Where the samples of a field lie; x runs fastest. */
export interface Grid {
  readonly origin: Vector;
  readonly spacing: number;
  readonly size: Vector;
}

export interface Bounds {
  readonly low: Vector;
  readonly high: Vector;
}

export function boundsOf(points: readonly (readonly number[])[], margin: number): Bounds {
  const extreme = (pick: (a: number, b: number) => number, axis: number) =>
    points.reduce((best, p) => pick(best, p[axis]), points[0][axis]);
  return {
    low: [0, 1, 2].map((axis) => extreme(Math.min, axis) - margin),
    high: [0, 1, 2].map((axis) => extreme(Math.max, axis) + margin),
  };
}

export const gridOver = ({ low, high }: Bounds, spacing: number): Grid => ({
  origin: low,
  spacing,
  size: low.map((start, axis) => Math.ceil((high[axis] - start) / spacing) + 1),
});

export const sampleCount = ({ size }: Grid): number => size[0] * size[1] * size[2];

/** The sample at the low corner of the cell that holds a point of the grid. */
export const cellAt = ({ origin, spacing, size }: Grid, x: number, y: number, z: number): number =>
  (((x - origin[0]) / spacing) | 0) +
  size[0] * ((((y - origin[1]) / spacing) | 0) + size[1] * (((z - origin[2]) / spacing) | 0));

export function forEachSample(
  { origin, spacing, size }: Grid,
  { low, high }: Bounds,
  visit: (index: number, x: number, y: number, z: number) => void,
): void {
  const [i0, j0, k0] = low.map((x, axis) => Math.max(0, Math.ceil((x - origin[axis]) / spacing)));
  const [i1, j1, k1] = high.map((x, axis) => Math.min(size[axis] - 1, Math.floor((x - origin[axis]) / spacing)));
  for (let k = k0; k <= k1; k++) {
    for (let j = j0; j <= j1; j++) {
      const row = (k * size[1] + j) * size[0];
      const y = origin[1] + j * spacing;
      const z = origin[2] + k * spacing;
      for (let i = i0; i <= i1; i++) visit(row + i, origin[0] + i * spacing, y, z);
    }
  }
}

/** The eight samples around a point and their trilinear weights, found once to read several fields. */
export class Stencil {
  readonly indices = new Int32Array(8);
  readonly weights = new Float64Array(8);

  constructor(readonly grid: Grid) {}

  /** Off the grid, every weight is 0. */
  moveTo(x: number, y: number, z: number): this {
    const { origin, spacing, size } = this.grid;
    const u = (x - origin[0]) / spacing;
    const v = (y - origin[1]) / spacing;
    const w = (z - origin[2]) / spacing;
    if (!(u >= 0 && v >= 0 && w >= 0 && u < size[0] - 1 && v < size[1] - 1 && w < size[2] - 1)) {
      this.weights.fill(0);
      return this;
    }
    const { indices, weights } = this;
    const first = (u | 0) + size[0] * ((v | 0) + size[1] * (w | 0));
    const du = u - (u | 0);
    const dv = v - (v | 0);
    const dw = w - (w | 0);
    for (let edge = 0; edge < 4; edge++) {
      const share = (edge & 1 ? dv : 1 - dv) * (edge & 2 ? dw : 1 - dw);
      indices[2 * edge] = first + size[0] * ((edge & 1) + size[1] * (edge >> 1));
      indices[2 * edge + 1] = indices[2 * edge] + 1;
      weights[2 * edge] = share * (1 - du);
      weights[2 * edge + 1] = share * du;
    }
    return this;
  }

  read(values: Uint8Array | Float32Array): number {
    let sum = 0;
    for (let corner = 0; corner < 8; corner++) sum += this.weights[corner] * values[this.indices[corner]];
    return sum;
  }
}
