import { mean } from '../../core/math.ts';
import { dofGains } from '../control/gains.ts';
import { type Figure, perFigure } from '../skeleton/figure.ts';
import type { Lines } from './lines.ts';

const MOST_NEWTON_STEPS = 12;
/** A line whose activation is nearer to 0 than this may be taken as pulling or as slack. */
const TOLERANCE = 0.002;

/**
 * Static optimisation, solved exactly: the a ≥ 0 that minimises Σ (L a − τ)² / torqueScale + Σ c (a − t)². The cost
 * c goes with a line's peak force, so that it is no matter into how many lines a muscle is split. There is no upper
 * bound, so a says how much is asked of each line, which may be more than it has. The multipliers
 * λ = (τ − L a) / torqueScale give a = max(t + Lᵀλ / c, 0), so Newton's method runs on λ, one a dof.
 */
export class LeastActivation {
  /** It keeps nothing between calls, so the characters of one figure share one. */
  static readonly of = perFigure((figure) => new LeastActivation(figure));
  private readonly torqueScales: Float64Array;
  /** 1 / c, which is 2 for a line of the figure's mean force. */
  private readonly eases: Float64Array;
  private readonly hessian: Float64Array;
  private readonly rightSide: Float64Array;
  /** 1 for each line that those two hold. */
  private readonly assembled: Int8Array;
  private readonly multipliers: Float64Array;
  private readonly next: Float64Array;
  /** t + Lᵀλ / c, at `multipliers` and at `next`. */
  private readonly demands: Float64Array;
  private readonly nextDemands: Float64Array;

  /** @param costs What each line's c is multiplied by. */
  constructor(figure: Figure, costs: readonly number[] = []) {
    this.torqueScales = Float64Array.from(dofGains(figure), ({ torqueScale }) => torqueScale);
    const { length } = this.torqueScales;
    const forces = Float64Array.from(figure.lines, ({ peakForce }) => Math.max(peakForce, 1));
    const unit = 2 * mean(forces);
    this.eases = forces.map((force, line) => unit / force / (costs[line] ?? 1));
    this.hessian = new Float64Array(length ** 2);
    this.assembled = new Int8Array(figure.lines.length);
    [this.multipliers, this.next, this.rightSide] = [0, 1, 2].map(() => new Float64Array(length));
    [this.demands, this.nextDemands] = [0, 1].map(() => new Float64Array(figure.lines.length));
  }

  /**
   * @param torques τ, wanted of the active forces. @param tones t, the activations that cost nothing.
   * @param guess Activations like the answer, which only make it come sooner.
   */
  solve(lines: Lines, torques: Float64Array, tones: Float64Array, guess: Float64Array, out: Float64Array): void {
    const { multipliers, next, demands, nextDemands } = this;
    for (let line = 0; line < guess.length; line++) demands[line] = guess[line] - TOLERANCE;
    this.clear(torques);
    for (let step = 0, settled = false; step < MOST_NEWTON_STEPS && !settled; step++) {
      this.assemble(lines, tones);
      next.set(this.rightSide);
      solveSymmetric(lines, this.hessian, next);
      settled = this.findDemands(lines, tones);
      const share = settled || step === 0 ? 1 : this.searchLine(torques);
      for (let dof = 0; dof < next.length; dof++) {
        multipliers[dof] = share === 1 ? next[dof] : multipliers[dof] + share * (next[dof] - multipliers[dof]);
      }
      for (let line = 0; line < out.length; line++) demands[line] += share * (nextDemands[line] - demands[line]);
    }
    for (let line = 0; line < out.length; line++) out[line] = Math.max(demands[line], 0);
  }

  private clear(torques: Float64Array): void {
    this.hessian.fill(0);
    this.assembled.fill(0);
    this.rightSide.set(torques);
    for (let dof = 0; dof < torques.length; dof++) this.hessian[dof * torques.length + dof] = this.torqueScales[dof];
  }

  /** (torqueScale + L Lᵀ / c) λ = τ − L t, over the lines that pull: the matrix's lower triangle, and its right side. */
  private assemble({ routes, activeTorques: L }: Lines, tones: Float64Array): void {
    const { firstEntry, entryDof } = routes;
    const { hessian, rightSide, demands, assembled } = this;
    const n = rightSide.length;
    for (let line = 0; line < demands.length; line++) {
      // From one Newton step to the next, few lines join or leave.
      const sign = (demands[line] > 0 ? 1 : 0) - assembled[line];
      if (sign === 0) continue;
      assembled[line] += sign;
      for (let first = firstEntry[line], e = first; e < firstEntry[line + 1]; e++) {
        const i = entryDof[e];
        const eased = sign * this.eases[line] * L[e];
        rightSide[i] -= sign * L[e] * tones[line];
        for (let f = first; f <= e; f++) {
          const j = entryDof[f];
          hessian[i > j ? i * n + j : j * n + i] += eased * L[f];
        }
      }
    }
  }

  /** @returns Whether the same lines pull as before, so that `next` is the answer. */
  private findDemands({ routes: { firstEntry, entryDof }, activeTorques: L }: Lines, tones: Float64Array): boolean {
    const { next, demands, nextDemands } = this;
    let settled = true;
    for (let line = 0, e = 0; line < demands.length; line++) {
      let pull = 0;
      for (const end = firstEntry[line + 1]; e < end; e++) pull += L[e] * next[entryDof[e]];
      const demand = tones[line] + this.eases[line] * pull;
      nextDemands[line] = demand;
      if (demands[line] > 0 ? demand < -TOLERANCE : demand > TOLERANCE) settled = false;
    }
    return settled;
  }

  /** The share of the way to `next` at which ½ Σ torqueScale λ² − τ · λ + ½ Σ c a² stops falling, by Newton's method. */
  private searchLine(torques: Float64Array): number {
    const { multipliers, next, demands, nextDemands, torqueScales } = this;
    let share = 1;
    for (let pass = 0; pass < 3; pass++) {
      let [slope, curvature] = [0, 0];
      for (let dof = 0; dof < next.length; dof++) {
        const change = next[dof] - multipliers[dof];
        slope += (torqueScales[dof] * (multipliers[dof] + share * change) - torques[dof]) * change;
        curvature += torqueScales[dof] * change * change;
      }
      for (let line = 0; line < demands.length; line++) {
        const change = nextDemands[line] - demands[line];
        const demand = demands[line] + share * change;
        if (demand <= 0) continue;
        slope += (demand * change) / this.eases[line];
        curvature += (change * change) / this.eases[line];
      }
      share = Math.min(Math.max(share - slope / curvature, 0), 1);
    }
    return share;
  }
}

/** Solves h x = b, given h's lower triangle. `x` holds b on entry. */
function solveSymmetric({ workspace: { kernels, scratch, at } }: Lines, h: Float64Array, x: Float64Array): void {
  scratch.factors.set(h);
  scratch.solution.set(x);
  kernels.solveSymmetric(x.length, at.factors, at.solution);
  x.set(scratch.solution);
}
