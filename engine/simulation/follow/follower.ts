import { TICK_SECONDS } from '../../core/time.ts';
import { ActivationSolver } from '../control/activation-solver.ts';
import { ACTIVATION_LAG } from '../control/drive.ts';
import { dofGains, type Gains } from '../control/gains.ts';
import { Lines } from '../lines/lines.ts';
import { type Routes, routeLines } from '../lines/routes.ts';
import { jointAngles } from '../skeleton/dofs.ts';
import type { Figure } from '../skeleton/figure.ts';
import type { MotionState } from '../skeleton/kinematics.ts';
import { PosedSkeleton } from './posed-skeleton.ts';

/** Over the last of its range, radians, ligaments take over from muscles in holding a hinge. */
const END_STOP = 0.05;
/**
 * A joint is saturated if a muscle that would help is fully active, and it lacks more than this share of the torque
 * that it needs and of the torque that is usual for it.
 */
const SATURATED_SHARE = 0.1;

/** What followers of one figure share. */
export class FollowModel {
  readonly routes: Routes;
  readonly solver: ActivationSolver;
  readonly gains: readonly Gains[];
  /** An ankle is a ball here, but in life its bones keep it from twisting. These are its dofs that need no muscle. */
  readonly braced: readonly number[];
  /** Their entries in `routes`. */
  readonly bracedEntries: readonly number[];

  constructor(readonly figure: Figure) {
    this.routes = routeLines(figure);
    this.gains = dofGains(figure);
    const { dofs, entryDof } = this.routes;
    this.braced = [...dofs.keys()].filter(
      (dof) => figure.bones[dofs[dof].bone].role?.endsWith('Foot') && dofs[dof].axis[1] === 1,
    );
    this.bracedEntries = [...entryDof.keys()].filter((entry) => this.braced.includes(entryDof[entry]));
    this.solver = new ActivationSolver(figure);
  }

  createFollower(): Follower {
    return new Follower(this);
  }
}

/**
 * A posed skeleton, and the muscle activity that its motion calls for. It is stepped as a `Drive` is, by `activate` and
 * `move`, but works once a tick: when `skeleton.feed` has been read and `begin` called.
 */
export class Follower {
  readonly skeleton: PosedSkeleton;
  readonly lines: Lines;
  /** It has no policy. */
  readonly offsets = new Float64Array(0);
  /** One a dof, N m: what the motion needs of the muscles, and L a + b, which is what they give. */
  readonly desiredTorques: Float64Array;
  readonly torques: Float64Array;
  readonly activations: Float64Array;
  /** For each bone, the torque that its joint lacks if it is saturated, and otherwise 0. N m. */
  readonly shortfalls: Float64Array;
  /** As a `Drive`'s, over ticks. */
  readonly totals = { steps: 0, residual: 0, desired: 0, activation: 0 };
  private readonly before: Float64Array;
  private readonly angles: Float64Array;
  private stage: 'posed' | 'activated' | 'moved' = 'moved';

  constructor(private readonly model: FollowModel) {
    const { figure, routes } = model;
    this.skeleton = new PosedSkeleton(model, routes.dofs);
    this.lines = new Lines(figure, routes);
    [this.desiredTorques, this.torques, this.angles] = [0, 1, 2].map(() => new Float64Array(routes.dofs.length));
    [this.activations, this.before] = [0, 1].map(() => new Float64Array(figure.lines.length));
    this.shortfalls = new Float64Array(figure.bones.length);
  }

  reset(state: MotionState): void {
    this.skeleton.reset(state);
    this.activations.fill(0);
  }

  /** Finds the torques for the posture that the feed has just read. */
  begin(): void {
    const { desiredTorques, angles, skeleton } = this;
    const { figure, routes } = this.model;
    skeleton.findTorques(desiredTorques);
    jointAngles(routes.dofs, skeleton.feed.posture, angles);
    for (let dof = 0; dof < angles.length; dof++) {
      const { joint } = figure.bones[routes.dofs[dof].bone];
      if (joint.type !== 'hinge') continue;
      const room = desiredTorques[dof] > 0 ? angles[dof] - joint.range[0] : joint.range[1] - angles[dof];
      desiredTorques[dof] *= Math.min(Math.max(room / END_STOP, 0), 1);
    }
    this.stage = 'posed';
  }

  activate(): void {
    if (this.stage !== 'posed') return;
    const { activations, before, lines } = this;
    before.set(activations);
    lines.update(this.skeleton.feed.poses);
    for (const dof of this.model.braced) this.desiredTorques[dof] = lines.passiveTorques[dof] = 0;
    for (const entry of this.model.bracedEntries) lines.activeTorques[entry] = 0;
    this.model.solver.recruit(this);
    this.findShortfalls();
    const kept = {
      rise: Math.exp(-TICK_SECONDS / ACTIVATION_LAG.rise),
      fall: Math.exp(-TICK_SECONDS / ACTIVATION_LAG.fall),
    };
    for (let line = 0; line < activations.length; line++) {
      activations[line] = Math.min(
        Math.max(activations[line], kept.fall * before[line]),
        1 - kept.rise * (1 - before[line]),
      );
    }
    this.stage = 'activated';
  }

  /** @returns False if the activations are no numbers, and it needs a `reset`. */
  move(): boolean {
    if (this.stage !== 'activated') return true;
    this.stage = 'moved';
    const { torques, desiredTorques, activations, totals } = this;
    this.skeleton.arrive();
    this.lines.torques(activations, torques);
    let [residual, desired, activation] = [0, 0, 0];
    for (let dof = 0; dof < torques.length; dof++) {
      residual += (torques[dof] - desiredTorques[dof]) ** 2;
      desired += desiredTorques[dof] ** 2;
    }
    if (!Number.isFinite(residual)) return false;
    for (let line = 0; line < activations.length; line++) activation += activations[line];
    totals.steps++;
    totals.residual += Math.sqrt(residual);
    totals.desired += Math.sqrt(desired);
    totals.activation += activation / activations.length;
    return true;
  }

  private findShortfalls(): void {
    const { torques, desiredTorques, activations, shortfalls, lines } = this;
    const { gains, routes } = this.model;
    const { dofs, firstEntry, entryDof } = routes;
    shortfalls.fill(0);
    if (!activations.includes(1)) return;
    lines.torques(activations, torques);
    const [lacks, needs, helps] = [0, 1, 2].map(() => new Float64Array(shortfalls.length));
    for (const [dof, { bone }] of dofs.entries()) {
      lacks[bone] += (desiredTorques[dof] - torques[dof]) ** 2;
      needs[bone] += desiredTorques[dof] ** 2 + gains[dof].torqueScale ** 2;
    }
    for (let line = activations.indexOf(1); line >= 0; line = activations.indexOf(1, line + 1)) {
      helps.fill(0);
      for (let e = firstEntry[line]; e < firstEntry[line + 1]; e++) {
        helps[dofs[entryDof[e]].bone] += lines.activeTorques[e] * (desiredTorques[entryDof[e]] - torques[entryDof[e]]);
      }
      for (let bone = 0; bone < helps.length; bone++) {
        if (helps[bone] > 0 && lacks[bone] > SATURATED_SHARE ** 2 * needs[bone])
          shortfalls[bone] = Math.sqrt(lacks[bone]);
      }
    }
  }
}
