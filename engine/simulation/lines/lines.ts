import type { Poses } from '../../core/geometry/poses.ts';
import { HILL_ROWS, HILL_ROWS_PER_UNIT } from '../hill/curves.ts';
import type { Dof } from '../skeleton/dofs.ts';
import type { Figure } from '../skeleton/figure.ts';
import { Placement } from '../skeleton/placement.ts';
import type { Routes } from './routes.ts';
import { type Workspace, workspaceOf } from './workspace.ts';

/** A figure's line muscles in one pose, in which joint torque is linear in activation: τ = L a + b. */
export class Lines {
  /** Of each path, metres. */
  readonly lengths: Float64Array;
  /** −∂(path length)/∂(dof), one an entry of `routes`, metres. */
  readonly momentArms: Float64Array;
  /** Scales each line's active force. */
  readonly strengths: Float64Array;
  /** Of each line at full activation, newtons. */
  readonly activeForces: Float64Array;
  readonly passiveForces: Float64Array;
  /** L, one an entry of `routes`, N m. */
  readonly activeTorques: Float64Array;
  /** b, one a dof, N m. */
  readonly passiveTorques: Float64Array;
  readonly routes: Routes;
  readonly workspace: Workspace;
  private locked = { dofs: [] as number[], entries: [] as number[] };

  constructor(
    readonly figure: Figure,
    readonly placement = new Placement(figure),
  ) {
    this.workspace = workspaceOf(figure);
    const { routes } = this.workspace;
    this.routes = routes;
    this.lengths = new Float64Array(figure.lines.length);
    this.strengths = new Float64Array(figure.lines.length).fill(1);
    this.activeForces = new Float64Array(figure.lines.length);
    this.passiveForces = new Float64Array(figure.lines.length);
    this.momentArms = new Float64Array(routes.entryDof.length);
    this.activeTorques = new Float64Array(routes.entryDof.length);
    this.passiveTorques = new Float64Array(routes.dofs.length);
  }

  update(poses: Poses): void {
    this.placement.update(poses);
    this.measurePaths();
    this.applyHillLaw();
    for (const dof of this.locked.dofs) this.passiveTorques[dof] = 0;
    for (const entry of this.locked.entries) this.activeTorques[entry] = 0;
  }

  /** Picks the dofs that something else holds, so that the lines are taken to give them no torque. */
  lock(isLocked: (dof: Dof) => boolean): void {
    const { dofs, entryDof } = this.routes;
    const locked = dofs.map(isLocked);
    this.locked = {
      dofs: [...dofs.keys()].filter((dof) => locked[dof]),
      entries: [...entryDof.keys()].filter((entry) => locked[entryDof[entry]]),
    };
  }

  /** Writes L a + b. */
  torques(activations: Float64Array, out: Float64Array): Float64Array {
    const { kernels, scratch, at } = this.workspace;
    scratch.L.set(this.activeTorques);
    scratch.activations.set(activations);
    scratch.torques.set(this.passiveTorques);
    kernels.addColumns(activations.length, at.firstEntry, at.entryDof, at.L, at.activations, at.torques);
    out.set(scratch.torques);
    return out;
  }

  private measurePaths(): void {
    const { kernels, scratch, at, routes } = this.workspace;
    scratch.matrices.set(this.placement.matrices);
    scratch.axes.set(this.placement.axes);
    scratch.lengths.set(routes.rigidLength);
    scratch.momentArms.fill(0);
    const spansEnd = at.spans + routes.spans.byteLength;
    kernels.measureSpans(at.spans, spansEnd, at.points, at.matrices, at.axes, at.lengths, at.momentArms);
    this.lengths.set(scratch.lengths);
    this.momentArms.set(scratch.momentArms);
  }

  /** To the paths that `measurePaths` has just left in the workspace. */
  private applyHillLaw(): void {
    const { kernels, scratch, at } = this.workspace;
    scratch.activeForces.set(this.strengths);
    scratch.torques.fill(0);
    // biome-ignore format: the kernel's own order
    kernels.applyHillLaw(this.lengths.length, at.firstEntry, at.entryDof, at.architecture, at.table, HILL_ROWS,
      HILL_ROWS_PER_UNIT, at.lengths, at.momentArms, at.activeForces, at.passiveForces, at.L, at.torques);
    this.activeForces.set(scratch.activeForces);
    this.passiveForces.set(scratch.passiveForces);
    this.activeTorques.set(scratch.L);
    this.passiveTorques.set(scratch.torques);
  }
}
