import { POSE_STRIDE, type Poses, posePoint } from '../../core/geometry/poses.ts';
import { GRAVITY } from '../../core/math.ts';
import { dragOn } from '../level/water.ts';
import type { Dof } from '../skeleton/dofs.ts';
import type { Figure } from '../skeleton/figure.ts';
import { along, rotate, turnBetween } from '../skeleton/rotations.ts';

/** Three poses of a figure, the same time apart, whose differences give its velocities and accelerations. */
export interface Stencil {
  readonly before: Poses;
  readonly middle: Poses;
  readonly after: Poses;
  /** From each to the next. */
  seconds: number;
}

const [a, b, c, centre, force, moment, spinIn, spinOut] = Array.from({ length: 8 }, () => new Float64Array(3));

/** Newton and Euler's equations, bone by bone: what force and moment must come through each joint. */
export class InverseDynamics {
  /** The share of each bone that is in water. */
  readonly immersion: Float64Array;
  /** What each bone's motion asks for and nothing has yet given: a force, then a moment about the origin. World axes. */
  private readonly wrenches: Float64Array;
  /** The same, of each bone with all that hangs from it. */
  private readonly branches: Float64Array;
  private readonly boxRotations: Float64Array;

  constructor(
    private readonly figure: Figure,
    private readonly dofs: readonly Dof[],
  ) {
    this.wrenches = new Float64Array(6 * figure.bones.length);
    this.branches = this.wrenches.slice();
    this.immersion = new Float64Array(figure.bones.length);
    this.boxRotations = Float64Array.from(figure.bones.flatMap(({ box }) => box.rotation));
  }

  /**
   * Starts from the bones' weight and inertia. In water, buoyancy cancels weight and each box meets drag.
   * @param poses Where the bones are. @param loads Kilograms that each carries.
   */
  begin(poses: Poses, stencil: Stencil, loads: Float64Array): void {
    const { bones } = this.figure;
    const h = stencil.seconds;
    this.wrenches.fill(0);
    for (let bone = 0; bone < bones.length; bone++) {
      const { box } = bones[bone];
      const mass = bones[bone].mass + loads[bone];
      posePoint(stencil.before, bone, box.centre, a);
      posePoint(stencil.middle, bone, box.centre, b);
      posePoint(stencil.after, bone, box.centre, c);
      for (let k = 0; k < 3; k++) force[k] = (mass * (a[k] - 2 * b[k] + c[k])) / (h * h);
      const wet = this.immersion[bone];
      force[1] += mass * GRAVITY * (1 - wet);
      if (wet > 0) {
        for (let k = 0; k < 3; k++) b[k] = (c[k] - a[k]) / (2 * h);
        dragOn(box, poses, bone, b, b);
        for (let k = 0; k < 3; k++) force[k] -= wet * b[k];
      }
      this.findMoment(poses, stencil, bone, mass);
      this.add(bone, posePoint(poses, bone, box.centre, centre), force, 1);
      for (let k = 0; k < 3; k++) this.wrenches[6 * bone + 3 + k] += moment[k];
    }
  }

  /** Something outside the body pushes on a bone at a point. */
  push(bone: number, point: ArrayLike<number>, push: ArrayLike<number>): void {
    this.add(bone, point, push, -1);
  }

  /** Something outside the body twists a bone about +Y, N m. */
  twist(bone: number, torque: number): void {
    this.wrenches[6 * bone + 4] -= torque;
  }

  /** What the whole body still lacks: a force, then a moment about the origin. */
  total(out: Float64Array): Float64Array {
    out.fill(0);
    for (let i = 0; i < this.wrenches.length; i++) out[i % 6] += this.wrenches[i];
    return out;
  }

  /** Writes one torque a dof, N m. What the whole body lacks is left on the root. */
  finish(poses: Poses, torques: Float64Array): void {
    const { branches: wrenches, dofs } = this;
    wrenches.set(this.wrenches);
    const { bones } = this.figure;
    for (let bone = bones.length - 1; bone > 0; bone--) {
      for (let k = 0; k < 6; k++) wrenches[6 * bones[bone].parent + k] += wrenches[6 * bone + k];
    }
    for (let dof = 0; dof < dofs.length; dof++) {
      const { bone, axis } = dofs[dof];
      if (dof === 0 || dofs[dof - 1].bone !== bone) {
        posePoint(poses, bone, bones[bone].joint.centre, centre);
        for (let k = 0, o = 6 * bone; k < 3; k++) {
          const i = (k + 1) % 3;
          const j = (k + 2) % 3;
          moment[k] = wrenches[o + 3 + k] - (centre[i] * wrenches[o + j] - centre[j] * wrenches[o + i]);
        }
        rotate(poses, bone * POSE_STRIDE + 3, moment, 0, moment, -1);
      }
      torques[dof] = along(axis, moment, 0);
    }
  }

  private add(bone: number, point: ArrayLike<number>, push: ArrayLike<number>, sign: 1 | -1): void {
    for (let k = 0; k < 3; k++) {
      const i = (k + 1) % 3;
      const j = (k + 2) % 3;
      this.wrenches[6 * bone + k] += sign * push[k];
      this.wrenches[6 * bone + 3 + k] += sign * (point[i] * push[j] - point[j] * push[i]);
    }
  }

  /** I α + ω × I ω, worked out along the box's edges, into `moment`. */
  private findMoment(poses: Poses, { before, middle, after, seconds: h }: Stencil, bone: number, mass: number): void {
    const { size } = this.figure.bones[bone].box;
    const o = bone * POSE_STRIDE + 3;
    turnBetween(before, o, middle, o, spinIn, 0);
    turnBetween(middle, o, after, o, spinOut, 0);
    rotate(this.boxRotations, 4 * bone, spinIn, 0, spinIn, -1);
    rotate(this.boxRotations, 4 * bone, spinOut, 0, spinOut, -1);
    for (let k = 0; k < 3; k++) {
      const i = (k + 1) % 3;
      const j = (k + 2) % 3;
      const inertial = (size[i] ** 2 + size[j] ** 2) * (spinOut[k] - spinIn[k]);
      const gyroscopic = ((size[i] ** 2 - size[j] ** 2) * (spinIn[i] + spinOut[i]) * (spinIn[j] + spinOut[j])) / 4;
      moment[k] = (mass * (inertial + gyroscopic)) / (12 * h * h);
    }
    rotate(poses, o, rotate(this.boxRotations, 4 * bone, moment, 0, moment), 0, moment);
  }
}
