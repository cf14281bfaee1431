import { SKELETON_STEP } from '../../core/time.ts';
import { Lines } from '../lines/lines.ts';
import { type Routes, routeLines } from '../lines/routes.ts';
import type { Goal } from '../motion/course.ts';
import type { Figure } from '../skeleton/figure.ts';
import { floorClearance, type MotionState, spinAt } from '../skeleton/kinematics.ts';
import { compileSkeleton, Skeleton, type SkeletonModel } from '../skeleton/skeleton.ts';
import { FeedForward } from './feed-forward.ts';
import { StablePd } from './stable-pd.ts';

/** The time constants with which activation follows excitation, seconds. */
export interface Lag {
  readonly rise: number;
  readonly fall: number;
}

/** Those of Millard et al. 2013. */
export const ACTIVATION_LAG: Lag = { rise: 0.01, fall: 0.04 };

/** The share of a gap that is still there after one step, with this time constant. */
export function keptInStep(seconds: number): number {
  return Math.exp(-SKELETON_STEP / seconds);
}

/** What characters of one figure share. */
export interface DriveModel {
  readonly skeleton: SkeletonModel;
  readonly routes: Routes;
}

export async function compileDrive(figure: Figure): Promise<DriveModel> {
  return { skeleton: await compileSkeleton(figure), routes: routeLines(figure) };
}

/** Chooses `drive.activations`, each from 0 to 1, to give `drive.desiredTorques` as nearly as the muscles can. */
export interface Recruiter {
  /** Whether it was trained with a policy, which then sets `drive.offsets`. */
  readonly learnt: boolean;
  readonly lag: Lag;
  recruit(drive: Drive, phase: number): void;
}

/** A skeleton on its own muscles. The runtime and the trainer both step it: `activate`, then `move`. */
export class Drive {
  readonly skeleton: Skeleton;
  readonly lines: Lines;
  /** The policy's offsets to the clip: a rotation vector a bone, laid out as velocities are. See `Footwork` for the root's. */
  readonly offsets: Float64Array;
  /** One a dof, N m. They are only ever a wish: `torques` is what acts. */
  readonly desiredTorques: Float64Array;
  readonly activations: Float64Array;
  /** L a + b. */
  readonly torques: Float64Array;
  /** Sums over every step taken, of ‖L a + b − τ_des‖, of ‖τ_des‖ and of the mean activation. */
  readonly totals = { steps: 0, residual: 0, desired: 0, activation: 0 };
  private readonly feedForward: FeedForward | undefined;
  private readonly pd: StablePd;
  private readonly before: Float64Array;

  constructor(
    { skeleton, routes }: DriveModel,
    private readonly recruiter: Recruiter,
  ) {
    const { figure } = skeleton;
    this.skeleton = new Skeleton(skeleton);
    this.lines = new Lines(figure, routes);
    this.offsets = new Float64Array(spinAt(figure.bones.length));
    this.desiredTorques = new Float64Array(routes.dofs.length);
    this.torques = new Float64Array(routes.dofs.length);
    this.activations = new Float64Array(figure.lines.length);
    this.before = new Float64Array(figure.lines.length);
    this.feedForward = recruiter.learnt ? new FeedForward(this.skeleton, this.lines.placement) : undefined;
    this.pd = new StablePd(this.skeleton, !recruiter.learnt);
  }

  /** How fast a figure that stands is going astray from its clip, over the floor, m/s. */
  get straying(): number {
    return this.feedForward?.straying ?? 0;
  }

  /** Starts from `state`, with its lowest corner on the floor unless it is from a `placed` clip. */
  reset(state: MotionState, placed = false): void {
    this.skeleton.reset(state, placed ? 0 : -floorClearance(this.lines.figure, state.posture));
    this.offsets.fill(0);
    this.activations.fill(0);
  }

  /**
   * Each muscle gets the excitation, from 0 to 1, that brings it nearest to the activation that was chosen for it.
   * @param target Where the clip is one step from now.
   * @param present Where it is now.
   */
  activate(target: Goal, present: Goal = target): void {
    const { activations, before } = this;
    before.set(activations);
    this.lines.update(this.skeleton.poses);
    this.desiredTorques.fill(0);
    this.feedForward?.add(present, target, this.offsets, this.desiredTorques);
    this.pd.desire(target, this.offsets, this.desiredTorques, this.feedForward?.inertial);
    this.recruiter.recruit(this, target.phase);
    const rise = 1 - keptInStep(this.recruiter.lag.rise);
    const fall = 1 - keptInStep(this.recruiter.lag.fall);
    for (let line = 0; line < activations.length; line++) {
      const a = before[line];
      activations[line] = Math.min(Math.max(activations[line], a - fall * a), a + rise * (1 - a));
    }
  }

  /** @returns False if the simulation has diverged, and needs a `reset`. */
  move(): boolean {
    if (!this.skeleton.step(this.lines.torques(this.activations, this.torques))) return false;
    this.tally();
    return true;
  }

  private tally(): void {
    const { torques, desiredTorques, activations, totals } = this;
    let residual = 0;
    let desired = 0;
    for (let dof = 0; dof < torques.length; dof++) {
      residual += (torques[dof] - desiredTorques[dof]) ** 2;
      desired += desiredTorques[dof] ** 2;
    }
    let activation = 0;
    for (let line = 0; line < activations.length; line++) activation += activations[line];
    totals.steps++;
    totals.residual += Math.sqrt(residual);
    totals.desired += Math.sqrt(desired);
    totals.activation += activation / activations.length;
  }
}
