import { shapeGradients } from '../../../core/geometry/tets.ts';
import { sum } from '../../../core/math.ts';
import { PEAK_STRESS } from '../../hill/curves.ts';
import type { VolumeMuscle } from '../model.ts';
import type { TissueSettings } from '../settings.ts';

/** A nearly empty tet still counts as this full, in mass and in stiffness alike, so that it keeps its shape. */
const FILL_FLOOR = 0.15;
/** Tendon's shear modulus over muscle's. */
const TENDON_SHEAR = 20;

/** A muscle's matter at one substep length. Stiffnesses are modulus × volume × h², one a tet. */
export interface Material {
  /** s². */
  readonly hSquared: number;
  /** Shape-function gradients, tetCount × 12. */
  readonly gradients: Float64Array;
  readonly filled: Float64Array;
  readonly shear: Float64Array;
  readonly bulk: Float64Array;
  readonly contractile: Float64Array;
  readonly tendon: Float64Array;
  /** kg a vertex, summing to the muscle's real mass. */
  readonly masses: Float64Array;
  /** The fine level's mass over the real mass. */
  readonly massScale: number;
  /** 1 / (massScale × mass). */
  readonly inverseMasses: Float64Array;
}

export function materialOf(muscle: VolumeMuscle, settings: TissueSettings, h: number): Material {
  const { positions, tets, fill } = muscle.lattice;
  const hSquared = h * h;
  const gradients = new Float64Array(12 * fill.length);
  const volumes = Float64Array.from(fill, (_, tet) =>
    shapeGradients(positions, tets, tet, gradients.subarray(12 * tet)),
  );
  const filled = volumes.map((volume, tet) => volume * fill[tet]);
  const solid = volumes.map((volume, tet) => volume * Math.max(fill[tet], FILL_FLOOR));

  const masses = new Float64Array(positions.length / 3);
  const cornerDensity = (settings.density * sum(filled)) / sum(solid) / 4;
  for (let i = 0; i < tets.length; i++) masses[tets[i]] += cornerDensity * solid[i >> 2];

  // k w for a unit modulus at the real mass, averaged over the muscle. One sweep is accurate up to k w = 1.
  let mobility = 0;
  for (let i = 0; i < tets.length; i++) {
    const gradientSquared = gradients[3 * i] ** 2 + gradients[3 * i + 1] ** 2 + gradients[3 * i + 2] ** 2;
    mobility += (solid[i >> 2] ** 2 * gradientSquared) / masses[tets[i]];
  }
  mobility *= hSquared / sum(solid);
  const massScale = settings.multigrid ? Math.max(1, settings.detailStiffness * mobility) : 1;

  const shearOf = (tet: number): number => settings.shearModulus * (1 + (TENDON_SHEAR - 1) * muscle.tendon[tet]);
  const peakStress = settings.fibres ? PEAK_STRESS : 0;
  return {
    hSquared,
    gradients,
    filled,
    shear: solid.map((volume, tet) => hSquared * volume * shearOf(tet)),
    // The shape terms alone have a bulk modulus of μ / 6.
    bulk: solid.map(
      (volume, tet) => hSquared * volume * Math.max(settings.bulkModulus - shearOf(tet) / 6, shearOf(tet)),
    ),
    contractile: filled.map((volume, tet) => hSquared * volume * peakStress * (1 - muscle.tendon[tet])),
    tendon: solid.map((volume, tet) => hSquared * volume * settings.tendonModulus * muscle.tendon[tet]),
    masses,
    massScale,
    inverseMasses: masses.map((mass) => 1 / (massScale * mass)),
  };
}

/** aᵀ S a for a tet, where S = Σ wᵢ bᵢ bᵢᵀ turns a stress impulse into a change of F. */
export function mobilityAlong(material: Material, tets: Uint32Array, tet: number, a: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 4 * tet; i < 4 * tet + 4; i++)
    sum += material.inverseMasses[tets[i]] * along(material.gradients, i, a) ** 2;
  return sum;
}

/** Vector `index` of a packed array, dotted with `direction`. */
export function along(vectors: ArrayLike<number>, index: number, direction: ArrayLike<number>): number {
  return (
    vectors[3 * index] * direction[0] + vectors[3 * index + 1] * direction[1] + vectors[3 * index + 2] * direction[2]
  );
}

/** The stiffness that a sweep really gives a constraint of mobility w: see `yielding` in the kernels. */
export const resolved = (stiffness: number, mobility: number): number => Math.min(stiffness, 2 / mobility);

/** `yielding` for the shape, whose stiffness is 2μ: by the mean of S, and never overshooting along its largest axis. */
export const sweptShear = (mu: number, trace: number): number => mu / Math.max(1 + (mu * trace) / 3, 2 * mu * trace);
