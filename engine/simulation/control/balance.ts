import { type Poses, restPoses } from '../../core/geometry/poses.ts';
import { SKELETON_STEP } from '../../core/time.ts';
import { listDofs } from '../skeleton/dofs.ts';
import type { Figure } from '../skeleton/figure.ts';
import { type MotionState, type Posture, poseFigure, restPosture, rotationAt, spinAt } from '../skeleton/kinematics.ts';
import type { Multibody } from '../skeleton/multibody.ts';
import { AXIS_STRIDE, type Placement, placePoint, poseMatrices } from '../skeleton/placement.ts';
import { rotate, turnBetween } from '../skeleton/rotations.ts';
import { FloorForces } from './floor-forces.ts';
import { dofGains } from './gains.ts';
import { Soles } from './soles.ts';

// These gains were found by a search, with no policy, for the longest walk and run on the muscles.

/** On the centre of mass: N/kg for a metre of lean, and for a m/s of drift. Along x, y and z. */
const CARRY = { lean: [4.5, 15, 4.5], drift: [9, 7, 9] };
/** On the hips: N m/kg for a radian of tilt, and for a rad/s of spin. More spin damping shakes the light pelvis. */
const RIGHT = { tilt: [4, 0.9, 4], spin: [0.17, 0.07, 0.17] };
/** How fast the whole body's angular momentum is brought back to the clip's, a second. */
const MOMENTUM_RATE = 5;
/**
 * A free thigh's radians for a radian of tilt, a metre of lean and a m/s of drift; and the share that its ankle undoes.
 * That share is small because a foot in the air is light, and the same torque turns it much further.
 */
const REACH = { tilt: 0.15, lean: 0.25, drift: 0.06, ankle: 0.3 };
/** Once this share of the soles bears weight, each point is drawn to its place in the stance by this spring, N/m. */
const FLAT_FOOTED = 0.92;
const STANCE = 400;
/** Fades the lean out as the feet leave the floor. */
const LEAST_SUPPORT = 0.05;

/** Points of the soles, and dofs. */
interface Leg {
  readonly points: readonly number[];
  readonly hip: readonly number[];
  readonly ankle: readonly number[];
}

export function standsOnFloor({ bones, submerged }: Figure): boolean {
  return bones[0].joint.type === 'free' && !submerged && bones.some(({ contact }) => contact);
}

/**
 * Balance by the legs' own torques (virtual model control; Pratt et al. 2001, Coros et al. 2010). A leg that stands
 * presses on the floor so as to carry the body and right it, and one that swings reaches the way the body is falling.
 */
export class BalanceController {
  private readonly soles: Soles;
  private readonly floor: FloorForces;
  /** For each point of the soles, the dofs between it and the root, the root's end first. */
  private readonly chains: readonly Int32Array[];
  private readonly legs: readonly Leg[];
  private readonly stiffness: Float64Array;
  private readonly boxCentres: Float64Array;
  private readonly clipPoses: Poses;
  private readonly clipMatrices: Float64Array;
  private readonly nextPosture: Posture;
  private readonly nextMatrices: Float64Array;
  private readonly centre = new Float64Array(3);
  /** From the figure to its clip, in the world's axes: the centre of mass over the feet, its velocity, and the hips. */
  private readonly lean = new Float64Array(3);
  private readonly drift = new Float64Array(3);
  private readonly tilt = new Float64Array(3);
  private readonly wrench = new Float64Array(6);
  private readonly vector = new Float64Array(3);
  private readonly turned = new Float64Array(3);

  constructor(
    private readonly multibody: Multibody,
    private readonly placement: Placement,
  ) {
    const { figure } = multibody.model;
    const { bones } = figure;
    const dofs = listDofs(figure);
    const dofsOf = (bone: number) => [...dofs.keys()].filter((dof) => dofs[dof].bone === bone);
    const lineage = (bone: number): number[] => (bone > 0 ? [...lineage(bones[bone].parent), bone] : []);
    this.soles = new Soles(figure);
    this.floor = new FloorForces(this.soles);
    const lineages = Array.from(this.soles.bones, lineage);
    this.chains = lineages.map((line) => Int32Array.from(line.flatMap(dofsOf)));
    this.legs = [...new Set(lineages.flatMap((line) => line.slice(0, 1)))].map((thigh) => {
      const points = [...lineages.keys()].filter((point) => lineages[point][0] === thigh);
      return { points, hip: dofsOf(thigh), ankle: dofsOf(this.soles.bones[points[0]]) };
    });
    this.stiffness = Float64Array.from(dofGains(figure), ({ stiffness }) => stiffness);
    this.boxCentres = Float64Array.from(bones.flatMap(({ box }) => box.centre));
    this.clipPoses = restPoses(bones.length);
    this.nextPosture = restPosture(figure);
    this.nextMatrices = placement.matrices.slice();
    this.clipMatrices = placement.matrices.slice();
  }

  get driftSpeed(): number {
    return Math.sqrt(this.drift[0] ** 2 + this.drift[2] ** 2);
  }

  /**
   * The first six numbers of the three arrays are the root's: linear in the world's axes, then angular in its own.
   * @param next Where the clip is one step after `clip`.
   * @param needed What the clip's motion asks of each dof.
   * @param momentum What the figure lacks of the clip's.
   * @param offsets The policy's. Here they are a force and a moment for each kilogram, in the axes of the clip's root.
   */
  add(
    clip: MotionState,
    next: MotionState,
    needed: Float64Array,
    momentum: Float64Array,
    offsets: Float64Array,
    torques: Float64Array,
  ): void {
    this.measure(clip, next, momentum);
    this.carry(needed, momentum);
    this.correct(clip, offsets);
    this.floor.share(this.wrench, this.centre);
    if (this.planted()) this.gather();
    this.press(torques);
    for (let i = 0; i < this.legs.length; i++) this.reach(this.legs[i], torques);
  }

  private measure(clip: MotionState, next: MotionState, momentum: Float64Array): void {
    const { soles, centre, lean, vector, clipMatrices, nextPosture, multibody } = this;
    const { figure } = multibody.model;
    const { matrices } = this.placement;
    poseMatrices(poseFigure(figure, clip.posture, this.clipPoses), clipMatrices);
    // A course turns a clip's velocity but not its path, so the root is moved on by the first.
    nextPosture.set(next.posture);
    for (let k = 0; k < 3; k++) {
      nextPosture[k] = clip.posture[k] + (SKELETON_STEP * (clip.velocity[k] + next.velocity[k])) / 2;
    }
    poseMatrices(poseFigure(figure, nextPosture, this.clipPoses), this.nextMatrices);
    soles.place(matrices, clipMatrices, this.nextMatrices);
    this.weigh(matrices, centre);
    this.weigh(clipMatrices, vector);
    let total = 0;
    lean.fill(0);
    for (let i = 0; i < soles.bearings.length; i++) {
      total += soles.bearings[i];
      for (let k = 0; k < 3; k++) {
        lean[k] += soles.bearings[i] * (vector[k] - soles.clipPlaces[3 * i + k] - centre[k] + soles.places[3 * i + k]);
      }
    }
    for (let k = 0; k < 3; k++) {
      lean[k] /= total + LEAST_SUPPORT;
      this.drift[k] = momentum[k] / multibody.dynamics.M[0];
    }
    turnBetween(multibody.state.posture, rotationAt(0), clip.posture, rotationAt(0), vector, 0);
    rotate(multibody.state.posture, rotationAt(0), vector, 0, this.tilt);
  }

  private weigh(matrices: Float64Array, out: Float64Array): void {
    const { turned } = this;
    const { loads, model, dynamics } = this.multibody;
    out.fill(0);
    for (let bone = 0; bone < loads.length; bone++) {
      const share = (model.figure.bones[bone].mass + loads[bone]) / dynamics.M[0];
      placePoint(matrices, bone, this.boxCentres, 3 * bone, turned, 0);
      for (let k = 0; k < 3; k++) out[k] += share * turned[k];
    }
  }

  /** Starts the wrench that is wanted of the floor, moving its moment from the root to the centre of mass. */
  private carry(needed: Float64Array, momentum: Float64Array): void {
    const { wrench, centre, vector, turned } = this;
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

  private correct(clip: MotionState, offsets: Float64Array): void {
    const { wrench, vector, turned, lean, drift, tilt } = this;
    const { posture, velocity } = this.multibody.state;
    const mass = this.multibody.dynamics.M[0];
    for (let k = 0; k < 3; k++) vector[k] = clip.velocity[spinAt(0) + k] - velocity[spinAt(0) + k];
    const spin = rotate(posture, rotationAt(0), vector, 0, turned);
    for (let k = 0; k < 3; k++) {
      wrench[k] += mass * (CARRY.lean[k] * lean[k] + CARRY.drift[k] * drift[k]);
      wrench[3 + k] += mass * (RIGHT.tilt[k] * tilt[k] + RIGHT.spin[k] * spin[k]);
    }
    for (let o = 0; o < 6; o += 3) {
      rotate(clip.posture, rotationAt(0), offsets, o, vector);
      for (let k = 0; k < 3; k++) wrench[o + k] += mass * vector[k];
    }
  }

  /** Whether it stands flat on both feet. */
  private planted(): boolean {
    const { bearings } = this.soles;
    let total = 0;
    for (let i = 0; i < bearings.length; i++) total += bearings[i];
    return total > FLAT_FOOTED * bearings.length;
  }

  /** Feet that are pressed apart creep apart, so each is drawn back towards the clip's stance. These forces sum to nothing. */
  private gather(): void {
    const { places, clipPlaces } = this.soles;
    const count = places.length / 3;
    for (let k = 0; k < 3; k += 2) {
      let mean = 0;
      for (let o = k; o < places.length; o += 3) mean += (places[o] - clipPlaces[o]) / count;
      for (let o = k; o < places.length; o += 3) this.floor.forces[o] += STANCE * (places[o] - clipPlaces[o] - mean);
    }
  }

  /** Takes away Jᵀ f. */
  private press(torques: Float64Array): void {
    const { places: p, lifts } = this.soles;
    const f = this.floor.forces;
    const { axes } = this.placement;
    for (let point = 0, o = 0; point < this.chains.length; point++, o += 3) {
      f[o + 1] -= lifts[point];
      if (f[o + 1] === 0) continue;
      const mx = p[o + 1] * f[o + 2] - p[o + 2] * f[o + 1];
      const my = p[o + 2] * f[o] - p[o] * f[o + 2];
      const mz = p[o] * f[o + 1] - p[o + 1] * f[o];
      const chain = this.chains[point];
      for (let i = 0; i < chain.length; i++) {
        const w = AXIS_STRIDE * chain[i];
        const turn = axes[w] * mx + axes[w + 1] * my + axes[w + 2] * mz;
        torques[chain[i]] -= turn + axes[w + 3] * f[o] + axes[w + 4] * f[o + 1] + axes[w + 5] * f[o + 2];
      }
    }
  }

  /** Aims a free thigh off the clip, by the torque that its joint's spring would add. */
  private reach({ points, hip, ankle }: Leg, torques: Float64Array): void {
    const { lean, drift, tilt, stiffness } = this;
    const { axes } = this.placement;
    let free = 1;
    for (let i = 0; i < points.length; i++) free = Math.min(free, 1 - this.soles.bearings[points[i]]);
    const aboutX = REACH.drift * drift[2] + REACH.lean * lean[2];
    const aboutZ = -REACH.drift * drift[0] - REACH.lean * lean[0];
    for (let i = 0; i < hip.length; i++) {
      const w = AXIS_STRIDE * hip[i];
      const righted = axes[w] * tilt[0] + axes[w + 1] * tilt[1] + axes[w + 2] * tilt[2];
      torques[hip[i]] += free * stiffness[hip[i]] * (REACH.tilt * righted + axes[w] * aboutX + axes[w + 2] * aboutZ);
    }
    for (let i = 0; i < ankle.length; i++) {
      const w = AXIS_STRIDE * ankle[i];
      torques[ankle[i]] -= free * stiffness[ankle[i]] * REACH.ankle * (axes[w] * aboutX + axes[w + 2] * aboutZ);
    }
  }
}
