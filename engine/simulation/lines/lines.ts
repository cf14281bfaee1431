import type { Poses } from '../../core/geometry/poses.ts';
import type { Dof } from '../skeleton/dofs.ts';
import type { Figure } from '../skeleton/figure.ts';
import { perFigure } from '../skeleton/figure.ts';
import { Placement } from '../skeleton/placement.ts';
import { LineKernels, type Relaxation } from './kernels.ts';
import { type Routes, routeLines, type Sparsity } from './routes.ts';

const sharedRoutes = perFigure(routeLines);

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
  readonly placement: Placement;
  readonly routes: Routes;
  private readonly kernels: LineKernels;
  private locked = { dofs: [] as number[], entries: [] as number[] };

  constructor(readonly figure: Figure) {
    const routes = sharedRoutes(figure);
    this.routes = routes;
    this.lengths = new Float64Array(figure.lines.length);
    this.strengths = new Float64Array(figure.lines.length).fill(1);
    this.activeForces = new Float64Array(figure.lines.length);
    this.passiveForces = new Float64Array(figure.lines.length);
    this.momentArms = new Float64Array(routes.entryDof.length);
    this.activeTorques = new Float64Array(routes.entryDof.length);
    this.passiveTorques = new Float64Array(routes.dofs.length);
    this.placement = new Placement(figure);
    this.kernels = LineKernels.of(routes, this.placement);
  }

  update(poses: Poses): void {
    this.placement.update(poses);
    this.kernels.measure(this);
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
    out.set(this.kernels.torques(this, activations));
    return out;
  }

  /** Moves `activations` towards those that give `desiredTorques`. @returns ‖L a + b − τ‖ before it did. */
  relax(activations: Float64Array, desiredTorques: Float64Array, how: Relaxation): number {
    return this.kernels.relax(this, activations, desiredTorques, how);
  }
}

/** Adds each line's column of `entries`, times its weight, to `out`. */
export function addColumns(
  { firstEntry, entryDof }: Sparsity,
  entries: Float64Array,
  weights: Float64Array,
  out: Float64Array,
): void {
  for (let line = 0; line < weights.length; line++) {
    const weight = weights[line];
    if (weight === 0) continue;
    for (let e = firstEntry[line]; e < firstEntry[line + 1]; e++) out[entryDof[e]] += entries[e] * weight;
  }
}
