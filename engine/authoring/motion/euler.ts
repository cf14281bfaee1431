import { quatd } from 'wgpu-matrix';

const RADIANS = Math.PI / 180;
const AXES: Record<string, number[]> = { X: [1, 0, 0], Y: [0, 1, 0], Z: [0, 0, 1] };

/** Turns about each named axis in order, each in the frame that the last one left, as BVH does. */
export function fromEuler(axes: Iterable<string>, degrees: readonly number[]): Float64Array {
  const turns = [...axes].map((axis, i) => quatd.fromAxisAngle(AXES[axis], degrees[i] * RADIANS));
  return turns.reduce((rotation, turn) => quatd.multiply(rotation, turn), quatd.identity());
}

/** The inverse of `fromEuler('ZXY', …)`. */
export function toEulerZxy([x, y, z, w]: Float64Array): number[] {
  const sine = 2 * (y * z + w * x);
  // At X = ±90° the other two axes are one, and Z takes all of the turn.
  const angles =
    Math.abs(sine) > 1 - 1e-12
      ? [Math.atan2(2 * (x * y + w * z), 1 - 2 * (y * y + z * z)), (Math.sign(sine) * Math.PI) / 2, 0]
      : [
          Math.atan2(2 * (w * z - x * y), 1 - 2 * (x * x + z * z)),
          Math.asin(sine),
          Math.atan2(2 * (w * y - x * z), 1 - 2 * (x * x + y * y)),
        ];
  return angles.map((angle) => angle / RADIANS);
}
