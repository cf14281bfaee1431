import { SKELETON_STEP } from '../../core/time.ts';
import { type Dof, listDofs } from '../skeleton/dofs.ts';
import { standsOnFloor } from '../skeleton/figure.ts';
import { type MotionState, spinAt } from '../skeleton/kinematics.ts';
import { MassMatrix } from '../skeleton/mass-matrix.ts';
import type { Multibody } from '../skeleton/multibody.ts';
import type { Placement } from '../skeleton/placement.ts';
import { along } from '../skeleton/rotations.ts';
import { BalanceController } from './balance/controller.ts';
import { SwimSteering } from './swim-steering.ts';

/**
 * The share of a clip's accelerations that is asked for, tuned with the balance controller's gains. The rest is mostly
 * jolts, which muscles are too slow to give.
 */
const FOLLOWED = { all: 0.65, upward: 0.75 };

/**
 * Inverse dynamics: the joint torques that the clip's accelerations, the limbs' weight and the water's drag ask for.
 * What they ask of the root, nothing gives: a standing figure must get it from the floor, through its legs.
 */
export class FeedForward {
  /** M q̈, of the clip's accelerations. */
  readonly inertial: Float64Array;
  private readonly dofs: readonly Dof[];
  private readonly inertia: MassMatrix;
  private readonly balance: BalanceController | undefined;
  private readonly steering: SwimSteering | undefined;
  /** These are over all of MuJoCo's dofs. */
  private readonly velocity: Float64Array;
  private readonly change: Float64Array;
  private readonly forces: Float64Array;
  private readonly momentum: Float64Array;

  constructor(
    private readonly multibody: Multibody,
    placement: Placement,
  ) {
    const { figure, compiled, rootDofs } = multibody.model;
    this.dofs = listDofs(figure);
    this.inertia = MassMatrix.of(compiled);
    this.balance = standsOnFloor(figure) ? new BalanceController(multibody, placement) : undefined;
    this.steering = rootDofs > 0 && figure.submerged ? new SwimSteering(multibody, placement) : undefined;
    this.velocity = new Float64Array(rootDofs + this.dofs.length);
    this.inertial = this.velocity.slice();
    this.momentum = this.velocity.slice();
    this.change = this.velocity.slice();
    this.forces = this.velocity.slice();
  }

  /** How fast a figure that stands is drifting from its reference, over the ground, m/s. */
  get driftSpeed(): number {
    const drift = this.balance?.error.drift;
    return drift ? Math.sqrt(drift[0] ** 2 + drift[2] ** 2) : 0;
  }

  /** @param target Where the clip is one step after `present`. */
  add(present: MotionState, target: MotionState, offsets: Float64Array, torques: Float64Array): void {
    const { velocity, change, forces } = this;
    const { M, qvel, qfrc_bias: bias, qfrc_passive: passive } = this.multibody.dynamics;
    this.gather(present, velocity);
    this.gather(target, change);
    for (let i = 0; i < change.length; i++) {
      change[i] = (FOLLOWED.all * (change[i] - velocity[i])) / SKELETON_STEP;
    }
    this.inertia.multiply(M, change, this.inertial);
    if (this.balance) this.inertial[1] *= FOLLOWED.upward / FOLLOWED.all;
    for (let i = 0; i < forces.length; i++) forces[i] = this.inertial[i] + bias[i] - passive[i];
    const { rootDofs } = this.multibody.model;
    for (let i = 0; i < torques.length; i++) torques[i] += forces[rootDofs + i];
    this.steering?.add(present, torques);
    if (!this.balance) return;
    for (let i = 0; i < change.length; i++) change[i] = velocity[i] - qvel[i];
    this.inertia.multiply(M, change, this.momentum);
    this.balance.error.measure(present, target, this.momentum);
    this.balance.add(present, forces, this.momentum, offsets, torques);
  }

  private gather({ velocity }: MotionState, out: Float64Array): void {
    const { dofs } = this;
    const { rootDofs } = this.multibody.model;
    for (let k = 0; k < rootDofs; k++) out[k] = velocity[k];
    for (let i = 0; i < dofs.length; i++) out[rootDofs + i] = along(dofs[i].axis, velocity, spinAt(dofs[i].bone));
  }
}
