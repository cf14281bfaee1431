import { vec3d } from 'wgpu-matrix';
import { boundsOf, perAxis, type Triangles } from '../../core/geometry/triangles.ts';
import type { Vec3 } from '../../core/geometry/vectors.ts';

/** Coordinates along three perpendicular axes of any length and either handedness. */
export interface Frame {
  readonly origin: Vec3;
  readonly axes: readonly Vec3[];
}

/** A box about a shape, with unit axes from its shortest side to its longest. */
export interface OrientedBox {
  readonly centre: Vec3;
  readonly axes: readonly Vec3[];
  readonly extents: Vec3;
}

export function intoFrame({ origin, axes }: Frame, points: Triangles['positions']): Float64Array {
  const out = new Float64Array(points.length);
  for (const [axis, direction] of axes.entries()) {
    const [x, y, z] = direction.map((value) => value / Math.hypot(...direction) ** 2);
    for (let i = 0; i < points.length; i += 3) {
      out[i + axis] = (points[i] - origin[0]) * x + (points[i + 1] - origin[1]) * y + (points[i + 2] - origin[2]) * z;
    }
  }
  return out;
}

export const outOfFrame = ({ origin, axes }: Frame, [x, y, z]: Vec3): Vec3 =>
  perAxis((axis) => origin[axis] + x * axes[0][axis] + y * axes[1][axis] + z * axes[2][axis]);

/** Negative for a left-handed frame. */
export const frameVolume = ({ axes: [x, y, z] }: Frame): number => vec3d.dot([...x], vec3d.cross([...y], [...z]));

/** The frame whose unit steps are `steps` long, and in which the middle of the box lies at `middle`. */
export function boxFrame({ centre, axes }: OrientedBox, steps: Vec3, middle: Vec3): Frame {
  const scaled = axes.map((direction, axis) => perAxis((i) => direction[i] * steps[axis]));
  const back = perAxis((axis) => -middle[axis]);
  return { origin: outOfFrame({ origin: centre, axes: scaled }, back), axes: scaled };
}

/** The box along the principal axes of `points`, which are spread evenly over `surface`. */
export function principalBox(surface: Triangles, points: Float32Array): OrientedBox {
  const origin = perAxis((axis) => moment(points, (i) => points[i + axis]));
  const covariance = origin.map((_, a) =>
    origin.map((_, b) => moment(points, (i) => (points[i + a] - origin[a]) * (points[i + b] - origin[b]))),
  );
  const axes = eigenvectors(covariance);
  const { min, max } = boundsOf([{ ...surface, positions: intoFrame({ origin, axes }, surface.positions) }]);
  const middle = perAxis((axis) => (min[axis] + max[axis]) / 2);
  const order = [0, 1, 2].sort((a, b) => max[a] - min[a] - (max[b] - min[b]));
  return {
    centre: outOfFrame({ origin, axes }, middle),
    // Each axis points to the lighter end, so that a left and a right muscle get mirrored boxes.
    axes: order.map((axis) => perAxis((i) => (middle[axis] < 0 ? -axes[axis][i] : axes[axis][i]))),
    extents: perAxis((i) => max[order[i]] - min[order[i]]),
  };
}

function moment(points: Float32Array, term: (offset: number) => number): number {
  let sum = 0;
  for (let i = 0; i < points.length; i += 3) sum += term(i);
  return (3 * sum) / points.length;
}

/** Off-diagonal terms under this share of their diagonal are sampling noise, which would turn a cube's box at random. */
const NOISE = 0.01;

/** Jacobi's method, which overwrites the symmetric matrix. */
function eigenvectors(matrix: number[][]): Vec3[] {
  const vectors = [0, 1, 2].map((row) => [0, 1, 2].map((column) => Number(row === column)));
  for (let step = 0; step < 18; step++) {
    const [p, q] = [step % 3, (step + 1) % 3];
    if (!(Math.abs(matrix[p][q]) > NOISE * Math.sqrt(Math.abs(matrix[p][p] * matrix[q][q])))) continue;
    const angle = Math.atan((2 * matrix[p][q]) / (matrix[p][p] - matrix[q][q])) / 2;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const turn = (a: number, b: number) => [cos * a + sin * b, cos * b - sin * a];
    for (const row of matrix) [row[p], row[q]] = turn(row[p], row[q]);
    for (const rows of [matrix, vectors]) {
      for (let i = 0; i < 3; i++) [rows[p][i], rows[q][i]] = turn(rows[p][i], rows[q][i]);
    }
  }
  return vectors.map((vector) => perAxis((axis) => vector[axis]));
}
