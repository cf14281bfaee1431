import { InputError } from '../../core/errors.ts';
import { PointTree } from '../../core/geometry/point-tree.ts';
import type { Surface } from '../../core/geometry/surface.ts';
import { sum } from '../../core/math.ts';
import { type BoneShape, closestApproach, solidBones } from './bones.ts';
import { ENDS, type End } from './description.ts';
import type { LineMatch } from './line-match.ts';
import { selectByName } from './names.ts';
import type { Part } from './parts.ts';
import {
  dotAt,
  gather,
  greatest,
  groupBy,
  indicesOf,
  joinPositions,
  least,
  type PointSet,
  subset,
} from './point-set.ts';
import { TUNING } from './tuning.ts';

/** Where a muscle is fixed to one bone, or welded to one other part. */
export type Attachment = PointSet & {
  /** Undefined where the fibres run past it: a seam, or a bone that is at both ends. */
  readonly end: End | undefined;
} & ({ readonly bone: number; readonly part?: undefined } | { readonly bone?: undefined; readonly part: number });

interface Surroundings {
  readonly bones: readonly BoneShape[];
  readonly parts: readonly Part[];
  readonly warn: (message: string) => void;
}

export function findAttachments(part: Part, match: LineMatch, surroundings: Surroundings): Attachment[] {
  const bonesAt = endBones(part, match, surroundings.bones);
  const endOf = (bone: number) => {
    const ends = ENDS.filter((end) => bonesAt[end].includes(bone));
    return ends.length === 1 ? ends[0] : undefined;
  };
  const { pinMask } = part.surface;
  const onBones = pinMask
    ? paintedPatches(part.surface, pinMask, [...bonesAt.origin, ...bonesAt.insertion], surroundings.bones)
    : new Map(ENDS.flatMap((end) => [...touchBones(part, end, bonesAt[end], surroundings)]));
  const pinned = [...onBones].map(([bone, points]): Attachment => ({ ...points, bone, end: endOf(bone) }));
  const welded = findWelds(part, surroundings);
  if (pinned.length + welded.length === 0) {
    throw new InputError(part.place, 'it is attached to nothing', 'Give it an origin, an insertion or a weld.');
  }
  for (const attachment of pinned) warnIfFar(part, attachment, surroundings);
  return pinMask ? [...pinned, ...welded] : keepFarParts(part, [...pinned, ...welded]);
}

/** The bones that a part is pinned to, and those of any part that carries on from it through a weld. */
export function bonesPulledOn(
  { place }: Part,
  index: number,
  attachments: readonly (readonly Attachment[])[],
): number[] {
  const continues = (from: number, to: number) => attachments[from].some(({ part, end }) => end && part === to);
  const ends = attachments
    .filter((_, other) => other === index || continues(index, other) || continues(other, index))
    .flatMap((own) => own.flatMap(({ bone }) => bone ?? []));
  if (ends.length === 0) throw new InputError(place, 'it is attached to no bone', 'Give it an origin or an insertion.');
  return ends;
}

/** The bones on which each end may attach. */
function endBones(
  part: Part,
  { lines, named }: LineMatch,
  bones: readonly BoneShape[],
): Record<End, readonly number[]> {
  const at = (end: End): readonly number[] => {
    const listed = part.rule[end];
    if (listed) return solidBones(listed, bones, `${part.place} ${end}`);
    if (part.rule.welds.some((weld) => weld.at === end)) return [];
    const ofLines = named ? [...new Set(lines.flatMap((line) => line[end]))].filter((bone) => bones[bone].field) : [];
    return ofLines.length > 0 ? ofLines : [bonesAtTips(part, bones)[ENDS.indexOf(end)]];
  };
  return { origin: at('origin'), insertion: at('insertion') };
}

const TIP_SHARE = 0.03;

/** The bone nearest each tip of the long axis, the one nearer the root first. */
function bonesAtTips({ samples, longAxis }: Part, bones: readonly BoneShape[]): number[] {
  const { positions, areas } = samples;
  const order = indicesOf(areas).sort((a, b) => dotAt(positions, a, longAxis) - dotAt(positions, b, longAxis));
  const count = Math.ceil(TIP_SHARE * order.length);
  const nearest = [order.slice(0, count), order.slice(-count)].map((tip) => {
    const gaps = bones.map((bone) => sum(tip.map((i) => bone.gap(positions, i))));
    return gaps.indexOf(least(gaps));
  });
  return nearest.sort((a, b) => a - b);
}

/** The samples that lie about as near to one of the `candidates` as any do, by bone. */
function touchBones(
  part: Part,
  end: End,
  candidates: readonly number[],
  { bones }: Surroundings,
): Map<number, PointSet> {
  const free = part.rule.inCapsule ? part.samples : outsideCapsules(part.samples, bones);
  if (free.areas.length === 0 && candidates.length > 0) {
    throw new InputError(`${part.place} ${end}`, 'it lies wholly in a joint capsule', 'Set "inCapsule" for it.');
  }
  const closest = candidates.reduce((reach, bone) => closestApproach(bones[bone], free.positions, reach), Infinity);
  return splitByNearestBone(free, candidates, bones, closest + TUNING.attachments.contact);
}

function outsideCapsules(samples: PointSet, bones: readonly BoneShape[]): PointSet {
  const { positions: p, areas } = samples;
  const joints = bones.map(({ entry }) => entry).filter(({ capsule }) => capsule);
  const isOutside = (i: number) =>
    joints.every(
      ({ centre: [x, y, z], capsule = 0 }) =>
        (p[3 * i] - x) ** 2 + (p[3 * i + 1] - y) ** 2 + (p[3 * i + 2] - z) ** 2 > capsule ** 2,
    );
  return subset(samples, indicesOf(areas).filter(isOutside));
}

function splitByNearestBone(
  points: PointSet,
  candidates: readonly number[],
  bones: readonly BoneShape[],
  reach: number,
) {
  const groups = groupBy(indicesOf(points.areas), (i) => {
    const gaps = candidates.map((bone) => bones[bone].gap(points.positions, i, reach));
    return least(gaps) < reach ? candidates[gaps.indexOf(least(gaps))] : -1;
  });
  groups.delete(-1);
  return new Map([...groups].map(([bone, indices]) => [bone, subset(points, indices)]));
}

function paintedPatches(
  surface: Surface,
  mask: Float32Array,
  candidates: readonly number[],
  bones: readonly BoneShape[],
) {
  const painted = indicesOf(mask).filter((vertex) => mask[vertex] >= 0.5);
  const areas = new Float32Array(painted.length).fill(TUNING.sampleSpacing ** 2);
  return splitByNearestBone({ positions: gather(surface.positions, painted, 3), areas }, candidates, bones, Infinity);
}

function findWelds(part: Part, { parts, warn }: Surroundings): Attachment[] {
  const { positions, areas } = part.samples;
  return part.rule.welds.flatMap(({ to, at }) =>
    selectByName(parts, to, `${part.place} weld`, 'muscle or tendon')
      .filter((other) => other !== part)
      .map((other): Attachment => {
        const closest = closestApproach({ gap: other.tree.distance.bind(other.tree) }, positions);
        if (closest > TUNING.attachments.farGap) warn(farMessage(part, other.name, closest));
        const reach = closest + TUNING.attachments.contact;
        const touching = indicesOf(areas).filter((i) => other.tree.nearest(positions, i, reach) >= 0);
        return { ...subset(part.samples, touching), part: parts.indexOf(other), end: at === 'seam' ? undefined : at };
      }),
  );
}

function warnIfFar(part: Part, { bone, positions }: Attachment, { bones, warn }: Surroundings): void {
  if (bone === undefined) return;
  const gap = closestApproach(bones[bone], positions);
  if (gap > TUNING.attachments.farGap) warn(farMessage(part, bones[bone].entry.name, gap));
}

const farMessage = ({ place }: Part, other: string, gap: number): string =>
  `${place}: attached to ${other}, which is ${Math.round(1000 * gap)} mm away. Check its origin, insertion and welds.`;

/** A muscle lies on its bones for much of its length. It attaches only far from its other end, and slides elsewhere. */
function keepFarParts({ rule }: Part, attachments: readonly Attachment[]): Attachment[] {
  const trim = (all: readonly Attachment[], end: End, share: number = TUNING.attachments.share): Attachment[] => {
    const opposite = all.filter((attachment) => attachment.end !== undefined && attachment.end !== end);
    const tree = new PointTree(joinPositions(opposite));
    return all.map((attachment) => {
      if (attachment.end !== end || opposite.length === 0) return attachment;
      const distances = indicesOf(attachment.areas).map((i) => tree.distance(attachment.positions, i));
      const from = (1 - share) * greatest(distances);
      return {
        ...attachment,
        ...subset(
          attachment,
          indicesOf(distances).filter((i) => distances[i] >= from),
        ),
      };
    });
  };
  return trim(trim(attachments, 'insertion', rule.insertionShare), 'origin', rule.originShare);
}
