import { type Poses, posePoint, restPoses } from '../../core/geometry/poses.ts';
import type { Figure } from '../skeleton/figure.ts';
import {
  centreOfMass,
  centreOfMassVelocity,
  type MotionState,
  poseFigure,
  rotationAt,
  spinAt,
} from '../skeleton/kinematics.ts';
import { turnBetween } from '../skeleton/rotations.ts';

/** The way from a simulated state to a clip's. The policy sees it, the reward shrinks it and the report sums it. */
export class TrackingError {
  /** The bones whose places are tracked: feet, hands and head. */
  readonly endEffectors: readonly number[];
  /** A rotation vector a bone, in its own frame, at `spinAt(bone)`. */
  readonly turns: Float64Array;
  /** At `3 * bone`, for the end effectors: each is placed relative to the centre of mass. Metres, world axes. */
  readonly reaches: Float64Array;
  /** Of the centre of mass, m/s, world axes. */
  readonly velocity = new Float64Array(3);
  private readonly poses: Poses;
  private readonly centre = new Float64Array(3);
  private readonly vector = new Float64Array(3);

  constructor(private readonly figure: Figure) {
    const { bones } = figure;
    this.endEffectors = [...bones.keys()].filter((bone) => bones[bone].endEffector);
    this.turns = new Float64Array(spinAt(bones.length));
    this.reaches = new Float64Array(3 * bones.length);
    this.poses = restPoses(bones.length);
  }

  measure(state: MotionState, goal: MotionState): void {
    for (let bone = 0; bone < this.figure.bones.length; bone++) {
      turnBetween(state.posture, rotationAt(bone), goal.posture, rotationAt(bone), this.turns, spinAt(bone));
    }
    this.reaches.fill(0);
    this.velocity.fill(0);
    this.add(goal, 1);
    this.add(state, -1);
  }

  private add({ posture, velocity }: MotionState, sign: 1 | -1): void {
    const { figure, poses, centre, vector } = this;
    centreOfMass(figure, poseFigure(figure, posture, poses), centre);
    for (const bone of this.endEffectors) {
      posePoint(poses, bone, figure.bones[bone].box.centre, vector);
      for (let k = 0; k < 3; k++) this.reaches[3 * bone + k] += sign * (vector[k] - centre[k]);
    }
    centreOfMassVelocity(figure, poses, velocity, vector);
    for (let k = 0; k < 3; k++) this.velocity[k] += sign * vector[k];
  }
}
