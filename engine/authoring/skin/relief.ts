import { MUSCLE_GROUPS } from '../../../assets/skin/groups.ts';
import { PointTree } from '../../core/geometry/point-tree.ts';
import { smoothstep, sum } from '../../core/math.ts';
import type { Body } from '../../simulation/anatomy/body.ts';
import { type Adjacency, blurred, neighboursOf } from '../../simulation/skin/neighbours.ts';
import type { Envelope } from '../../simulation/skin/shell.ts';
import { boneMeanOf, type Flesh } from './flesh.ts';

/** Skin is tied down along the septa between muscles. There it keeps this share of the rise beside it, and sinks so many metres. */
const [TETHERED_SHARE, FURROW_DEPTH] = [0.15, 0.0062];
/** How sharply the forms show over each bone. Hips and thighs carry the thickest skin and fascia, and on them furrows read as lumps. */
const DEFINITION: readonly (readonly [RegExp, number])[] = [
  [/hips/, 0.35],
  [/UpperLeg/, 0.4],
  [/neck/, 0.8],
  [/UpperArm/, 0.75],
  [/LowerArm|Radius|LowerLeg|chest|Scapula|Shoulder/, 1.15],
];
/** Metres of rise at full effort, between which skin comes to count as lying over muscle. */
const FLESHY = [0.001, 0.004] as const;
/** How much of a furrow runs between two muscles of one group, and between a belly and tendon or bone. */
const [WITHIN_GROUP, BESIDE_TENDON] = [0.25, 0.7];
/** Metres by which tendon or bone is nearer the skin than any belly is, where the belly begins to be hidden and where it is. */
const HIDDEN = [0.002, 0.007] as const;

/** For each belly or muscle near a vertex, by its index, the share of the skin around that lies on it. */
type Cover = Map<number, number>;

/** The form of a fully tensed body, with a value for each vertex. */
export interface Relief {
  readonly covers: readonly Cover[];
  /** Metres. */
  readonly heights: Float32Array;
  /** Each from 0 to 1. */
  readonly furrows: Float32Array;
  readonly bellies: Float32Array;
}

/** @param swell For each vertex that can move, the metres by which the solver raises it at full effort. */
export function findRelief(
  envelope: Envelope,
  neighbours: Adjacency,
  body: Body,
  flesh: Flesh,
  swell: Float32Array,
): Relief {
  const { owners, muscles } = findBellies(body);
  const near = coverOf(envelope, flesh, owners);
  const covers = spreadCover(neighbours, near);
  const groups = muscles.map((muscle, belly) => {
    const { name } = body.muscles[muscle];
    const group = MUSCLE_GROUPS.findIndex((members) => members.test(name));
    return group < 0 ? `${name} ${belly}` : `${group}${name.slice(-2)}`;
  });
  // The chance that a septum runs between two points near a vertex, over its most along one.
  const septaOf = (cover: Cover) => {
    const belly = sum([...cover.values()]);
    let chance = 2 * BESIDE_TENDON * belly * (1 - belly);
    for (const [a, first] of cover) {
      for (const [b, second] of cover)
        chance += first * second * (a === b ? 0 : groups[a] === groups[b] ? WITHIN_GROUP : 1);
    }
    return 2 * chance;
  };
  const septa = Float32Array.from(covers, (cover, vertex) => (septaOf(cover) + septaOf(near[vertex])) / 2);
  const around = blurred(neighbours, septa, 5);
  // Where muscles crowd, as at a wrist, no one furrow stands out.
  const furrows = septa.map((share, vertex) => smoothstep(0.05, 0.6, share - 0.55 * around[vertex]));
  const ties = septa.map((share) => smoothstep(0, 1, share));
  const tethers = blurred(neighbours, ties, 1).map((share, vertex) => 0.55 * share + 0.45 * ties[vertex]);
  const rounded = blurred(
    neighbours,
    septa.map((_, vertex) => Math.max(0, swell[vertex] ?? 0)),
    2,
  );
  const usual = blurred(neighbours, tethers, 14);
  // What the tethers hold down goes into the crests beside them, so that a limb's girth stays the solver's.
  const sharp = rounded.map((rise, vertex) => {
    const held = (share: number) => 1 - (1 - TETHERED_SHARE) * share;
    return (rise * held(tethers[vertex])) / held(usual[vertex]) - FURROW_DEPTH * (tethers[vertex] - usual[vertex]);
  });
  const definition = blurred(
    neighbours,
    boneMeanOf(envelope, (bone) => DEFINITION.find(([name]) => name.test(bone))?.[1] ?? 1),
    3,
  );
  const soft = blurred(neighbours, rounded, 4);
  const heights = sharp.map((height, vertex) => soft[vertex] + definition[vertex] * (height - soft[vertex]));
  // Over tendon and bone nothing tenses, so nothing is shaded.
  const fleshy = soft.map((rise) => smoothstep(FLESHY[0], FLESHY[1], rise));
  const bellies = Float32Array.from(
    covers,
    (cover, vertex) =>
      fleshy[vertex] * sum([...cover.values()]) * (1 - Math.min(1, definition[vertex]) * furrows[vertex]),
  );
  const byMuscle = (cover: Cover): Cover => {
    const shares: Cover = new Map();
    for (const [belly, share] of cover) shares.set(muscles[belly], (shares.get(muscles[belly]) ?? 0) + share);
    return shares;
  };
  const bluntness = definition.map((share) => smoothstep(0.8, 0.5, share));
  const wideFurrows = blurred(neighbours, furrows, 1);
  const shaded = furrows.map(
    (furrow, vertex) =>
      fleshy[vertex] *
      (furrow + bluntness[vertex] * (wideFurrows[vertex] - furrow)) *
      Math.min(1, definition[vertex] + 0.3),
  );
  // Where forms are soft, so is the step from a tense muscle to the relaxed one beside it.
  const wide = [1, 2, 3].reduce((spread) => spreadCover(neighbours, spread), covers.map(byMuscle));
  const blunt = covers.map((cover, vertex) => mixCovers(byMuscle(cover), wide[vertex], bluntness[vertex]));
  return { covers: blunt, heights, furrows: shaded, bellies };
}

/**
 * Bands of tendon part a muscle into several bellies, as they do the rectus abdominis.
 * @returns For each point of the muscles' surfaces its belly, or -1 on tendon; and for each belly its muscle.
 */
function findBellies(body: Body): { owners: number[]; muscles: number[] } {
  const muscles: number[] = [];
  const owners = body.muscles.flatMap(({ surface: { tendon, triangles }, lines }, muscle) => {
    const { starts, list } = neighboursOf(triangles, tendon.length);
    const own = new Array<number>(tendon.length).fill(-1);
    const isFree = (point: number) => own[point] < 0 && tendon[point] < 0.5 && lines.length > 0;
    for (const seed of own.keys()) {
      if (!isFree(seed)) continue;
      own[seed] = muscles.push(muscle) - 1;
      for (const reached = [seed]; reached.length > 0; ) {
        const point = reached.pop() as number;
        for (const next of list.subarray(starts[point], starts[point + 1]).filter(isFree)) {
          own[next] = own[seed];
          reached.push(next);
        }
      }
    }
    return own;
  });
  return { owners, muscles };
}

/** Each triangle looks at the flesh under its middle, and tells its corners. */
function coverOf({ positions, triangles }: Envelope, flesh: Flesh, owners: readonly number[]): Cover[] {
  const onBellies = [...owners.keys()].filter((point) => owners[point] >= 0);
  const bellies = new PointTree(
    Float32Array.from(onBellies.flatMap((point) => [...flesh.positions.subarray(3 * point, 3 * point + 3)])),
  );
  const everything = new PointTree(flesh.positions);
  const covers = Array.from({ length: positions.length / 3 }, (): Cover => new Map());
  const fans = new Float32Array(covers.length);
  for (const vertex of triangles) fans[vertex]++;
  for (let first = 0; first < triangles.length; first += 3) {
    const corners = [...triangles.subarray(first, first + 3)];
    const middle = [0, 1, 2].map((k) => corners.reduce((sum, vertex) => sum + positions[3 * vertex + k] / 3, 0));
    const shown = smoothstep(HIDDEN[1], HIDDEN[0], bellies.distance(middle, 0) - everything.distance(middle, 0));
    const belly = owners[onBellies[bellies.nearest(middle, 0)]];
    for (const vertex of shown > 0 ? corners : [])
      covers[vertex].set(belly, (covers[vertex].get(belly) ?? 0) + shown / fans[vertex]);
  }
  return covers;
}

function spreadCover({ starts, list }: Adjacency, covers: readonly Cover[]): Cover[] {
  return covers.map((_, vertex) => {
    const ring = [vertex, ...list.subarray(starts[vertex], starts[vertex + 1])];
    const spread: Cover = new Map();
    for (const [muscle, share] of ring.flatMap((other) => [...covers[other]])) {
      spread.set(muscle, (spread.get(muscle) ?? 0) + share / ring.length);
    }
    return spread;
  });
}

function mixCovers(from: Cover, to: Cover, share: number): Cover {
  const keys = new Set([...from.keys(), ...to.keys()]);
  return new Map([...keys].map((key) => [key, (1 - share) * (from.get(key) ?? 0) + share * (to.get(key) ?? 0)]));
}
