import type { TrackingError } from '../../engine/simulation/control/tracking-error.ts';
import type { Figure } from '../../engine/simulation/skeleton/figure.ts';
import { type MotionState, rotationAt, spinAt } from '../../engine/simulation/skeleton/kinematics.ts';
import { rotate, squaredLength } from '../../engine/simulation/skeleton/rotations.ts';
import type { TrainingDescription } from '../../scenes/schema.ts';

/** What each squared error costs in the exponent of the reward, in SI units. */
const COST = { joints: 1, root: 4, endEffectors: 25, velocity: 2, spins: 0.002 };
/** The same for the balance terms: the centre of mass's place over the feet, and the hips' tilt and height. */
const BALANCE = { centre: 30, tilt: 4, height: 15 };
/** The reward that is lost for a body weight of ground force beyond the plan's, at first. It never levels off. */
const STAMPING = 2;
/** The reward for staying up at all. */
const SURVIVAL = 0.1;
/** An episode fails when the hips sink this far (m) or turn this far (rad), or the end effectors stray so (m²). */
const FAILURE = { drop: 0.2, turn: 0.8, endEffectors: 0.6 };
/**
 * A body that spins lags or leads its clip by so much that the reward would be flat, and it would fail while still on its
 * feet. A lenient plan divides those costs by the first number, and multiplies those squared limits by the second.
 */
const LENIENCE = { cost: 9, failure: 3 };
const UP = [0, 1, 0];

/** Weighs a state against the clip's. `error` must have been measured between the two. */
export class ImitationReward {
  /** Every joint but the toes, which their muscles can barely steer. */
  private readonly joints: readonly number[];
  private readonly feet: readonly number[];
  private readonly submerged: boolean;
  private readonly ups = [new Float64Array(3), new Float64Array(3)];

  constructor(
    { bones, submerged = false }: Figure,
    private readonly plan: Pick<TrainingDescription, 'balance' | 'groundForce' | 'lenient'>,
    private readonly error: TrackingError,
  ) {
    this.joints = [...bones.keys()].filter((i) => i > 0 && !(bones[i].contact && bones[bones[i].parent].contact));
    this.submerged = submerged;
    this.feet = error.endEffectors.filter((bone) => bones[bone].contact);
  }

  /** From 0 to 1. */
  reward(state: MotionState, goal: MotionState): number {
    const { turns, velocity } = this.error;
    let cost = COST.root * squaredLength(turns, spinAt(0)) + COST.endEffectors * this.strayed();
    if (this.plan.lenient) cost /= LENIENCE.cost;
    cost += COST.velocity * squaredLength(velocity, 0);
    for (const bone of this.joints) {
      const o = spinAt(bone);
      cost += COST.joints * squaredLength(turns, o);
      for (let k = o; k < o + 3; k++) cost += COST.spins * (state.velocity[k] - goal.velocity[k]) ** 2;
    }
    if (this.submerged) cost += BALANCE.height * (state.posture[1] - goal.posture[1]) ** 2;
    if (this.plan.balance) cost += this.imbalance(state, goal);
    return SURVIVAL + (1 - SURVIVAL) * Math.exp(-cost);
  }

  /**
   * What the later stages add to the reward, for treading softly and asking the muscle network for what it gives.
   * @param groundForce Its peak over the action, in body weights.
   * @param missed What the network missed by, over the stage's scale for it.
   */
  regulariser(groundForce: number, missed: number): number {
    const stamped = Math.max(groundForce - (this.plan.groundForce ?? groundForce), 0);
    return Math.exp(-missed) - Math.log1p(STAMPING * stamped);
  }

  failed(state: MotionState, goal: MotionState): boolean {
    const scale = this.plan.lenient ? LENIENCE.failure : 1;
    const turned = squaredLength(this.error.turns, spinAt(0)) > scale * FAILURE.turn ** 2;
    return turned || goal.posture[1] - state.posture[1] > FAILURE.drop || this.strayed() > scale * FAILURE.endEffectors;
  }

  private strayed(): number {
    return this.error.endEffectors.reduce((sum, bone) => sum + squaredLength(this.error.reaches, 3 * bone), 0);
  }

  /** The tilt is the gap between the ways that are up to each pelvis, which no heading changes. */
  private imbalance(state: MotionState, goal: MotionState): number {
    const { reaches } = this.error;
    const up = rotate(state.posture, rotationAt(0), UP, 0, this.ups[0], -1);
    const wanted = rotate(goal.posture, rotationAt(0), UP, 0, this.ups[1], -1);
    let cost = BALANCE.height * (state.posture[1] - goal.posture[1]) ** 2;
    for (let k = 0; k < 3; k++) cost += BALANCE.tilt * (up[k] - wanted[k]) ** 2;
    const gaps = this.feet.map((foot) => reaches[3 * foot] ** 2 + reaches[3 * foot + 2] ** 2);
    // The foot that is stood on strays least, and gets no lenience.
    const least = Math.min(...gaps);
    for (const gap of gaps) cost += (BALANCE.centre * gap) / (this.plan.lenient && gap > least ? LENIENCE.cost : 1);
    return cost;
  }
}
