import type { Grid } from './grid.ts';

export interface Mesh {
  readonly positions: Float32Array;
  readonly triangles: Uint32Array;
}

/** The zero level of a field that is negative inside and positive all round its border (Gibson 1998), wound outward. */
export function surfaceNet({ origin, spacing, size }: Grid, field: Float32Array): Mesh {
  const strides = [1, size[0], size[0] * size[1]];
  const corners = Int32Array.from(
    { length: 8 },
    (_, c) => (c & 1) + ((c >> 1) & 1) * strides[1] + (c >> 2) * strides[2],
  );
  const vertexOf = new Int32Array(field.length).fill(-1);
  const positions: number[] = [];
  const triangles: number[] = [];

  /** A cell's vertex is the mean of the crossings on its edges. */
  const vertexIn = (cell: number): number => {
    if (vertexOf[cell] >= 0) return vertexOf[cell];
    const sum = [0, 0, 0];
    let crossings = 0;
    for (let corner = 0; corner < 8; corner++) {
      for (let axis = 0; axis < 3; axis++) {
        const from = field[cell + corners[corner]];
        const to = field[cell + corners[corner | (1 << axis)]];
        if (from < 0 === to < 0) continue;
        for (let other = 0; other < 3; other++) sum[other] += (corner >> other) & 1;
        sum[axis] += from / (from - to);
        crossings++;
      }
    }
    for (let axis = 0; axis < 3; axis++) {
      positions.push(
        origin[axis] + spacing * ((Math.floor(cell / strides[axis]) % size[axis]) + sum[axis] / crossings),
      );
    }
    vertexOf[cell] = positions.length / 3 - 1;
    return vertexOf[cell];
  };

  /** One quad for the edge that leaves `sample` along `axis`. */
  const addQuad = (sample: number, axis: number, outward: boolean): void => {
    const u = strides[(axis + (outward ? 1 : 2)) % 3];
    const v = strides[(axis + (outward ? 2 : 1)) % 3];
    const first = vertexIn(sample - u - v);
    const opposite = vertexIn(sample);
    triangles.push(first, vertexIn(sample - v), opposite, first, opposite, vertexIn(sample - u));
  };

  for (let sample = 0; sample < field.length; sample++) {
    if (field[sample] >= 0) continue;
    for (let axis = 0; axis < 3; axis++) {
      if (field[sample + strides[axis]] >= 0) addQuad(sample, axis, true);
      if (field[sample - strides[axis]] >= 0) addQuad(sample - strides[axis], axis, false);
    }
  }
  return { positions: Float32Array.from(positions), triangles: Uint32Array.from(triangles) };
}
