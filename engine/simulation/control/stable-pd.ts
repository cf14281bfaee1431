import { SKELETON_STEP } from '../../core/time.ts';
import { type Dof, listDofs } from '../skeleton/dofs.ts';
import { type MotionState, rotationAt, spinAt } from '../skeleton/kinematics.ts';
import { MassMatrix } from '../skeleton/mass-matrix.ts';
import { along, turnBetween } from '../skeleton/rotations.ts';
import type { Skeleton } from '../skeleton/skeleton.ts';
import { DAMPING_TIME, dofGains } from './gains.ts';

/** A trained controller allows for gravity and inertia. Without one, the joints are this much stiffer instead. */
const UNAIDED_STIFFENING = 5;
/**
 * How far the last step's contact force is trusted over the feed-forward's plan. Trusted wholly, it lets a planted
 * foot's torque build up only over a tenth of a second, as if the foot were free to spin.
 */
const CONTACT_TRUST = 0.375;

/** Stable PD (Tan, Liu and Turk 2011): the torque that a spring and damper would give at the end of the step. */
export class StablePd {
  private readonly dofs: readonly Dof[];
  private readonly stiffness: Float64Array;
  /** h kd and q̈, over all of MuJoCo's dofs. */
  private readonly stepDamping: Float64Array;
  private readonly acceleration: Float64Array;
  private readonly solver: MassMatrix;
  private readonly error = new Float64Array(3);

  /** @param unaided Whether no policy offsets the targets. The torque then also holds the limbs' own weight. */
  constructor(
    private readonly skeleton: Skeleton,
    private readonly unaided: boolean,
  ) {
    const { figure, compiled, rootDofs } = skeleton.model;
    this.dofs = listDofs(figure);
    this.stiffness = Float64Array.from(dofGains(figure), (dof) => dof.stiffness * (unaided ? UNAIDED_STIFFENING : 1));
    this.acceleration = new Float64Array(rootDofs + this.dofs.length);
    this.stepDamping = new Float64Array(rootDofs + this.dofs.length);
    for (const [i, kp] of this.stiffness.entries()) this.stepDamping[rootDofs + i] = SKELETON_STEP * DAMPING_TIME * kp;
    this.solver = MassMatrix.of(compiled);
  }

  /**
   * @param target Where the clip is one step from now.
   * @param offsets A rotation vector a bone, laid out as velocities are, which is added to the target.
   * @param torques Holds the feed-forward torques on entry.
   * @param planned The M q̈ that they are meant to give.
   */
  desire(target: MotionState, offsets: Float64Array, torques: Float64Array, planned?: Float64Array): void {
    const { dofs, stiffness, stepDamping, acceleration, error } = this;
    const { posture, velocity } = this.skeleton.state;
    const { rootDofs } = this.skeleton.model;
    const { M, qfrc_bias: bias, qfrc_passive: passive, qfrc_constraint: lastContact } = this.skeleton.dynamics;
    for (let i = 0; i < acceleration.length; i++) acceleration[i] = passive[i] + lastContact[i] - bias[i];
    for (let i = 0; planned && i < acceleration.length; i++) {
      const fed = i < rootDofs ? 0 : torques[i - rootDofs];
      acceleration[i] += (1 - CONTACT_TRUST) * (planned[i] - fed - acceleration[i]);
    }
    for (let i = 0; i < dofs.length; i++) {
      const { bone, axis } = dofs[i];
      if (i === 0 || dofs[i - 1].bone !== bone) {
        turnBetween(posture, rotationAt(bone), target.posture, rotationAt(bone), error, 0);
      }
      const speed = along(axis, velocity, spinAt(bone));
      const lag = along(axis, error, 0) + along(axis, offsets, spinAt(bone)) - SKELETON_STEP * speed;
      const slowness = along(axis, target.velocity, spinAt(bone)) - speed;
      torques[i] += stiffness[i] * (lag + DAMPING_TIME * slowness) + (this.unaided ? bias[rootDofs + i] : 0);
      acceleration[rootDofs + i] += torques[i];
    }
    this.solver.solve(M, stepDamping, acceleration);
    for (let i = 0; i < dofs.length; i++) torques[i] -= stepDamping[rootDofs + i] * acceleration[rootDofs + i];
  }
}
