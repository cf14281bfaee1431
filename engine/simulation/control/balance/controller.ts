import { sum } from '../../../core/math.ts';
import { type MotionState, rotationAt, spinAt } from '../../skeleton/kinematics.ts';
import type { Multibody } from '../../skeleton/multibody.ts';
import type { Placement } from '../../skeleton/placement.ts';
import { rotate } from '../../skeleton/rotations.ts';
import { BalanceError } from './error.ts';
import { FloorForces } from './floor-forces.ts';
import { Legs } from './legs.ts';

// These gains were found by a search, with no policy, for the longest walk and run on the muscles.

/** On the centre of mass: N/kg for a metre of lean, and for a m/s of drift. Along x, y and z. */
const FORCE_GAIN = { lean: [4.5, 15, 4.5], drift: [9, 7, 9] };
/** On the root: N m/kg for a radian of tilt, and for a rad/s of spin. More spin damping shakes a light pelvis. */
const MOMENT_GAIN = { tilt: [4, 0.9, 4], spin: [0.17, 0.07, 0.17] };
/** How fast the whole body's angular momentum is brought back to the reference's, a second. */
const MOMENTUM_RATE = 5;
/** Once this share of the soles bears weight, each point is drawn to its place in the stance by this spring, N/m. */
const STANCE = { share: 0.92, stiffness: 400 };

const [vector, turned] = [new Float64Array(3), new Float64Array(3)];

/**
 * Balance by the legs' own torques (virtual model control; Pratt et al. 2001, Coros et al. 2010). A leg that stands
 * presses on the floor so as to carry the body and right it, and one that swings reaches the way the body is falling.
 */
export class BalanceController {
  readonly error: BalanceError;
  private readonly floor: FloorForces;
  private readonly legs: Legs;
  /** What is wanted of the floor: a force, then a moment about the centre of mass. */
  private readonly wrench = new Float64Array(6);

  constructor(
    private readonly multibody: Multibody,
    placement: Placement,
  ) {
    this.error = new BalanceError(multibody, placement);
    this.floor = new FloorForces(this.error.soles);
    this.legs = new Legs(multibody.model.figure, placement, this.error);
  }

  /**
   * Call it after `error.measure`. The first six numbers of these two arrays are the root's: linear in the world's
   * axes, then angular in its own.
   * @param needed What the reference's motion asks of each dof.
   * @param momentum What the figure lacks of the reference's.
   */
  add(
    goal: MotionState,
    needed: Float64Array,
    momentum: Float64Array,
    offsets: Float64Array,
    torques: Float64Array,
  ): void {
    this.startWrench(needed, momentum);
    this.addFeedback(goal, offsets);
    this.floor.share(this.wrench, this.error.centreOfMass);
    this.holdStance();
    this.legs.press(this.floor.forces, torques);
    this.legs.swing(torques);
  }

  /** From what the root needs, with its moment moved to the centre of mass. */
  private startWrench(needed: Float64Array, momentum: Float64Array): void {
    const { wrench } = this;
    const centre = this.error.centreOfMass;
    const { posture } = this.multibody.state;
    for (let k = 0; k < 3; k++) vector[k] = needed[3 + k] + MOMENTUM_RATE * momentum[3 + k];
    rotate(posture, rotationAt(0), vector, 0, turned);
    for (let k = 0; k < 3; k++) vector[k] = needed[k] + MOMENTUM_RATE * momentum[k];
    for (let k = 0; k < 3; k++) {
      const i = (k + 1) % 3;
      const j = (k + 2) % 3;
      wrench[k] = needed[k];
      wrench[3 + k] = turned[k] + (posture[i] - centre[i]) * vector[j] - (posture[j] - centre[j]) * vector[i];
    }
  }

  /** Springs and dampers on the error, and then the policy's own force and moment. */
  private addFeedback(goal: MotionState, offsets: Float64Array): void {
    const { wrench } = this;
    const { lean, drift, tilt } = this.error;
    const { posture, velocity } = this.multibody.state;
    const mass = this.multibody.dynamics.M[0];
    for (let k = 0; k < 3; k++) vector[k] = goal.velocity[spinAt(0) + k] - velocity[spinAt(0) + k];
    const spin = rotate(posture, rotationAt(0), vector, 0, turned);
    for (let k = 0; k < 3; k++) {
      wrench[k] += mass * (FORCE_GAIN.lean[k] * lean[k] + FORCE_GAIN.drift[k] * drift[k]);
      wrench[3 + k] += mass * (MOMENT_GAIN.tilt[k] * tilt[k] + MOMENT_GAIN.spin[k] * spin[k]);
    }
    for (let o = 0; o < 6; o += 3) {
      rotate(goal.posture, rotationAt(0), offsets, o, vector);
      for (let k = 0; k < 3; k++) wrench[o + k] += mass * vector[k];
    }
  }

  /** Feet that stand flat and are pressed apart creep apart, so each is drawn back. These forces sum to nothing. */
  private holdStance(): void {
    const { bearings, places, clipPlaces } = this.error.soles;
    if (!(sum(bearings) > STANCE.share * bearings.length)) return;
    for (let k = 0; k < 3; k += 2) {
      let shift = 0;
      for (let o = k; o < places.length; o += 3) shift += (places[o] - clipPlaces[o]) / bearings.length;
      for (let o = k; o < places.length; o += 3) {
        this.floor.forces[o] += STANCE.stiffness * (places[o] - clipPlaces[o] - shift);
      }
    }
  }
}
