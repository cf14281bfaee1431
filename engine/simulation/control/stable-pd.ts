import { SKELETON_STEP } from '../../core/time.ts';
import { type Dof, listDofs } from '../skeleton/dofs.ts';
import { type MotionState, rotationAt, spinAt } from '../skeleton/kinematics.ts';
import { MassMatrix } from '../skeleton/mass-matrix.ts';
import type { Multibody } from '../skeleton/multibody.ts';
import { along, turnBetween } from '../skeleton/rotations.ts';
import { DAMPING_TIME, dofGains } from './gains.ts';

/** A trained controller allows for gravity and inertia. Without one, the joints are this much stiffer instead. */
const UNAIDED_STIFFENING = 5;
/**
 * How far the last step's contact force is trusted over the feed-forward's plan. Trusted wholly, it lets a planted
 * foot's torque build up only over a tenth of a second, as if the foot were free to spin.
 */
const CONTACT_TRUST = 0.375;

/** Stiffness as a multiple of each joint's own, damping over stiffness (s), and trust in the last contact force. */
interface PdTuning {
  readonly stiffening: number;
  readonly dampingTime: number;
  readonly contactTrust: number;
  /** A further multiple for each dof. */
  readonly scales?: Float64Array;
}

const TRAINED: PdTuning = { stiffening: 1, dampingTime: DAMPING_TIME, contactTrust: CONTACT_TRUST };
const UNAIDED: PdTuning = { ...TRAINED, stiffening: UNAIDED_STIFFENING };

/** Stable PD (Tan, Liu and Turk 2011): the torque that a spring and damper would give at the end of the step. */
export class StablePd {
  private readonly dofs: readonly Dof[];
  private readonly stiffness: Float64Array;
  /** h kd and q̈, over all of MuJoCo's dofs. */
  private readonly stepDamping: Float64Array;
  private readonly acceleration: Float64Array;
  private readonly none: Float64Array;
  private readonly solver: MassMatrix;
  private readonly error = new Float64Array(3);

  constructor(private readonly multibody: Multibody) {
    const { figure, compiled, rootDofs } = multibody.model;
    this.dofs = listDofs(figure);
    this.stiffness = Float64Array.from(dofGains(figure), (dof) => dof.stiffness);
    this.acceleration = new Float64Array(rootDofs + this.dofs.length);
    this.stepDamping = new Float64Array(rootDofs + this.dofs.length);
    this.none = new Float64Array(spinAt(figure.bones.length));
    this.solver = MassMatrix.of(compiled);
  }

  /** With no feed-forward: stiffer, and also holding the limbs' own weight. */
  addUnaided(target: MotionState, offsets: Float64Array, torques: Float64Array): void {
    const { dynamics, model } = this.multibody;
    for (let i = 0; i < torques.length; i++) torques[i] += dynamics.qfrc_bias[model.rootDofs + i];
    this.add(target, offsets, torques, undefined, UNAIDED);
  }

  /** On top of torques from inverse dynamics, which leaves out the joints' viscosity. */
  addTracking(target: MotionState, offsets: Float64Array, torques: Float64Array, tuning: PdTuning): void {
    const { dynamics, model } = this.multibody;
    for (let i = 0; i < torques.length; i++) torques[i] -= dynamics.qfrc_passive[model.rootDofs + i];
    this.add(target, offsets, torques, this.none, tuning);
  }

  /** The tone of a body that aims at no pose, and only slows its joints. */
  addDamping(torques: Float64Array, tuning: PdTuning): void {
    this.add({ posture: this.multibody.state.posture, velocity: this.none }, this.none, torques, this.none, tuning);
  }

  /**
   * @param target Where the clip is one step from now.
   * @param offsets A rotation vector a bone, laid out as velocities are, which is added to the target.
   * @param torques Holds the feed-forward torques on entry.
   * @param planned The M q̈ that they are meant to give.
   */
  add(
    target: MotionState,
    offsets: Float64Array,
    torques: Float64Array,
    planned?: Float64Array,
    tuning = TRAINED,
  ): void {
    const { stiffening, dampingTime, contactTrust, scales } = tuning;
    const { dofs, stiffness, stepDamping, acceleration, error } = this;
    const { posture, velocity } = this.multibody.state;
    const { rootDofs } = this.multibody.model;
    const { M, qfrc_bias: bias, qfrc_passive: passive, qfrc_constraint: lastContact } = this.multibody.dynamics;
    for (let i = 0; i < acceleration.length; i++) acceleration[i] = passive[i] + lastContact[i] - bias[i];
    // Any assist is taken to go on as in the last step.
    for (let i = 0; i < rootDofs; i++) acceleration[i] += this.multibody.dynamics.qfrc_applied[i];
    for (let i = 0; planned && i < acceleration.length; i++) {
      const fed = i < rootDofs ? 0 : torques[i - rootDofs];
      acceleration[i] += (1 - contactTrust) * (planned[i] - fed - acceleration[i]);
    }
    for (let i = 0; i < dofs.length; i++) {
      const { bone, axis } = dofs[i];
      if (i === 0 || dofs[i - 1].bone !== bone) {
        turnBetween(posture, rotationAt(bone), target.posture, rotationAt(bone), error, 0);
      }
      const speed = along(axis, velocity, spinAt(bone));
      const lag = along(axis, error, 0) + along(axis, offsets, spinAt(bone)) - SKELETON_STEP * speed;
      const slowness = along(axis, target.velocity, spinAt(bone)) - speed;
      const kp = stiffening * stiffness[i] * (scales ? scales[i] : 1);
      torques[i] += kp * (lag + dampingTime * slowness);
      stepDamping[rootDofs + i] = SKELETON_STEP * dampingTime * kp;
      acceleration[rootDofs + i] += torques[i];
    }
    this.solver.solve(M, stepDamping, acceleration);
    for (let i = 0; i < dofs.length; i++) torques[i] -= stepDamping[rootDofs + i] * acceleration[rootDofs + i];
  }
}
