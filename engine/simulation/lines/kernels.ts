import driveWasm from '../../../shaders/generated/drive-wasm.ts';
import { Heap } from '../../core/heap.ts';
import { HILL_ROWS, HILL_ROWS_PER_UNIT, hillTable } from '../hill/curves.ts';
import type { Placement } from '../skeleton/placement.ts';
import type { Lines } from './lines.ts';
import type { Routes } from './routes.ts';

/** Coordinate descent on Σ weight (L a + b − τ)² + effortWeight Σ a², with each a between its `least` and 1. */
export interface Relaxation {
  /** One a dof. */
  readonly weights: Float64Array;
  readonly effortWeight: number;
  readonly least: Float64Array;
  /** A line's step is shortened by adding `damping` to its curvature, and is then divided by its divisor. */
  readonly damping: number;
  readonly stepDivisors: Float64Array;
  readonly sweeps: number;
}

const shared = new WeakMap<Routes, LineKernels>();
let hill: Float64Array | undefined;

/** The loops over a figure's lines, in WASM. Arrays are copied in and out, so it keeps nothing between calls. */
export class LineKernels {
  private readonly heap: Heap<'measureSpans' | 'applyHillLaw' | 'addColumns' | 'relax'>;
  private readonly matrices: Float64Array;
  private readonly axes: Float64Array;
  private readonly momentArms: Float64Array;
  private readonly L: Float64Array;
  /** Scratch: three arrays with a number a line, and two with a number a dof. */
  private readonly byLine: readonly Float64Array[];
  private readonly byDof: readonly Float64Array[];
  private readonly at: Record<'table' | 'architecture' | 'points' | 'spans' | 'firstEntry' | 'entryDof', number>;

  /** A browser allows few WASM memories, so the characters of one figure share one. */
  static of(routes: Routes, placement: Placement): LineKernels {
    const kernels = shared.get(routes) ?? new LineKernels(routes, placement);
    shared.set(routes, kernels);
    return kernels;
  }

  private constructor(
    private readonly routes: Routes,
    { matrices, axes }: Placement,
  ) {
    const { architecture, points, spans, firstEntry, entryDof, rigidLength, dofs } = routes;
    hill ??= hillTable();
    const constants = { table: hill, architecture, points, spans, firstEntry, entryDof };
    const reals = matrices.length + axes.length + 2 * entryDof.length + 3 * rigidLength.length + 2 * dofs.length + 9;
    const heap: LineKernels['heap'] = new Heap(
      driveWasm,
      Object.values(constants).reduce((sum, { byteLength }) => sum + byteLength, 8 * reals),
    );
    // Each has a spare number before it, for what the unpaired segments' partners write.
    const take = ({ length }: ArrayLike<unknown>) => heap.take(Float64Array, length + 1).subarray(1);
    this.heap = heap;
    [this.matrices, this.axes, this.momentArms, this.L] = [matrices, axes, entryDof, entryDof].map(take);
    this.byLine = [rigidLength, rigidLength, rigidLength].map(take);
    this.byDof = [dofs, dofs].map(take);
    this.at = Object.fromEntries(
      Object.entries(constants).map(([name, array]) => [name, heap.keep(array)]),
    ) as LineKernels['at'];
  }

  /** Writes all that follows from the lines' placement and strengths. */
  measure(lines: Lines): void {
    const { matrices, axes, momentArms, L, at, routes } = this;
    const lengths = this.byLine[0];
    const active = this.byLine[1];
    const passive = this.byLine[2];
    const b = this.byDof[0].fill(0);
    matrices.set(lines.placement.matrices);
    axes.set(lines.placement.axes);
    lengths.set(routes.rigidLength);
    active.set(lines.strengths);
    momentArms.fill(0);
    const { measureSpans, applyHillLaw } = this.heap.kernels;
    // biome-ignore format: the kernel's own order
    measureSpans(at.spans, at.spans + routes.spans.byteLength, at.points, matrices.byteOffset, axes.byteOffset,
      lengths.byteOffset, momentArms.byteOffset);
    // biome-ignore format: the kernel's own order
    applyHillLaw(lengths.length, at.firstEntry, at.entryDof, at.architecture, at.table, HILL_ROWS, HILL_ROWS_PER_UNIT,
      lengths.byteOffset, momentArms.byteOffset, active.byteOffset, passive.byteOffset, L.byteOffset, b.byteOffset);
    lines.lengths.set(lengths);
    lines.momentArms.set(momentArms);
    lines.activeForces.set(active);
    lines.passiveForces.set(passive);
    lines.activeTorques.set(L);
    lines.passiveTorques.set(b);
  }

  /** @returns L a + b, in scratch. */
  torques({ activeTorques, passiveTorques }: Lines, activations: Float64Array): Float64Array {
    const { L, at } = this;
    const a = this.byLine[0];
    const torques = this.byDof[0];
    L.set(activeTorques);
    a.set(activations);
    torques.set(passiveTorques);
    this.heap.kernels.addColumns(a.length, at.firstEntry, at.entryDof, L.byteOffset, a.byteOffset, torques.byteOffset);
    return torques;
  }

  relax(lines: Lines, activations: Float64Array, desiredTorques: Float64Array, how: Relaxation): number {
    const { L, at } = this;
    const a = this.byLine[0];
    const least = this.byLine[1];
    const divisors = this.byLine[2];
    const weights = this.byDof[1];
    const residual = this.torques(lines, activations);
    let missed = 0;
    for (let dof = 0; dof < residual.length; dof++) {
      residual[dof] -= desiredTorques[dof];
      missed += residual[dof] * residual[dof];
    }
    least.set(how.least);
    divisors.set(how.stepDivisors);
    weights.set(how.weights);
    for (let sweep = 0; sweep < how.sweeps; sweep++) {
      // biome-ignore format: the kernel's own order
      this.heap.kernels.relax(a.length, at.firstEntry, at.entryDof, L.byteOffset, a.byteOffset, residual.byteOffset,
        weights.byteOffset, least.byteOffset, divisors.byteOffset, how.effortWeight, how.damping);
    }
    activations.set(a);
    return Math.sqrt(missed);
  }
}
