import type { Soles } from './soles.ts';

// These are empirical, from tuning the built-in human's walk and run with the balance controller's gains.

const FRICTION = 0.7;
/** Points that would have to pull on the floor are let go of, this many times over. */
const PASSES = 4;
/** A force towards the centre of mass runs along the leg and turns its joints little, so it is this much cheaper. */
const AXIAL = 200;
/**
 * How readily each part of the wrench is given up, in the units of the points' bearings (times m² for moments).
 * The level force goes first, since a body that keeps upright can still step to catch itself.
 */
const GIVE = [0.27, 1e-3, 0.27, 1e-4, 1e-2, 1e-4];

/** Shares a wrench between the points of the soles: the least forces, by weighted squares, that come near to it. */
export class FloorForces {
  /** Three a point, newtons. */
  readonly forces: Float64Array;
  private readonly weights: Float64Array;
  /** Six rows of a symmetric matrix, each followed by its right-hand side. */
  private readonly system = new Float64Array(42);

  constructor(private readonly soles: Pick<Soles, 'places' | 'bearings'>) {
    this.forces = new Float64Array(soles.places.length);
    this.weights = new Float64Array(soles.bearings.length);
  }

  /** @param wrench A force, then a moment about `centre`, the centre of mass. */
  share(wrench: Float64Array, centre: Float64Array): void {
    const { weights, forces } = this;
    weights.set(this.soles.bearings);
    for (let pass = 0, settled = false; pass < PASSES && !settled; pass++) {
      this.assemble(wrench, centre);
      solveSix(this.system);
      settled = this.spread(centre);
    }
    for (let o = 0; o < forces.length; o += 3) {
      const slide = Math.sqrt(forces[o] * forces[o] + forces[o + 2] * forces[o + 2]);
      if (slide <= FRICTION * forces[o + 1]) continue;
      const kept = (FRICTION * forces[o + 1]) / slide;
      forces[o] *= kept;
      forces[o + 2] *= kept;
    }
  }

  /** The upper triangle of Σ G W Gᵀ + give, where G takes a point's force to its wrench, and W is its weight. */
  private assemble(wrench: Float64Array, centre: Float64Array): void {
    const { weights } = this;
    const { places } = this.soles;
    const s = this.system.fill(0);
    for (let i = 0; i < weights.length; i++) {
      const w = weights[i];
      if (w === 0) continue;
      const x = places[3 * i] - centre[0];
      const y = places[3 * i + 1] - centre[1];
      const z = places[3 * i + 2] - centre[2];
      const axial = (w * AXIAL) / (x * x + y * y + z * z);
      s[0] += w + axial * x * x;
      s[1] += axial * x * y;
      s[2] += axial * x * z;
      s[8] += w + axial * y * y;
      s[9] += axial * y * z;
      s[16] += w + axial * z * z;
      s[4] += w * z;
      s[5] -= w * y;
      s[12] += w * x;
      s[24] += w * (y * y + z * z);
      s[25] -= w * x * y;
      s[26] -= w * x * z;
      s[32] += w * (x * x + z * z);
      s[33] -= w * y * z;
      s[40] += w * (x * x + y * y);
    }
    s[10] = -s[4];
    s[17] = -s[5];
    s[18] = -s[12];
    for (let row = 0; row < 6; row++) {
      s[8 * row] += GIVE[row];
      s[7 * row + 6] = wrench[row];
    }
  }

  /** Each force is W Gᵀ times the solution. @returns Whether every point pushes. */
  private spread(centre: Float64Array): boolean {
    const { weights, forces, system: s } = this;
    const { places } = this.soles;
    let settled = true;
    for (let i = 0, o = 0; i < weights.length; i++, o += 3) {
      const x = places[o] - centre[0];
      const y = places[o + 1] - centre[1];
      const z = places[o + 2] - centre[2];
      const axial = (AXIAL * (s[6] * x + s[13] * y + s[20] * z)) / (x * x + y * y + z * z);
      const upward = axial * y + s[13] + s[41] * x - s[27] * z;
      if (upward < 0 && weights[i] > 0) {
        weights[i] = 0;
        settled = false;
      }
      forces[o] = weights[i] * (axial * x + s[6] + s[34] * z - s[41] * y);
      forces[o + 1] = weights[i] * upward;
      forces[o + 2] = weights[i] * (axial * z + s[20] + s[27] * y - s[34] * x);
    }
    return settled;
  }
}

/** Gaussian elimination on the upper triangle. The answer takes the place of the right-hand side. */
function solveSix(s: Float64Array): void {
  for (let pivot = 0; pivot < 6; pivot++) {
    for (let row = pivot + 1; row < 6; row++) {
      const ratio = s[7 * pivot + row] / s[8 * pivot];
      for (let column = row; column < 7; column++) s[7 * row + column] -= ratio * s[7 * pivot + column];
    }
  }
  for (let row = 5; row >= 0; row--) {
    for (let column = row + 1; column < 6; column++) s[7 * row + 6] -= s[7 * row + column] * s[7 * column + 6];
    s[7 * row + 6] /= s[8 * row];
  }
}
