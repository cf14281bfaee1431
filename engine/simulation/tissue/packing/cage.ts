import * as L from '../../../../shaders/layout.ts';
import type { Lattice } from '../../../core/geometry/lattice.ts';
import { shapeGradients } from '../../../core/geometry/tets.ts';
import type { TissueSettings } from '../settings.ts';
import type { Anchor } from './anchors.ts';
import { banded, bandOf, factorised, inverseOf } from './band.ts';
import { fibreFrame, type MuscleInPacking } from './blocks.ts';
import { along, mobilityAlong, resolved } from './material.ts';
import type { SparseRow } from './words.ts';

// The cage's stiffness K only keeps its step stable: equilibrium is the fine level's alone. So K need not be exact,
// just no softer than the tissue, and we take a bound that treats x, y and z alike. That makes it a scalar matrix,
// the same in any pose. The step is stable while the true stiffness is under 4/3 of the bound.

/** (div u)² is at most 3 |∇u|². */
const BULK_BOUND = 2.5;
const SHEAR_BOUND = 2;
/** The steepest that fL and fP get in use, over the 4/3 to spare. */
const ACTIVE_SLOPE_BOUND = 2.7;
const PASSIVE_SLOPE_BOUND = 1.5;

/** P: for each fine vertex, four cage vertices and its barycentric weights. */
export interface Prolongation {
  readonly corners: Uint16Array;
  readonly weights: Float64Array;
}

/** The coarse level of one muscle. shaders/layout.ts explains its matrices. */
export interface CageOperators extends Prolongation {
  /** The vertex count, rounded up to whole quads. */
  readonly size: number;
  /** PᵀM, with pooled vertices for columns. */
  readonly restriction: readonly SparseRow[];
  readonly band: readonly number[];
  readonly massFactor: Float64Array;
  readonly inverseMass: Float64Array;
  readonly relaxed: Float64Array;
  readonly active: Float64Array;
  readonly contactStiffness: readonly SparseRow[];
  /** What each anchor adds to the matrix while it acts. */
  readonly anchorStiffness: readonly number[];
}

/** `anchors` are the muscle's own, in their packed order, which starts at `firstAnchor`. */
export function cageOperators(
  part: MuscleInPacking,
  anchors: readonly Anchor[],
  firstAnchor: number,
  settings: TissueSettings,
): CageOperators {
  const { lattice, belly } = part.muscle;
  const { masses, inverseMasses, hSquared } = part.material;
  const count = lattice.cage.positions.length / 3;
  const size = 4 * Math.ceil(count / 4);
  if (size > L.MAX_CAGE_SIZE)
    throw new RangeError(`The cage of ${part.muscle.name} has over ${L.MAX_CAGE_SIZE} vertices.`);
  const prolongation = prolongationOf(lattice);
  const restriction = emptyRows(size);
  const mass = new Float64Array(size * size);
  const relaxed = new Float64Array(size * size);
  const active = new Float64Array(size * size);

  for (let vertex = 0; vertex < masses.length; vertex++) {
    const corners = prolongation.corners.subarray(4 * vertex, 4 * vertex + 4);
    const weights = prolongation.weights.subarray(4 * vertex, 4 * vertex + 4);
    const spring = resolved(hSquared * Math.max(belly.across[vertex], belly.along[vertex]), inverseMasses[vertex]);
    addOuterProduct(mass, size, corners, weights, masses[vertex]);
    addOuterProduct(relaxed, size, corners, weights, spring);
    addOuterProduct(active, size, corners, weights, hSquared * (part.shape?.tautness[vertex] ?? 0));
    addColumn(restriction, corners, weights, part.firstVertex + vertex, masses[vertex]);
  }
  for (let spare = count; spare < size; spare++) mass[spare * size + spare] = 1;
  addElasticity(relaxed, active, size, part, settings.fibreCohesion);

  const contactStiffness = emptyRows(size);
  // With a `stepDamping` of b, the step is stable up to 4 / (1 + 2b) of its matrix. More than it needs only adds to its mass.
  const share = (1 + 2 * (settings.stepDamping ?? 1)) / 3;
  const anchorStiffness = anchors.map((anchor, i) => {
    const { corners, weights, stiffness } = anchorOnCage(anchor, part, prolongation);
    if (anchor.kind === L.CONTACT) addColumn(contactStiffness, corners, weights, firstAnchor + i, share * stiffness);
    else addOuterProduct(relaxed, size, corners, weights, stiffness);
    return share * stiffness;
  });
  const band = bandOf(lattice.cage.tets, size);
  const bandedMass = banded(mass, band);
  const massFactor = factorised(bandedMass.slice(), band);
  return {
    ...prolongation,
    size,
    restriction,
    band,
    massFactor,
    inverseMass: inverseOf(massFactor, band),
    relaxed: banded(relaxed, band).map((stiffness, entry) => bandedMass[entry] + share * stiffness),
    active: banded(active, band).map((stiffness) => share * stiffness),
    contactStiffness,
    anchorStiffness,
  };
}

function prolongationOf({ positions, tets, cage }: Lattice): Prolongation {
  const corners = new Uint16Array((4 * positions.length) / 3);
  const weights = new Float64Array(corners.length);
  const gradients = new Float64Array(12);
  for (const [tet, parent] of cage.parents.entries()) {
    shapeGradients(cage.positions, cage.tets, parent, gradients);
    const origin = 3 * cage.tets[4 * parent];
    for (const vertex of tets.subarray(4 * tet, 4 * tet + 4)) {
      const offset = [0, 1, 2].map((axis) => positions[3 * vertex + axis] - cage.positions[origin + axis]);
      for (let corner = 0; corner < 4; corner++) {
        const weight = (corner === 0 ? 1 : 0) + along(gradients, corner, offset);
        corners[4 * vertex + corner] = cage.tets[4 * parent + corner];
        // A vertex on a cage face has a weight of exactly 0, whatever float32 has made of it.
        weights[4 * vertex + corner] = Math.abs(weight) < 1e-3 ? 0 : weight;
      }
    }
  }
  return { corners, weights };
}

function addElasticity(
  relaxed: Float64Array,
  active: Float64Array,
  size: number,
  { muscle, material }: MuscleInPacking,
  cohesion: number,
): void {
  const { tets, cage } = muscle.lattice;
  const gradients = new Float64Array(12);
  const slopes = new Float64Array(4);
  for (const [tet, parent] of cage.parents.entries()) {
    shapeGradients(cage.positions, cage.tets, parent, gradients);
    const corners = cage.tets.subarray(4 * parent, 4 * parent + 4);
    const frame = fibreFrame(muscle.fibres.subarray(3 * tet, 3 * tet + 3));
    const mobilities = frame.map((axis) => mobilityAlong(material, tets, tet, axis));
    const bulk = BULK_BOUND * resolved(material.bulk[tet], mobilities[0] + mobilities[1] + mobilities[2]);
    const contractile = material.contractile[tet] * muscle.restFibreLength ** 2;
    for (const [i, axis] of frame.entries()) {
      for (let corner = 0; corner < 4; corner++) slopes[corner] = along(gradients, corner, axis);
      const fibre = i === 0 ? material.tendon[tet] + PASSIVE_SLOPE_BOUND * contractile : 0;
      addOuterProduct(
        relaxed,
        size,
        corners,
        slopes,
        bulk + resolved(SHEAR_BOUND * material.shear[tet] + fibre, mobilities[i]),
      );
      if (i === 0) addOuterProduct(active, size, corners, slopes, (ACTIVE_SLOPE_BOUND + cohesion) * contractile);
    }
  }
}

function anchorOnCage(anchor: Anchor, { muscle, material }: MuscleInPacking, prolongation: Prolongation) {
  const { tets, cage } = muscle.lattice;
  const corners = cage.tets.subarray(4 * cage.parents[anchor.tet], 4 * cage.parents[anchor.tet] + 4);
  const weights = new Float64Array(4);
  let mobility = 0;
  for (let i = 0; i < 4; i++) {
    const vertex = tets[4 * anchor.tet + i];
    mobility += anchor.weights[i] ** 2 * material.inverseMasses[vertex];
    for (let j = 4 * vertex; j < 4 * vertex + 4; j++) {
      const corner = corners.indexOf(prolongation.corners[j]);
      if (corner >= 0) weights[corner] += anchor.weights[i] * prolongation.weights[j];
    }
  }
  // A link's partner may move the other way, which doubles what it feels.
  const stiffness = material.hSquared * Math.max(...anchor.stiffness) * (anchor.kind === L.LINK ? 2 : 1);
  return { corners, weights, stiffness: resolved(stiffness, mobility) };
}

const emptyRows = (count: number): SparseRow[] => Array.from({ length: count }, () => ({ columns: [], values: [] }));

function addColumn(
  rows: SparseRow[],
  corners: ArrayLike<number>,
  weights: Float64Array,
  column: number,
  scale: number,
): void {
  for (let i = 0; i < 4; i++) {
    if (weights[i] === 0) continue;
    rows[corners[i]].columns.push(column);
    rows[corners[i]].values.push(scale * weights[i]);
  }
}

function addOuterProduct(
  matrix: Float64Array,
  size: number,
  corners: ArrayLike<number>,
  vector: Float64Array,
  scale: number,
): void {
  for (let i = 0; i < 4; i++) {
    for (let j = 0; j < 4; j++) matrix[corners[i] * size + corners[j]] += scale * vector[i] * vector[j];
  }
}
