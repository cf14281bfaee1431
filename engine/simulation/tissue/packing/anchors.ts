import { vec3d } from 'wgpu-matrix';
import * as L from '../../../../shaders/layout.ts';
import type { EmbeddedPoints, Lattice } from '../../../core/geometry/lattice.ts';
import { placePoints } from '../../../core/geometry/tets.ts';
import { sum } from '../../../core/math.ts';
import type { Link } from '../model.ts';
import type { TissueSettings } from '../settings.ts';
import type { MuscleInPacking } from './blocks.ts';
import { type Colouring, colourTets, LANES, PADDING } from './colouring.ts';
import type { WordBuffer } from './words.ts';

type Numbers = ArrayLike<number>;

/** A spring from a point in one of a muscle's tets to a goal. */
export interface Anchor {
  readonly kind: typeof L.PIN | typeof L.LINK | typeof L.CONTACT;
  readonly tet: number;
  readonly weights: Numbers;
  /** N/m: pressed, pulled, sliding. */
  readonly stiffness: readonly number[];
  /** Writes what only this kind has into its record. */
  write(out: WordBuffer, record: number): void;
}

/** Every muscle's anchors in the order in which they are solved: links, contacts, and then pins, as the last one solved is the best kept. */
export function collectAnchors(
  muscles: readonly MuscleInPacking[],
  links: readonly Link[],
  settings: TissueSettings,
): Anchor[][] {
  const anchors = muscles.map((): Anchor[] => []);
  for (const link of links) {
    for (const side of [0, 1] as const) anchors[link.muscles[side]].push(...linkAnchors(link, side, muscles));
  }
  return muscles.map((part, i) => {
    const contacts = settings.collision ? contactAnchors(part, settings.contactStiffness) : [];
    return [anchors[i], contacts, pinAnchors(part)].flatMap((kind) => byColour(kind, part));
  });
}

/** So that those which follow each other share no vertex, and can be solved at once. */
function byColour(anchors: readonly Anchor[], { muscle: { lattice } }: MuscleInPacking): Anchor[] {
  const corners = new Uint32Array(4 * anchors.length).map((_, i) => lattice.tets[4 * anchors[i >> 2].tet + (i & 3)]);
  return [...colourTets(corners, lattice.positions.length / 3).order].flatMap((i) => anchors[i] ?? []);
}

export function writeAnchor(out: WordBuffer, record: number, anchor: Anchor, part: MuscleInPacking): void {
  out.setWord(record + L.ANCHOR_INFO, 0, anchor.kind);
  out.setWords(record + L.ANCHOR_VERTICES, pooledCorners(part, anchor.tet));
  out.setFloats(record + L.ANCHOR_WEIGHTS, anchor.weights);
  out.setFloats(
    record + L.ANCHOR_STIFFNESS,
    anchor.stiffness.map((k) => k * part.material.hSquared),
  );
  anchor.write(out, record);
}

function pinAnchors(part: MuscleInPacking): Anchor[] {
  const { pins } = part.muscle;
  const rests = restPlaces(part, pins);
  return Array.from(pins.tets, (tet, i) => ({
    kind: L.PIN,
    tet,
    weights: weightsOf(pins, i),
    stiffness: new Array<number>(3).fill(pins.stiffness[i]),
    write(out, record) {
      out.setWord(record + L.ANCHOR_INFO, 1, pins.bones[i]);
      out.setFloats(record + L.ANCHOR_REST, triple(rests, i));
    },
  }));
}

function linkAnchors(link: Link, side: 0 | 1, muscles: readonly MuscleInPacking[]): Anchor[] {
  const parts = link.muscles.map((muscle) => muscles[muscle]);
  const rests = link.points.map((points, end) => restPlaces(parts[end], points));
  const other = 1 - side;
  return Array.from(link.points[side].tets, (tet, i) => ({
    kind: L.LINK,
    tet,
    weights: weightsOf(link.points[side], i),
    stiffness: [...triple(link.stiffness, i)],
    write(out, record) {
      // Both sides turn with the same vertex, so their forces are opposite.
      const weights = weightsOf(link.points[0], i);
      const nearest = pooledCorners(parts[0], link.points[0].tets[i])[weights.indexOf(Math.max(...weights))];
      out.setWord(record + L.ANCHOR_INFO, 1, nearest);
      out.setFloats(record + L.ANCHOR_REST, vec3d.sub(triple(rests[side], i), triple(rests[other], i)));
      const extra = out.allocate(L.LINK_QUADS);
      out.setWord(record + L.ANCHOR_INFO, 2, extra);
      out.setFloats(extra + L.LINK_REST_NORMAL, vec3d.scale(triple(link.normals, i), side === 0 ? -1 : 1));
      out.setWords(extra + L.LINK_PARTNER_VERTICES, pooledCorners(parts[other], link.points[other].tets[i]));
      out.setFloats(extra + L.LINK_PARTNER_WEIGHTS, weightsOf(link.points[other], i));
    },
  }));
}

/** One for each tet that has probes. `stiffness` is in Pa/m. */
function contactAnchors(part: MuscleInPacking, stiffness: number): Anchor[] {
  const { probes, obstacles } = part.muscle;
  if (obstacles.length === 0) return [];
  if (obstacles.length > L.MAX_OBSTACLES)
    throw new RangeError(`${part.muscle.name} has over ${L.MAX_OBSTACLES} obstacles.`);
  const rests = restPlaces(part, probes);
  const groups = new Map<number, number[]>();
  for (const [probe, tet] of probes.tets.entries()) groups.get(tet)?.push(probe) ?? groups.set(tet, [probe]);

  return Array.from(groups, ([tet, group]) => {
    const total = (value: (probe: number) => number): number => sum(group.map(value));
    const middle = [0, 1, 2].map((axis) => total((probe) => rests[3 * probe + axis]) / group.length);
    const radius = Math.max(...group.map((probe) => vec3d.distance(triple(rests, probe), middle)));
    return {
      kind: L.CONTACT,
      tet,
      weights: [0, 1, 2, 3].map((corner) => total((probe) => probes.weights[4 * probe + corner]) / group.length),
      stiffness: [stiffness * total((probe) => probes.areas[probe]), 0, 0],
      write(out, record) {
        out.setWord(record + L.ANCHOR_INFO, 2, out.addFloats(group.flatMap((probe) => [...weightsOf(probes, probe)])));
        out.setWord(record + L.ANCHOR_INFO, 1, group.length);
        out.setFloat(record + L.ANCHOR_REST, 3, radius);
      },
    };
  });
}

const weightsOf = (points: EmbeddedPoints, i: number): Float32Array => points.weights.subarray(4 * i, 4 * i + 4);

const triple = (values: Float32Array, i: number): Float32Array => values.subarray(3 * i, 3 * i + 3);

const restPlaces = ({ muscle: { lattice } }: MuscleInPacking, points: EmbeddedPoints): Float32Array =>
  placePoints(points, lattice.tets, lattice.positions);

const pooledCorners = ({ muscle, firstVertex }: MuscleInPacking, tet: number): Uint32Array =>
  muscle.lattice.tets.slice(4 * tet, 4 * tet + 4).map((vertex) => firstVertex + vertex);

/**
 * The colour by whose end the anchors have met half of the tets that they share vertices with. `yielding` in the
 * kernels counts on that: solved last, they would leave the tets about them too soft.
 */
export function middleColour(
  anchors: readonly Anchor[],
  { tets, positions }: Lattice,
  { order, starts }: Colouring,
): number {
  const held = new Float64Array(positions.length / 3);
  for (const { tet, weights } of anchors) for (let i = 0; i < 4; i++) held[tets[4 * tet + i]] += weights[i] ** 2;
  const met = [0];
  for (const tet of order)
    met.push(
      met[met.length - 1] +
        (tet === PADDING ? 0 : sum(Array.from(tets.subarray(4 * tet, 4 * tet + 4), (vertex) => held[vertex]))),
    );
  return starts.slice(1).findIndex((end) => met[LANES * end] >= met[order.length] / 2);
}
