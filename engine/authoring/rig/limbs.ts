import { vec3n } from 'wgpu-matrix';
import type { Part } from './joint-names.ts';
import type { JointTree } from './joint-tree.ts';
import type { Side } from './roles.ts';

/** A limb's three joints from the trunk outwards, as far as they are known. */
export type LimbJoints = readonly (number | undefined)[];

/** What each joint of a limb may be called, the surest first. */
const NAMES: Record<'arm' | 'leg', Part[][]> = {
  arm: [['upperArm', 'arm', 'shoulder'], ['lowerArm'], ['wrist', 'hand']],
  leg: [
    ['upperLeg', 'leg', 'hip'],
    ['lowerLeg', 'leg'],
    ['ankle', 'foot'],
  ],
};
/** A bone this much shorter than the whole skeleton has no length. */
const NO_LENGTH = 1e-3;
/** Twin limbs differ in length by less than this share. */
const TWIN_TOLERANCE = 0.12;
/** Twins shorter than this share of the longest are fingers, ears or plaits. */
const SHORTEST_LIMB = 0.3;

/** Where a rig splits a bone, as `upperarm01` and `upperarm02`, the joint is the one nearer the trunk. */
export function limbByNames(tree: JointTree, kind: 'arm' | 'leg', side: Side): LimbJoints {
  const { labels } = tree;
  const [uppers, lowers, ends] = NAMES[kind].map((parts) => {
    const named = parts.flatMap((part) =>
      [...labels.keys()]
        .filter((joint) => labels[joint].side === side && labels[joint].part === part)
        .sort((a, b) => tree.depth(a) - tree.depth(b)),
    );
    const doubt = (joint: number) => 2 * Number(labels[joint].helper) + Number(isSpacer(tree, joint, named));
    return named.toSorted((a, b) => doubt(a) - doubt(b));
  });
  const upperOf = (lower: number) => uppers.find((upper) => tree.isBelow(lower, upper));
  const endOf = (lower: number) => ends.find((end) => tree.isBelow(end, lower));
  const hung = lowers.filter((lower) => upperOf(lower) !== undefined);
  const lower = hung.find((joint) => endOf(joint) !== undefined) ?? hung.at(0);
  // Some rigs hang a foot from the root, as the target of its leg.
  if (lower !== undefined) return [upperOf(lower), lower, endOf(lower) ?? ends.find((end) => !labels[end].helper)];
  // A flattened hierarchy has only the names to go by.
  const top = uppers.find((joint) => joint !== lowers[0]);
  if (top !== undefined && lowers.length > 0 && !tree.isBelow(top, lowers[0])) return [top, lowers[0], ends.at(0)];
  const sure = (joints: number[], step: number) => joints.find((joint) => labels[joint].part === NAMES[kind][step][0]);
  return [sure(uppers, 0), sure(lowers, 1), ends.at(0)];
}

/** A joint of no length: it sits on the trunk's own joint, or all that it leads to is one of its `namesakes` in its place. */
function isSpacer(tree: JointTree, joint: number, namesakes: readonly number[]): boolean {
  const { labels, children } = tree;
  const isAt = (other: number) => tree.distance(joint, other) <= NO_LENGTH * tree.size;
  const { parent } = tree.joints[joint];
  const next = tree.longestChild(joint) ?? -1;
  const sitsOnTrunk = parent >= 0 && !labels[parent].side && children[parent].length > 1 && isAt(parent);
  return sitsOnTrunk || (namesakes.includes(next) && !labels[next].helper && isAt(next));
}

/**
 * The legs and the arms, each as left then right, from the hierarchy alone: they are the two longest pairs of twin
 * branches, and the legs fork nearer the root. A pair is left out if nothing tells its sides apart.
 * @param sideOf What is already known of a joint's side.
 */
export function limbsByShape(tree: JointTree, sideOf: (joint: number) => Side | undefined) {
  const twins = findTwins(tree);
  const [longest] = twins;
  const apart = (a: number[], b: number[]) => !tree.isBelow(a[2], b[0]) && !tree.isBelow(b[2], a[0]);
  const second = twins.find(
    ({ limbs, length }) =>
      length > SHORTEST_LIMB * longest.length && limbs.every((a) => longest.limbs.every((b) => apart(a, b))),
  );
  const forksFirst = ({ fork, limbs, length }: Twins) =>
    fork >= 0 && tree.depth(fork) < tree.lineages[longest.fork]?.length && tree.distance(fork, limbs[0][0]) < length;
  const [legs, arms] = second && forksFirst(second) ? [second, longest] : [longest, second];

  const named = (pair: Twins | undefined) => {
    const sides = pair?.limbs.map((limb) => limb.map(sideOf).find(Boolean)) ?? [];
    if (sides[0] === sides[1]) return undefined;
    return sides[0] === 'left' || sides[1] === 'right' ? pair?.limbs : pair?.limbs.toReversed();
  };
  const known = named(legs) ?? named(arms);
  const leftwards = known ? tree.span(known[1][0], known[0][0]) : legs && leftOfFeet(tree, legs.limbs);
  const ordered = (pair: Twins | undefined) => {
    if (!pair || !leftwards) return undefined;
    const [a, b] = pair.limbs;
    return named(pair) ?? (vec3n.dot(tree.span(b[0], a[0]), leftwards) > 0 ? [a, b] : [b, a]);
  };
  return { leg: ordered(legs), arm: ordered(arms) };
}

interface Twins {
  /** -1 if both are roots. */
  readonly fork: number;
  readonly limbs: number[][];
  readonly length: number;
}

/** The longest first. */
function findTwins(tree: JointTree): Twins[] {
  const twins: Twins[] = [];
  const segments = ([upper, lower, end]: number[]) => [tree.distance(upper, lower), tree.distance(lower, end)];
  const roots = tree.lineages.filter((lineage) => lineage.length === 1).flat();
  for (const [fork, children] of [...tree.children.entries(), [-1, roots] as const]) {
    if (children.length < 2) continue;
    const limbs = children.map((child) => limbIn(tree, child)).filter((limb) => limb.length > 0);
    const lengths = limbs.map(segments);
    for (const [i, [upper, lower]] of lengths.entries()) {
      const twin = lengths.findIndex(
        (other, j) =>
          j > i &&
          tree.depth(limbs[j][0]) === tree.depth(limbs[i][0]) &&
          Math.abs(other[0] - upper) + Math.abs(other[1] - lower) < TWIN_TOLERANCE * (upper + lower),
      );
      if (twin >= 0) twins.push({ fork, limbs: [limbs[i], limbs[twin]], length: upper + lower });
    }
  }
  return twins.sort((a, b) => b.length - a.length);
}

/** The three joints round the two longest bones in a row. Empty if the branch is too short. */
function limbIn(tree: JointTree, branch: number): number[] {
  const chain = tree
    .longestChain(branch)
    .filter((joint) => !tree.labels[joint].helper)
    .filter((joint, i, all) => i === all.length - 1 || tree.distance(joint, all[i + 1]) > 0);
  const sizes = chain
    .slice(2)
    .map((end, i) => tree.distance(chain[i], chain[i + 1]) * tree.distance(chain[i + 1], end));
  const start = sizes.indexOf(Math.max(...sizes));
  return start < 0 ? [] : chain.slice(start, start + 3);
}

/** Toes point forwards, and shins down. A foot with no joint for its toes shows them by the skin that it carries. */
export function leftOfFeet(tree: JointTree, legs: readonly (readonly number[])[]): number[] | undefined {
  const [a, b] = legs.map(([, knee, ankle]) => {
    const tip = tree.longestChain(ankle).at(-1) ?? ankle;
    const toes = tree.joints[tip].skinCentre ?? tree.at(tip);
    return vec3n.cross(tree.span(ankle, knee), vec3n.subtract(toes, tree.at(ankle)));
  });
  const left = vec3n.add(a, b);
  return vec3n.length(left) > 0.05 * tree.distance(legs[0][1], legs[0][2]) ** 2 ? left : undefined;
}
