import { vec3d } from 'wgpu-matrix';
import { clamp } from '../../core/math.ts';
import { SKELETON_STEP } from '../../core/time.ts';
import type { StablePd } from '../control/stable-pd.ts';
import { type Dof, lineage, listDofs } from '../skeleton/dofs.ts';
import { centreOfMass, type MotionState, rotationAt, spinAt } from '../skeleton/kinematics.ts';
import { MassMatrix } from '../skeleton/mass-matrix.ts';
import type { Multibody } from '../skeleton/multibody.ts';
import { AXIS_STRIDE, type Placement } from '../skeleton/placement.ts';
import { along, rotate, turnBetween } from '../skeleton/rotations.ts';
import { bear } from './bearing.ts';
import { LEG_DOF } from './legs.ts';
import type { Stepping } from './stride.ts';
import { TUNING } from './tuning.ts';

/** MuJoCo's dofs begin with the root's velocity, in the world, and its spin, in its own frame. */
const ROOT = 6;

const [vector, turned, moment] = Array.from({ length: 3 }, () => new Float64Array(3));
const wanted = new Float64Array(6);

/** Finds the joint torques that follow a playable character's reference, with the ground's help under its feet alone. */
export class Drive {
  private readonly inertia: MassMatrix;
  private readonly dofs: readonly Dof[];
  /** Over all of MuJoCo's dofs: the reference's velocity, the q̈ that is asked for, M q̈, and the momentum that is lacking. */
  private readonly velocity: Float64Array;
  private readonly acceleration: Float64Array;
  private readonly inertial: Float64Array;
  private readonly momentum: Float64Array;
  /** How fast each joint's error is to be undone, rad/s. */
  private readonly rates: Float64Array;
  private readonly armDofs: readonly number[];
  private readonly tuning;

  constructor(
    private readonly stepping: Stepping,
    private readonly multibody: Multibody,
    private readonly placement: Placement,
  ) {
    const { figure, carriage } = stepping.walker;
    this.inertia = MassMatrix.of(multibody.model.compiled);
    this.dofs = listDofs(figure);
    const row = () => new Float64Array(ROOT + this.dofs.length);
    [this.velocity, this.acceleration, this.inertial, this.momentum] = [row(), row(), row(), row()];
    this.rates = new Float64Array(this.dofs.length).fill(TUNING.inertia.trunkRate);
    const arms = carriage.hands
      .flatMap((hand) => lineage(figure, hand))
      .filter((bone) => !carriage.trunk.includes(bone));
    this.armDofs = [...this.dofs.keys()].filter((dof) => arms.includes(this.dofs[dof].bone));
    const scales = new Float64Array(this.dofs.length).fill(1);
    this.tuning = { ...TUNING.joints, stiffening: 1, scales };
  }

  /**
   * @param present This and `target` are the reference now and a step on.
   * @param offsets The policy's: a force and a moment for a kilogram, then a turn a joint.
   */
  add(
    pd: StablePd,
    substep: number,
    present: MotionState,
    target: MotionState,
    offsets: Float64Array,
    torques: Float64Array,
  ): void {
    const { stepping, multibody, inertial } = this;
    const { legs, stiffening } = stepping.walker;
    const { qfrc_bias: bias, qfrc_passive: passive } = multibody.dynamics;
    if (substep > 0) centreOfMass(multibody.model.figure, multibody.poses, stepping.centre, multibody.loads);
    this.setGains();
    this.accelerate(present, target, offsets);
    for (let i = 0; i < torques.length; i++) torques[i] += inertial[ROOT + i] + bias[ROOT + i] - passive[ROOT + i];
    this.findWrench(present, offsets);
    this.press(substep, torques);
    pd.add(target, offsets, torques, inertial, this.tuning);
    // A straight hip has little to turn it in with, and asking for more only bends it.
    for (const { dofs, side } of legs) {
      torques[dofs[LEG_DOF.ankleTwist]] = 0;
      const dof = dofs[LEG_DOF.hipTwist];
      torques[dof] = side * Math.max(side * torques[dof], -TUNING.recruit.mostIn * stiffening);
    }
  }

  /** A leg in the air is quick and loose, and one on the ground slow and stiff. */
  private setGains(): void {
    const { walker, gait, touches, armFreedom } = this.stepping;
    this.tuning.stiffening = walker.stiffening * gait.stiffness;
    const { swingRate, stanceRate, trunkRate } = TUNING.inertia;
    // A laden arm sags whatever is asked of it, and the legs must not brace for a lift that never comes.
    for (const dof of this.armDofs) this.rates[dof] = armFreedom * trunkRate;
    const { swingLeg, ankle, hipTwist } = TUNING.joints;
    for (let foot = 0; foot < 2; foot++) {
      const { dofs } = walker.legs[foot];
      const scale = swingLeg + touches[foot] * (1 - swingLeg);
      for (let k = 0; k < dofs.length; k++) {
        this.rates[dofs[k]] = swingRate + touches[foot] * (stanceRate - swingRate);
        this.tuning.scales[dofs[k]] = k > LEG_DOF.knee ? ankle : k === LEG_DOF.hipTwist ? hipTwist * scale : scale;
      }
    }
  }

  /** Writes `inertial`, for the reference's own acceleration and what undoes each joint's error. */
  private accelerate(present: MotionState, target: MotionState, offsets: Float64Array): void {
    const { velocity, acceleration, inertial, rates, dofs } = this;
    const { M, qvel } = this.multibody.dynamics;
    const { posture } = this.multibody.state;
    const { share, most, damping, hipTorque } = TUNING.inertia;
    const { rate } = TUNING.trunk;
    this.gather(present, velocity);
    this.gather(target, acceleration);
    for (let i = 0; i < velocity.length; i++) {
      acceleration[i] = share * clamp((acceleration[i] - velocity[i]) / SKELETON_STEP, -most, most);
    }
    turnBetween(posture, rotationAt(0), present.posture, rotationAt(0), vector, 0);
    for (let k = 0; k < 3; k += 2) {
      acceleration[3 + k] += rate * (rate * vector[k] + 2 * damping * (velocity[3 + k] - qvel[3 + k]));
    }
    for (let i = 0; i < dofs.length; i++) {
      const { bone, axis } = dofs[i];
      if (i === 0 || dofs[i - 1].bone !== bone) {
        turnBetween(posture, rotationAt(bone), present.posture, rotationAt(bone), vector, 0);
      }
      const lag = along(axis, vector, 0) + along(axis, offsets, spinAt(bone));
      acceleration[ROOT + i] += rates[i] * (rates[i] * lag + 2 * damping * (velocity[ROOT + i] - qvel[ROOT + i]));
    }
    this.inertia.multiply(M, acceleration, inertial);
    // A swing that is past the hip's strength is slowed as a whole, so that the other leg does not brace for it in vain.
    for (const leg of this.stepping.walker.legs) {
      const at = ROOT + leg.dofs[0];
      const asked = Math.hypot(inertial[at], inertial[at + 1], inertial[at + 2]);
      const scale = (hipTorque * this.stepping.walker.stiffening) / asked;
      if (scale >= 1) continue;
      for (let k = 0; k <= LEG_DOF.knee; k++) acceleration[ROOT + leg.dofs[k]] *= scale;
      this.inertia.multiply(M, acceleration, inertial);
    }
  }

  /** Writes `wanted`: what the ground must give a kilogram, beyond the gait's own push, to keep the hips up and level. */
  private findWrench(present: MotionState, offsets: Float64Array): void {
    const { inertial, momentum, acceleration: lacking } = this;
    const { walker, gait, centre, yielded, lift } = this.stepping;
    const { mass, state, dynamics } = this.multibody;
    const { posture, velocity } = state;
    const { trunk, height } = TUNING;
    for (let i = 0; i < lacking.length; i++) lacking[i] = this.velocity[i] - dynamics.qvel[i];
    this.inertia.multiply(dynamics.M, lacking, momentum);
    for (let k = 0; k < 3; k++) vector[k] = inertial[3 + k] + dynamics.qfrc_bias[3 + k];
    rotate(posture, rotationAt(0), vector, 0, moment);
    for (let k = 0; k < 3; k++) vector[k] = inertial[k] + dynamics.qfrc_bias[k];
    vec3d.add(moment, vec3d.cross(vec3d.subtract(posture, centre, turned), vector, turned), moment);
    turnBetween(posture, rotationAt(0), present.posture, rotationAt(0), vector, 0);
    for (let k = 0; k < 3; k++) {
      const spin = present.velocity[spinAt(0) + k] - velocity[spinAt(0) + k];
      const held =
        k === 1 ? trunk.yaw * (vector[k] - yielded) + trunk.yawSpin * spin : trunk.tilt * vector[k] + trunk.spin * spin;
      vector[k] = walker.size * held + offsets[3 + k];
    }
    rotate(posture, rotationAt(0), vector, 0, turned);
    for (let k = 0; k < 3; k++) wanted[3 + k] = moment[k] / mass + turned[k];
    rotate(present.posture, rotationAt(0), offsets, 0, wanted);
    wanted[1] += height.stiffness * (present.posture[1] - posture[1]) + (height.damping * momentum[1]) / mass;
    wanted[1] += lift + gait.thrust;
  }

  /** Takes Jᵀf off the legs' torques, for the force that each foot is to get from the ground. */
  private press(substep: number, torques: Float64Array): void {
    const { stepping, multibody } = this;
    const { axes } = this.placement;
    const bearings = bear(stepping, multibody.poses, substep * SKELETON_STEP, wanted);
    for (let foot = 0; foot < 2; foot++) {
      const { point, force, twist } = bearings[foot];
      vec3d.cross(point, force, moment)[1] += twist;
      for (const dof of stepping.walker.legs[foot].dofs) {
        const at = AXIS_STRIDE * dof;
        torques[dof] -= multibody.mass * (along(moment, axes, at) + along(force, axes, at + 3));
      }
    }
  }

  private gather({ velocity }: MotionState, out: Float64Array): void {
    const { dofs } = this;
    for (let k = 0; k < ROOT; k++) out[k] = velocity[k];
    for (let i = 0; i < dofs.length; i++) out[ROOT + i] = along(dofs[i].axis, velocity, spinAt(dofs[i].bone));
  }
}
