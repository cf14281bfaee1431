/** A character's line muscles as they act on its joints: τ = L a + b. */
export const createMusculoskeleton = <Lines>() => ({
  /** Moment arms, L and b, as `measure-tendons` found them. */
  lines: [] as Lines[],
  /** a: each `Tendon.activation` as it last pulled on the bones. The next rises or falls from here. */
  activations: [] as Float64Array[],
  /** The activations that its tendons' forces stand for, which lag behind in a posed skeleton. Each update finds them anew. */
  held: [] as Float64Array[],
  /** For each bone, how hard muscles are to pull against each other at its joint in this tick, from 0 to 1. */
  tensions: [] as Float64Array[],
  /** The revision of the physics that it moves under. */
  revision: [] as number[],
  /** τ, one a dof, N m. */
  torques: [] as Float64Array[],
  /** Skeleton steps from one update of its muscles to the next: 1 for a simulated skeleton, and 2 for a posed one. */
  period: [] as number[],
  totals: [] as TorqueTotals[],
});

/** Sums over every update, of ‖τ − τ_desired‖, of ‖τ_desired‖ and of the mean activation. */
export interface TorqueTotals {
  steps: number;
  residual: number;
  desired: number;
  activation: number;
}
