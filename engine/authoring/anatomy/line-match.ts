import { quatd, vec3d } from 'wgpu-matrix';
import { InputError } from '../../core/errors.ts';
import { PointTree } from '../../core/geometry/point-tree.ts';
import { type Poses, posePoint, restPoses } from '../../core/geometry/poses.ts';
import { sum } from '../../core/math.ts';
import type { Rig } from '../../simulation/anatomy/body.ts';
import { setPose } from '../../simulation/anatomy/retarget.ts';
import { findBone } from '../../simulation/skeleton/edits.ts';
import type { Figure, LineMuscle } from '../../simulation/skeleton/figure.ts';
import { selectByName } from './names.ts';
import type { Part } from './parts.ts';
import { groupBy, indicesOf } from './point-set.ts';
import { TUNING } from './tuning.ts';

/** A figure's line, laid over the anatomy. */
export interface PlacedLine {
  readonly name: string;
  /** Normalised fibre length when the figure stands as the anatomy does. */
  readonly fibreLength: number;
  /** The rig's bones that stand for the figure bone at each end. */
  readonly origin: readonly number[];
  readonly insertion: readonly number[];
  readonly tree: PointTree;
}

export interface LineMatch {
  readonly lines: readonly PlacedLine[];
  /** Lines found by nearness alone are another muscle's, and say nothing of where this one attaches. */
  readonly named: boolean;
}

export function placeLines(figure: Figure, rig: Rig): PlacedLine[] {
  const { standing, overlaid, rigBones } = poseLikeAnatomy(figure, rig);
  const place = ({ path }: LineMuscle, poses: Poses) =>
    path.map(({ bone, point }) => posePoint(poses, bone, point, vec3d.create()));
  return figure.lines.map((line) => {
    const length = sum(place(line, standing).map((point, i, all) => vec3d.distance(point, all[Math.max(0, i - 1)])));
    const route = place(line, overlaid).flatMap((point, i, all) => (i > 0 ? pointsBetween(all[i - 1], point) : []));
    return {
      name: line.name,
      fibreLength: (length - line.tendonLength) / line.optimalLength,
      origin: rigBones[line.path[0].bone],
      insertion: rigBones[line.path[line.path.length - 1].bone],
      tree: new PointTree(Float32Array.from(route)),
    };
  });
}

function pointsBetween(from: Float64Array, to: Float64Array): number[] {
  const steps = Math.ceil(vec3d.distance(from, to) / (2 * TUNING.sampleSpacing));
  return Array.from({ length: steps + 1 }, (_, i) => [...vec3d.lerp(from, to, i / Math.max(1, steps))]).flat();
}

/** The figure in the anatomy's rest pose: `standing` on its own joints, and `overlaid` bone by bone on the anatomy's. */
function poseLikeAnatomy(figure: Figure, rig: Rig) {
  const sources: number[] = [];
  for (const { follows, parent, name } of rig.bones) {
    sources.push(follows ? findBone(figure, follows, `bone ${name}`) : sources[parent]);
  }
  const [standing, overlaid] = [restPoses(figure.bones.length), restPoses(figure.bones.length)];
  const rigBones: number[][] = [];
  const rotations: Float64Array[] = [];
  figure.bones.forEach(({ parent, joint }, index) => {
    const own = indicesOf(sources).filter((bone) => sources[bone] === index);
    const twin = own.map((bone) => rig.bones[bone]).find(({ hinge }) => (hinge?.share ?? 1) === 1);
    const centre = Float64Array.from(joint.centre);
    const carried = (poses: Poses) => (parent < 0 ? centre : posePoint(poses, parent, centre, vec3d.create()));
    rotations.push(twin ? quatd.conjugate([...twin.tPose]) : (rotations[parent] ?? quatd.identity()));
    rigBones.push(own.length > 0 ? own : (rigBones[parent] ?? []));
    setPose(standing, index, rotations[index], centre, carried(standing));
    setPose(overlaid, index, rotations[index], centre, twin ? Float64Array.from(twin.centre) : carried(overlaid));
  });
  return { standing, overlaid, rigBones };
}

/** Gives each muscle its lines: those its rule lists, else those that share its name, else the nearest. */
export function matchLines(
  parts: readonly Part[],
  lines: readonly PlacedLine[],
  aliases: Record<string, string>,
): LineMatch[] {
  const lineNames = lines.map(({ name }) => parseName(name, aliases));
  const namesakes = parts.map((part) => {
    if (part.isTendon || part.rule.lines) return [];
    const alike = findNamesakes(parseName(part.name, {}), lineNames).map((index) => lines[index]);
    return alike.filter((line) => separation(part, line) < TUNING.lines.reach);
  });
  const signature = (index: number) => namesakes[index].map(({ name }) => name).join('\n');
  const siblings = groupBy(indicesOf(parts), signature);
  return parts.map((part, index) => {
    if (part.isTendon) return { lines: [], named: false };
    if (part.rule.lines) return { lines: selectByName(lines, part.rule.lines, part.place, 'line muscle'), named: true };
    if (lines.length === 0) throw new InputError(part.place, 'the figure has no line muscles', 'Give it some.');
    const named = namesakes[index].length > 0;
    // The parts of one muscle share out its lines.
    const rivals = (siblings.get(signature(index)) ?? []).map((rival) => parts[rival]);
    const won = namesakes[index].filter((line) => nearestBy(rivals, (rival) => separation(rival, line)) === part);
    if (won.length > 0) return { lines: won, named };
    return { lines: [nearestBy(named ? namesakes[index] : lines, (line) => separation(part, line))], named };
  });
}

interface ParsedName {
  readonly side: string | undefined;
  readonly words: readonly string[];
}

const SIDE = /^(l|r|left|right)$/;
const FILLER = /^(|of|head|part|muscle)$/;

const spaced = (name: string): string =>
  ` ${name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/\P{L}+/gu, ' ')
    .trim()} `.toLowerCase();

function parseName(name: string, aliases: Record<string, string>): ParsedName {
  const text = Object.entries(aliases).reduce((t, [from, to]) => t.replaceAll(spaced(from), spaced(to)), spaced(name));
  const words = text.split(' ');
  return {
    side: words.find((word) => SIDE.test(word))?.[0],
    words: words.filter((word) => !SIDE.test(word) && !FILLER.test(word)),
  };
}

/** The lines with the longest name that is part of the muscle's or, failing those, whose names extend it. */
function findNamesakes(muscle: ParsedName, lines: readonly ParsedName[]): number[] {
  const within = (short: ParsedName, long: ParsedName) =>
    short.words.length > 0 && short.words.every((word) => long.words.includes(word));
  const onSide = indicesOf(lines).filter((i) => !muscle.side || !lines[i].side || muscle.side === lines[i].side);
  const general = onSide.filter((i) => within(lines[i], muscle));
  const longest = Math.max(...general.map((i) => lines[i].words.length));
  return general.length > 0
    ? general.filter((i) => lines[i].words.length === longest)
    : onSide.filter((i) => within(muscle, lines[i]));
}

const SEPARATION_POINTS = 48;

/** The mean distance from the muscle's surface to the line. */
function separation({ samples }: Part, { tree }: PlacedLine): number {
  const stride = samples.areas.length / SEPARATION_POINTS;
  const distances = Array.from({ length: SEPARATION_POINTS }, (_, i) =>
    tree.distance(samples.positions, Math.floor(i * stride)),
  );
  return sum(distances) / SEPARATION_POINTS;
}

function nearestBy<Item>(items: readonly Item[], distance: (item: Item) => number): Item {
  const distances = items.map(distance);
  return items[distances.indexOf(Math.min(...distances))];
}
