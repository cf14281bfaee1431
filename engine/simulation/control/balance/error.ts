import { type Poses, restPoses } from '../../../core/geometry/poses.ts';
import { sum } from '../../../core/math.ts';
import { SKELETON_STEP } from '../../../core/time.ts';
import { type MotionState, type Posture, poseFigure, restPosture, rotationAt } from '../../skeleton/kinematics.ts';
import type { Multibody } from '../../skeleton/multibody.ts';
import { type Placement, placePoint, poseMatrices } from '../../skeleton/placement.ts';
import { rotate, turnBetween } from '../../skeleton/rotations.ts';
import { Soles } from './soles.ts';

/** Is added to the soles' summed bearing, so that the lean fades out, and stays finite, as the feet leave the floor. */
const LEAST_SUPPORT = 0.05;

const [vector, point] = [new Float64Array(3), new Float64Array(3)];

/** How far out of balance a standing figure is. Each vector goes from the figure to its reference, in the world's axes. */
export class BalanceError {
  readonly soles: Soles;
  readonly centreOfMass = new Float64Array(3);
  /** Of the centre of mass over the soles that bear weight, metres. */
  readonly lean = new Float64Array(3);
  /** Of the centre of mass's velocity, m/s. */
  readonly drift = new Float64Array(3);
  /** Of the root, as a rotation vector. */
  readonly tilt = new Float64Array(3);
  private readonly boxCentres: Float64Array;
  private readonly goalPoses: Poses;
  private readonly goalMatrices: Float64Array;
  private readonly nextPosture: Posture;
  private readonly nextMatrices: Float64Array;

  constructor(
    private readonly multibody: Multibody,
    private readonly placement: Placement,
  ) {
    const { figure } = multibody.model;
    this.soles = new Soles(figure);
    this.boxCentres = Float64Array.from(figure.bones.flatMap(({ box }) => box.centre));
    this.goalPoses = restPoses(figure.bones.length);
    this.nextPosture = restPosture(figure);
    this.goalMatrices = placement.matrices.slice();
    this.nextMatrices = placement.matrices.slice();
  }

  /** @param next One step after `goal`. @param momentum What the figure lacks of the goal's. */
  measure(goal: MotionState, next: MotionState, momentum: Float64Array): void {
    const { centreOfMass, lean, drift } = this;
    const { bearings, places, clipPlaces } = this.soles;
    const { state, dynamics } = this.multibody;
    this.placeSoles(goal, next);
    this.findCentreOfMass(this.placement.matrices, centreOfMass);
    const goalCentre = this.findCentreOfMass(this.goalMatrices, vector);
    lean.fill(0);
    for (let i = 0; i < bearings.length; i++) {
      for (let k = 0; k < 3; k++) {
        lean[k] += bearings[i] * (goalCentre[k] - clipPlaces[3 * i + k] - centreOfMass[k] + places[3 * i + k]);
      }
    }
    for (let k = 0; k < 3; k++) {
      lean[k] /= sum(bearings) + LEAST_SUPPORT;
      drift[k] = momentum[k] / dynamics.M[0];
    }
    turnBetween(state.posture, rotationAt(0), goal.posture, rotationAt(0), vector, 0);
    rotate(state.posture, rotationAt(0), vector, 0, this.tilt);
  }

  private placeSoles(goal: MotionState, next: MotionState): void {
    const { goalPoses, goalMatrices, nextPosture, nextMatrices } = this;
    const { figure } = this.multibody.model;
    poseMatrices(poseFigure(figure, goal.posture, goalPoses), goalMatrices);
    // A course turns a clip's velocity but not its path, so the root is moved on by the first.
    nextPosture.set(next.posture);
    for (let k = 0; k < 3; k++) {
      nextPosture[k] = goal.posture[k] + (SKELETON_STEP * (goal.velocity[k] + next.velocity[k])) / 2;
    }
    poseMatrices(poseFigure(figure, nextPosture, goalPoses), nextMatrices);
    this.soles.place(this.placement.matrices, goalMatrices, nextMatrices);
  }

  /** With what it carries. The mass matrix's first entry is the whole mass. */
  private findCentreOfMass(matrices: Float64Array, out: Float64Array): Float64Array {
    const { loads, model, dynamics } = this.multibody;
    out.fill(0);
    for (let bone = 0; bone < loads.length; bone++) {
      const share = (model.figure.bones[bone].mass + loads[bone]) / dynamics.M[0];
      placePoint(matrices, bone, this.boxCentres, 3 * bone, point, 0);
      for (let k = 0; k < 3; k++) out[k] += share * point[k];
    }
    return out;
  }
}
