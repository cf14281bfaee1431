import { POSE_STRIDE, type Poses } from '../../core/geometry/poses.ts';
import { listDofs } from './dofs.ts';
import type { Figure } from './figure.ts';

export const MATRIX_STRIDE = 12;
export const AXIS_STRIDE = 6;

/** Each pose as three rows of [R t], which place many points faster than a quaternion does. */
export function poseMatrices(poses: Poses, out: Float64Array): Float64Array {
  for (let i = 0, o = 0; i < poses.length; i += POSE_STRIDE, o += MATRIX_STRIDE) {
    const x = poses[i + 3];
    const y = poses[i + 4];
    const z = poses[i + 5];
    const w = poses[i + 6];
    out[o] = 1 - 2 * (y * y + z * z);
    out[o + 1] = 2 * (x * y - z * w);
    out[o + 2] = 2 * (x * z + y * w);
    out[o + 4] = 2 * (x * y + z * w);
    out[o + 5] = 1 - 2 * (x * x + z * z);
    out[o + 6] = 2 * (y * z - x * w);
    out[o + 8] = 2 * (x * z - y * w);
    out[o + 9] = 2 * (y * z + x * w);
    out[o + 10] = 1 - 2 * (x * x + y * y);
    for (let k = 0; k < 3; k++) out[o + 4 * k + 3] = poses[i + k];
  }
  return out;
}

/** Writes where `bone` has carried the rest point at `points[i]` to `out[o]`. */
export function placePoint(
  m: Float64Array,
  bone: number,
  points: Float64Array,
  i: number,
  out: Float64Array,
  o: number,
) {
  for (let k = 0, row = MATRIX_STRIDE * bone; k < 3; k++, row += 4) {
    out[o + k] = m[row] * points[i] + m[row + 1] * points[i + 1] + m[row + 2] * points[i + 2] + m[row + 3];
  }
}

/** Where a figure's bones and joint axes are in the world. */
export class Placement {
  readonly matrices: Float64Array;
  /** A line a dof: its direction ω, then its moment c × ω. A force F with moment M turns it by ω · M + (c × ω) · F. */
  readonly axes: Float64Array;
  private readonly bones: Int32Array;
  /** Each dof's direction, then its centre, at rest. */
  private readonly rest: Float64Array;
  private readonly centre = new Float64Array(3);

  constructor(figure: Figure) {
    const dofs = listDofs(figure);
    this.matrices = new Float64Array(MATRIX_STRIDE * figure.bones.length);
    this.axes = new Float64Array(AXIS_STRIDE * dofs.length);
    this.bones = Int32Array.from(dofs, ({ bone }) => bone);
    this.rest = Float64Array.from(dofs.flatMap(({ bone, axis }) => [...axis, ...figure.bones[bone].joint.centre]));
  }

  update(poses: Poses): void {
    const { axes, bones, rest, centre: c } = this;
    const m = poseMatrices(poses, this.matrices);
    for (let dof = 0, o = 0; dof < bones.length; dof++, o += AXIS_STRIDE) {
      for (let k = 0, row = MATRIX_STRIDE * bones[dof]; k < 3; k++, row += 4) {
        axes[o + k] = m[row] * rest[o] + m[row + 1] * rest[o + 1] + m[row + 2] * rest[o + 2];
      }
      if (dof === 0 || bones[dof - 1] !== bones[dof]) placePoint(m, bones[dof], rest, o + 3, c, 0);
      axes[o + 3] = c[1] * axes[o + 2] - c[2] * axes[o + 1];
      axes[o + 4] = c[2] * axes[o] - c[0] * axes[o + 2];
      axes[o + 5] = c[0] * axes[o + 1] - c[1] * axes[o];
    }
  }
}
