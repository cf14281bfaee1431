import { BONE_REACH, type BoneField } from './bones.ts';
import { boundsOf, cellAt, forEachSample, gridOver, Stencil, sampleCount } from './grid.ts';
import type { Segment, Vector } from './layout.ts';
import { COLUMN_STEP, type Core, ROW_STEP } from './loft.ts';

const SPACING = 2.2;
/** Room for muscles around the bones, mm. */
const MARGIN = 50;
/** Bytes a millimetre in the bones' field, which counts inward from `BONE_REACH` so that empty space is 0. */
const BONE_UNITS = 12;
/** A claim is `CLAIM_AT_SURFACE` on a muscle's own surface and grows by as much again towards its core. */
export const CLAIM_AT_SURFACE = 125;
/** The claim of anything thinner falls off as if it had this radius, which the grid can still resolve. */
const LEAST_RADIUS = 2.5;

export const claimAt = (distance: number, radius: number): number =>
  CLAIM_AT_SURFACE * (1 + (radius - distance) / Math.max(radius, LEAST_RADIUS));

/** The left half of the body as a grid that knows the bones, and which muscles claim each place most strongly. */
export class Space {
  private readonly stencil: Stencil;
  private readonly boneDepth: Uint8Array;
  private readonly boneOwner: Uint8Array;
  private readonly strongest: Uint8Array;
  private readonly second: Uint8Array;
  private readonly claimant: Uint8Array;

  constructor(private readonly bones: readonly BoneField[]) {
    const extents = bones.map(({ grid: { origin, size, spacing } }) => ({
      low: origin,
      high: origin.map((start, axis) => start + (size[axis] - 1) * spacing - 1e-6),
    }));
    const bounds = boundsOf(
      extents.flatMap(({ low, high }) => [low, high]),
      MARGIN,
    );
    bounds.low[0] = Math.max(0, bounds.low[0]);
    const grid = gridOver(bounds, SPACING);
    const bytes = () => new Uint8Array(sampleCount(grid));
    this.stencil = new Stencil(grid);
    this.boneDepth = bytes();
    this.boneOwner = bytes();
    this.strongest = bytes();
    this.second = bytes();
    this.claimant = bytes();
    for (const [index, bone] of bones.entries()) {
      const source = new Stencil(bone.grid);
      forEachSample(grid, extents[index], (i, x, y, z) => {
        if (bone.distances[cellAt(bone.grid, x, y, z)] === BONE_REACH) return;
        const depth = Math.min(255, (BONE_REACH - source.moveTo(x, y, z).read(bone.distances)) * BONE_UNITS + 0.5);
        if (depth <= this.boneDepth[i]) return;
        this.boneDepth[i] = depth;
        this.boneOwner[i] = index;
      });
    }
  }

  /** Chooses the place that the next questions are about: `steps` along `direction` from `from`. */
  visit(from: Vector, direction: Vector = from, steps = 0): this {
    const x = from[0] + steps * direction[0];
    this.stencil.moveTo(Math.abs(x), from[1] + steps * direction[1], from[2] + steps * direction[2]);
    return this;
  }

  /** mm, up to `BONE_REACH`. */
  boneDistance(): number {
    return BONE_REACH - this.stencil.read(this.boneDepth) / BONE_UNITS;
  }

  /** Meaningful within `BONE_REACH` of a bone. */
  nearestSegment(): Segment {
    const { indices } = this.stencil;
    const deepest = indices.reduce((best, i) => (this.boneDepth[i] > this.boneDepth[best] ? i : best));
    return this.bones[this.boneOwner[deepest]].segment;
  }

  /** The strongest claim by any muscle but `self`. */
  rivalClaim(self: number): number {
    const { indices, weights } = this.stencil;
    let sum = 0;
    for (let corner = 0; corner < 8; corner++) {
      const i = indices[corner];
      sum += weights[corner] * (this.claimant[i] === self ? this.second[i] : this.strongest[i]);
    }
    return sum;
  }

  clearClaims(): void {
    this.strongest.fill(0);
    this.second.fill(0);
  }

  /** Adds the claims of muscle number `self`, under 256, from balls close enough together to leave no dimples. */
  claim({ centres, radii, loft: { rows, columns } }: Core, self: number): void {
    const stepFor = (radius: number) => Math.max(1.8, 0.65 * radius);
    for (let row = 0; row < rows - 1; ) {
      const [first, share] = [Math.floor(row) * columns, row % 1];
      const between = (a: number, b: number) => a + share * (b - a);
      let last: Vector | undefined;
      for (let i = first; i < first + columns; i++) {
        const centre = centres[i].map((x, axis) => between(x, centres[i + columns][axis]));
        const radius = between(radii[i], radii[i + columns]);
        const gap = last ? Math.hypot(centre[0] - last[0], centre[1] - last[1], centre[2] - last[2]) : Infinity;
        if (gap < stepFor(radius) - COLUMN_STEP / 2 && i < first + columns - 1) continue;
        this.claimBall(centre, radius, self);
        last = centre;
      }
      row += stepFor(radii[first + (columns >> 1)]) / ROW_STEP;
    }
  }

  private claimBall(centre: Vector, radius: number, self: number): void {
    const { strongest, second, claimant } = this;
    const { origin, size } = this.stencil.grid;
    const [cx, cy, cz] = centre.map((x, axis) => (x - origin[axis]) / SPACING);
    const reach = radius / SPACING + 1.3;
    const peak = claimAt(0, radius);
    const fall = peak - claimAt(SPACING, radius);
    for (let k = Math.max(0, Math.ceil(cz - reach)); k <= cz + reach && k < size[2]; k++) {
      for (let j = Math.max(0, Math.ceil(cy - reach)); j <= cy + reach && j < size[1]; j++) {
        const offAxis = (k - cz) * (k - cz) + (j - cy) * (j - cy);
        if (offAxis >= reach * reach) continue;
        const halfChord = Math.sqrt(reach * reach - offAxis);
        const row = (k * size[1] + j) * size[0];
        for (let i = Math.max(0, Math.ceil(cx - halfChord)); i <= cx + halfChord && i < size[0]; i++) {
          const claim = (peak - fall * Math.sqrt(offAxis + (i - cx) * (i - cx))) | 0;
          const at = row + i;
          if (claim > strongest[at]) {
            if (claimant[at] !== self) second[at] = strongest[at];
            strongest[at] = claim;
            claimant[at] = self;
          } else if (claim > second[at] && claimant[at] !== self) second[at] = claim;
        }
      }
    }
  }
}
