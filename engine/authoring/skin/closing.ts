import { vec3n } from 'wgpu-matrix';
import { type Grid, sampleCount } from '../human/grid.ts';

// A ball is rolled over the body from outside, and all that it cannot reach is within the skin: a morphological closing.
// Fields are signed distances in metres, negative inside.

/** Lowers `field` to the distance from a ball, as far as `reach` beyond its surface. */
export function addBall(grid: Grid, field: Float32Array, centre: ArrayLike<number>, radius: number, reach: number) {
  const { origin, spacing, size } = grid;
  const [cx, cy, cz] = [0, 1, 2].map((axis) => (centre[axis] - origin[axis]) / spacing);
  const limit = (radius + reach) / spacing;
  for (let k = Math.max(0, Math.ceil(cz - limit)); k <= cz + limit && k < size[2]; k++) {
    for (let j = Math.max(0, Math.ceil(cy - limit)); j <= cy + limit && j < size[1]; j++) {
      const offAxis = (k - cz) * (k - cz) + (j - cy) * (j - cy);
      if (offAxis >= limit * limit) continue;
      const halfChord = Math.sqrt(limit * limit - offAxis);
      const row = (k * size[1] + j) * size[0];
      for (let i = Math.max(0, Math.ceil(cx - halfChord)); i <= cx + halfChord && i < size[0]; i++) {
        const distance = spacing * Math.sqrt(offAxis + (i - cx) * (i - cx)) - radius;
        if (distance < field[row + i]) field[row + i] = distance;
      }
    }
  }
}

/**
 * The field of the closed shape, true to within `radius` outside it and two samples inside.
 * `field` must be true as far as one sample beyond `radius`. The ball starts in the grid's last corner, and stays off
 * its first layer in x, so the shape may be cut off there.
 */
export function close(grid: Grid, field: Float32Array, radius: number): Float32Array {
  const { origin, spacing, size } = grid;
  const strides = [1, size[0], size[0] * size[1]];
  const reached = reachable(field, strides, radius);
  const depth = 2 * spacing;
  const toAir = new Float32Array(field.length).fill(depth);
  for (let i = 0; i < field.length; i++) {
    if (reached[i] || i % size[0] === 0) toAir[i] = -radius;
    if (!reached[i] || field[i] >= radius + spacing) continue;
    const cell = strides.map((stride, axis) => Math.floor(i / stride) % size[axis]);
    // Every other place gives as smooth a surface.
    if ((cell[0] + cell[1] + cell[2]) % 2 === 1) continue;
    addBall(grid, toAir, vec3n.addScaled(origin, cell, spacing), field[i], depth);
  }
  for (let i = 0; i < field.length; i++) toAir[i] *= -1;
  return toAir;
}

/** Marks where the ball's centre can come to. */
function reachable(field: Float32Array, strides: readonly number[], radius: number): Uint8Array {
  const reached = new Uint8Array(field.length);
  const queue = new Int32Array(field.length);
  const steps = Int32Array.from(strides.flatMap((stride) => [stride, -stride]));
  queue[0] = field.length - 1;
  for (let head = 0, tail = 1; head < tail; head++) {
    for (let step = 0; step < steps.length; step++) {
      // A step off the top comes back at the bottom, which is outside too.
      const next = queue[head] + steps[step];
      if (next < 0 || next >= field.length || reached[next] || field[next] < radius || next % strides[1] === 0)
        continue;
      reached[next] = 1;
      queue[tail++] = next;
    }
  }
  return reached;
}

/** One binomial pass along each axis. */
export function soften({ size }: Grid, field: Float32Array): void {
  const before = new Float32Array(field.length);
  for (const stride of [1, size[0], size[0] * size[1]]) {
    before.set(field);
    for (let i = stride; i < field.length - stride; i++) {
      field[i] = (before[i - stride] + 2 * before[i] + before[i + stride]) / 4;
    }
  }
}

/** The same field on a grid of half the spacing. */
export function refine(grid: Grid, field: Float32Array): { grid: Grid; field: Float32Array } {
  const fine = { origin: grid.origin, spacing: grid.spacing / 2, size: grid.size.map((count) => 2 * count - 1) };
  const [width, height, depth] = fine.size;
  const out = new Float32Array(sampleCount(fine));
  const between = (from: number, length: number) => {
    for (let i = from; i < from + length; i++) out[i] = (out[i - length] + out[i + length]) / 2;
  };
  for (let k = 0, source = 0; k < depth; k += 2) {
    for (let j = 0; j < height; j += 2) {
      const row = (k * height + j) * width;
      for (let i = 0; i < width; i += 2) out[row + i] = field[source++];
      for (let i = row + 1; i < row + width; i += 2) out[i] = (out[i - 1] + out[i + 1]) / 2;
      if (j > 0) between(row - width, width);
    }
    if (k > 0) between((k - 1) * height * width, height * width);
  }
  return { grid: fine, field: out };
}
