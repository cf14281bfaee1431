import { vec3n } from 'wgpu-matrix';
import type { MuscleEntry } from '../../../assets/human/tables.ts';
import type { Segment, Site, Vector } from './layout.ts';
import { chordKnots, sampleSpline } from './spline.ts';

// Spindles, fans and sheets are one solid: the union of balls centred on a core sheet that spans the strands.

/** Millimetres between the core's rows, which run across the fibres, and between its columns. */
export const ROW_STEP = 6.5;
export const COLUMN_STEP = 3.2;

const DEFAULT_TENDON = 2.2;
const DEFAULT_FLAT = 1.4;
/** How thick a wide sheet is at its edges, against its middle. */
const EDGE_SHARE = 0.5;
/** Half the width of a tendinous intersection, mm, and the share of the thickness that it pinches away. */
const BAND = { width: 9, pinch: 0.55 };

export interface Loft {
  readonly muscle: MuscleEntry;
  /** The flesh's points, one strand or several. */
  readonly strands: readonly (readonly Site[])[];
  readonly rows: number;
  readonly columns: number;
  /** mm from origin to insertion. */
  readonly length: number;
  /** mm³ that it should hold. */
  readonly volume: number;
  /** Each strand at every row. */
  readonly curves: readonly (readonly Vector[])[];
  /** At every row, away from the middle of the limb or trunk. */
  readonly outwards: readonly Vector[];
}

/** A loft at one thickness. Each array holds rows × columns entries, a row at a time from the origin. */
export interface Core {
  readonly loft: Loft;
  /** The belly's greatest radius, mm. */
  readonly girth: number;
  readonly centres: Vector[];
  readonly radii: number[];
  /** Unit vectors towards the insertion, and out of the body. */
  tangents: Vector[];
  normals: Vector[];
}

export function loftOf(muscle: MuscleEntry, strands: readonly (readonly Site[])[], volume: number): Loft {
  const routes = strands.map((strand) => strand.map(({ position }) => position));
  const knots = routes.map(chordKnots);
  const length = knots.reduce((sum, strand) => sum + strand[strand.length - 1], 0) / knots.length;
  const rows = Math.max(16, Math.round(length / ROW_STEP));
  const curves = routes.map((route, i) => sampleSpline(route, knots[i], rows));
  const middle = curves[curves.length >> 1];
  const home = strands[strands.length >> 1];
  const outwards = middle.map((point) => outwardAt(point, home[(home.length - 1) >> 1].segment));
  const widest = Math.max(...middle.map((_, row) => chordKnots(curves.map((curve) => curve[row]))[curves.length - 1]));
  const span = curves.length > 1 ? widest : 2 * halfWidthOf(muscle, Math.sqrt(volume / length / 2), 0);
  const loft = { muscle, strands, rows, columns: 2 + Math.round(span / COLUMN_STEP), length, volume, curves, outwards };
  if (curves.length === 1) return loft;
  const { normals } = coreOf(loft, 1);
  const facing = normals.reduce((sum, normal, i) => sum + vec3n.dot(normal, outwards[Math.floor(i / loft.columns)]), 0);
  return facing < 0 ? { ...loft, curves: curves.toReversed() } : loft;
}

/** Girdles lie on the chest, and everything else surrounds the upright through its joint. */
function outwardAt(point: Vector, segment: Segment): Vector {
  const { entry, parent, joint } = segment;
  if (parent && entry.proportion === 'shoulderWidth') return outwardAt(point, parent);
  return entry.body?.contact ? [0, 1, 0] : vec3n.normalize([point[0] - joint[0], 0, point[2] - joint[2]]);
}

/** 1 where the belly is thickest and 0 in the tendons; `u` is 0 at the origin and 1 at the insertion. */
export function bellyAt({ belly: [start, thickest, end] }: MuscleEntry, u: number): number {
  const x = (u - thickest) / ((u < thickest ? start : end) - thickest);
  return x < 1 ? (1 - x ** 2.2) ** 1.15 : 0;
}

/** 1 on a tendinous intersection, falling to 0 beside it. */
export const bandAt = ({ muscle, length }: Loft, u: number): number =>
  (muscle.bands ?? []).reduce((sum, band) => sum + Math.exp(-((((u - band) * length) / BAND.width) ** 2)), 0);

/** Of a spindle's core, where it has this radius. */
function halfWidthOf(
  { flat = DEFAULT_FLAT, aponeurosis = 0, belly: [, thickest, end] }: MuscleEntry,
  radius: number,
  u: number,
) {
  const spread = u < end ? Math.max(0, (u - thickest) / (end - thickest)) ** 2 : 1 - (0.75 * (u - end)) / (1 - end);
  return (flat - 0.85) * radius + (aponeurosis && aponeurosis * spread);
}

function radiusAt(loft: Loft, girth: number, u: number): number {
  const { tendon = DEFAULT_TENDON } = loft.muscle;
  const radius = (tendon + (girth - tendon) * bellyAt(loft.muscle, u)) * (1 - BAND.pinch * bandAt(loft, u));
  const toEnd = Math.min(1, (Math.min(u, 1 - u) * loft.length) / (1.5 * radius));
  return Math.max(0.6 * tendon, radius * Math.sqrt(toEnd * (2 - toEnd)));
}

export function coreOf(loft: Loft, girth: number): Core {
  const { rows, columns, curves, muscle } = loft;
  const sideways = curves.length === 1 ? sidewaysOf(loft) : [];
  const core: Core = { loft, girth, centres: [], radii: [], tangents: [], normals: [] };
  for (let row = 0; row < rows; row++) {
    const u = row / (rows - 1);
    const radius = radiusAt(loft, girth, u);
    const across =
      curves.length > 1
        ? curves.map((curve) => curve[row])
        : [-1, 1].map((side) => vec3n.addScaled(curves[0][row], sideways[row], side * halfWidthOf(muscle, radius, u)));
    const width = chordKnots(across)[across.length - 1];
    const edge = Math.max(EDGE_SHARE, 1 - (0.12 * width) / radius);
    core.centres.push(...sampleSpline(across, [...across.keys()], columns));
    for (let column = 0; column < columns; column++) {
      core.radii.push(radius * Math.sqrt(1 - (1 - edge ** 2) * ((2 * column) / (columns - 1) - 1) ** 2));
    }
  }
  orient(core);
  return core;
}

/** Across a spindle at each row. Its flat side faces outward at the belly, and only slowly twists from there. */
function sidewaysOf({ curves: [curve], outwards, rows, muscle }: Loft): Vector[] {
  const sideways: Vector[] = [];
  const belly = Math.round(muscle.belly[1] * (rows - 1));
  for (const step of [-1, 1]) {
    let normal = outwards[belly];
    for (let row = belly; row >= 0 && row < rows; row += step) {
      const tangent = vec3n.sub(curve[Math.min(row + 1, rows - 1)], curve[Math.max(row - 1, 0)]);
      sideways[row] = vec3n.normalize(vec3n.cross(vec3n.addScaled(normal, outwards[row], 0.1), tangent));
      normal = vec3n.normalize(vec3n.cross(tangent, sideways[row]));
    }
  }
  return sideways;
}

/** Sets the tangents and normals from the centres. */
export function orient(core: Core): void {
  const { centres, loft } = core;
  const { rows, columns } = loft;
  const slope = (i: number, at: number, count: number, stride: number) =>
    vec3n.sub(centres[at < count - 1 ? i + stride : i], centres[at > 0 ? i - stride : i]);
  core.tangents = centres.map((_, i) => vec3n.normalize(slope(i, Math.floor(i / columns), rows, columns)));
  core.normals = core.tangents.map((tangent, i) =>
    vec3n.normalize(vec3n.cross(tangent, slope(i, i % columns, columns, 1))),
  );
}

/** The girth at which the loft, pressed by nothing, would hold `volume` mm³. */
export function girthFor(loft: Loft, volume: number): number {
  const { rows, curves, muscle } = loft;
  const widths = curves[0].map((_, row) => chordKnots(curves.map((curve) => curve[row]))[curves.length - 1]);
  const heldAt = (girth: number) =>
    widths.reduce((sum, span, row) => {
      const u = row / (rows - 1);
      const radius = radiusAt(loft, girth, u);
      const width = curves.length > 1 ? span : 2 * halfWidthOf(muscle, radius, u);
      return sum + ((1.7 * width + 2.2 * radius) * radius * loft.length) / rows;
    }, 0);
  let girth = 32;
  for (let step = 16; step > 0.02; step /= 2) girth += heldAt(girth) < volume ? step : -step;
  return girth;
}
