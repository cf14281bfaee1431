import type { Lines } from './lines.ts';

/** Coordinate descent on Σ weight (L a + b − τ)² + Σ effortWeight a², with each a between its `least` and 1. */
export interface Relaxation {
  /** One a dof. */
  readonly weights: Float64Array;
  /** For all lines, or one each. */
  readonly effortWeight: number | Float64Array;
  readonly least: Float64Array;
  /** A line's step is shortened by adding `damping` to its curvature, and is then divided by its divisor. */
  readonly damping: number;
  readonly stepDivisors: Float64Array;
  readonly sweeps: number;
}

/** Moves `activations` towards those that give `desiredTorques`. @returns ‖L a + b − τ‖ before it did. */
export function relax(lines: Lines, activations: Float64Array, desiredTorques: Float64Array, how: Relaxation): number {
  const { kernels, scratch, at } = lines.workspace;
  // This also leaves L and a in the workspace.
  const residual = lines.torques(activations, scratch.torques);
  let missed = 0;
  for (let dof = 0; dof < residual.length; dof++) {
    residual[dof] -= desiredTorques[dof];
    missed += residual[dof] * residual[dof];
  }
  scratch.weights.set(how.weights);
  if (typeof how.effortWeight === 'number') scratch.efforts.fill(how.effortWeight);
  else scratch.efforts.set(how.effortWeight);
  scratch.least.set(how.least);
  scratch.stepSizes.set(how.stepDivisors);
  // biome-ignore format: the kernel's own order
  kernels.relax(activations.length, at.firstEntry, at.entryDof, at.L, at.activations, at.torques,
    at.weights, at.least, at.stepSizes, at.weightedL, at.efforts, how.damping, how.sweeps);
  activations.set(scratch.activations);
  return Math.sqrt(missed);
}
