import { vec3n } from 'wgpu-matrix';
import { clamp } from '../../core/math.ts';
import { JointTree } from './joint-tree.ts';
import { ARM, type Humanoid, LEG, SIDES } from './roles.ts';

// An animator's hierarchy need not be a body's. Constraints tie deforming joints to a control skeleton, and an exporter,
// which bakes those constraints into keys, hangs the joints from the controls or from the root.

/** Joints within this share of the skeleton's size of each other are in one place. */
const SAME_PLACE = 0.005;
/** The hips are within this share of the trunk's length from the middle of the hip joints. */
const PELVIS_REACH = 0.4;

/**
 * The joints that are no part of the body: controls, and copies of the armature. Each comes with the joint that it goes
 * with, which is its twin in the body if it has one, and otherwise its parent.
 */
export function findControls(tree: JointTree, kept: readonly number[]): Map<number, number> {
  const { joints, labels, deforms } = tree;
  const controls = new Map<number, number>();
  const deforming = [...joints.keys()].filter((joint) => deforms[joint]);
  const isTwin = (joint: number, other: number) => {
    const [ours, theirs] = [labels[joint], labels[other]];
    if (tree.isBelow(joint, other) || tree.isBelow(other, joint) || theirs.helper) return false;
    if (ours.part) return ours.part === theirs.part && ours.side === theirs.side;
    return (ours.side ?? theirs.side) === theirs.side && tree.distance(joint, other) < SAME_PLACE * tree.size;
  };
  for (const joint of [...joints.keys()].sort((a, b) => tree.depth(a) - tree.depth(b))) {
    if (deforms[joint] || kept.includes(joint)) continue;
    const { parent } = joints[joint];
    const twin = nearest(tree, joint, deforming.filter(isTwin.bind(null, joint)));
    if (twin !== undefined || controls.has(parent)) controls.set(joint, twin ?? parent);
  }
  // Where only the copy carries skin, as under a boot, its twin carries none.
  const body = [...joints.keys()].filter((joint) => !controls.has(joint));
  for (const [joint, leader] of controls) {
    if (controls.has(leader))
      controls.set(joint, nearest(tree, joint, body.filter(isTwin.bind(null, joint))) ?? leader);
  }
  return controls;
}

/** Controls keep their indices, but lose their names, parents and children. */
export function withoutControls(tree: JointTree, controls: ReadonlyMap<number, number>): JointTree {
  return new JointTree(
    tree.joints.map((joint, index) => ({
      ...joint,
      name: controls.has(index) ? '' : joint.name,
      parent: controls.has(index) || controls.has(joint.parent) ? -1 : joint.parent,
    })),
  );
}

/** Hangs each branch that has come loose from the nearest joint that could carry it, working outwards from the hips. */
export function attachLooseBranches(tree: JointTree, limbs: Humanoid, controls: ReadonlyMap<number, number>) {
  const body = outlineOf(tree, limbs, controls);
  if (!body) return tree;
  const { hips, sideOf, heightOf, previous } = body;
  const loose = new Set(body.loose);
  const reach = (branch: number, to: number): number => {
    if (previous.has(branch)) return previous.get(branch) === to ? 0 : Number.POSITIVE_INFINITY;
    const side = body.starts.includes(branch) ? undefined : sideOf(branch);
    const mayCarry = sideOf(to) ? sideOf(to) === side : to === hips || heightOf(to) <= heightOf(branch);
    return mayCarry ? distanceToBone(tree, branch, to, body.next.get(to)) : Number.POSITIVE_INFINITY;
  };
  const offers = new Map<number, { to: number; distance: number }>();
  const offerFrom = (to: number) => {
    for (const branch of loose) {
      const distance = reach(branch, to);
      if (distance <= (offers.get(branch)?.distance ?? Number.MAX_VALUE)) offers.set(branch, { to, distance });
    }
    for (const child of tree.children[to]) if (!body.loose.has(child)) offerFrom(child);
  };
  const joints = [...tree.joints];
  offerFrom(hips);
  while (offers.size > 0) {
    const [branch, { to }] = [...offers].reduce((a, b) => (b[1].distance < a[1].distance ? b : a));
    joints[branch] = { ...joints[branch], parent: to };
    offers.delete(branch);
    loose.delete(branch);
    offerFrom(branch);
  }
  return new JointTree(joints);
}

/** What its four limbs tell of a body. Nothing, if it lacks one. */
function outlineOf(tree: JointTree, limbs: Humanoid, controls: ReadonlyMap<number, number>) {
  const { labels, lineages } = tree;
  const own = [...labels.keys()].filter((joint) => !controls.has(joint));
  const [legs, arms] = [LEG, ARM].map((limb) => SIDES.map((side) => limb.map((part) => limbs[`${side}${part}`] ?? -1)));
  if ([...legs, ...arms].flat().includes(-1)) return undefined;
  const [pelvis, shoulders] = [legs, arms].map(([[left], [right]]) => vec3n.midpoint(tree.at(left), tree.at(right)));
  const trunk = vec3n.subtract(shoulders, pelvis);
  const heightOf = (joint: number) => vec3n.dot(vec3n.subtract(tree.at(joint), pelvis), trunk);
  const sideOf = (joint: number) =>
    SIDES.find((_, i) => [...legs[i], ...arms[i]].some((limb) => limb === joint || tree.isBelow(joint, limb))) ??
    labels[joint].side;
  const isInPelvis = (joint: number) => vec3n.distance(tree.at(joint), pelvis) < PELVIS_REACH * vec3n.length(trunk);
  const rank = (joint: number) => 2 * Number(labels[joint].part === 'hip') + Number(tree.deforms[joint]);
  const [hips = -1] = [
    limbs.hips ?? [],
    own
      .filter((joint) => isInPelvis(joint) && !sideOf(joint))
      .sort((a, b) => rank(b) - rank(a) || tree.depth(a) - tree.depth(b) || heightOf(a) - heightOf(b)),
  ].flat();
  if (hips < 0) return undefined;

  const collars = SIDES.map((side) =>
    own.filter((joint) => labels[joint].side === side && /collar|shoulder/.test(`${labels[joint].part}`)).slice(0, 1),
  );
  const girdled = arms.map((arm, side) => [...new Set([...collars[side], ...arm])]);
  const links = [...legs, ...girdled].flatMap((chain) => chain.slice(1).map((to, i) => [chain[i], to] as const));
  const [legFork, armFork] = [legs, arms].map(([[left], [right]]) => tree.fork(left, right));
  const isWhole =
    legFork !== undefined &&
    armFork !== undefined &&
    isInPelvis(legFork) &&
    !isInPelvis(armFork) &&
    heightOf(armFork) > 0;
  const carriesAll = (joint: number) => [...legs, ...arms].every(([top]) => tree.isBelow(top, joint));
  const roots = new Set([...lineages[hips].slice(1), ...lineages[legs[0][0]].filter(carriesAll)]);
  const isLoose = (joint: number) => tree.depth(joint) === 1 || (!isWhole && roots.has(lineages[joint][1]));
  return {
    hips,
    sideOf,
    heightOf,
    /** The first joint of each arm, which hangs from the trunk. */
    starts: girdled.map(([first]) => first),
    next: new Map(links),
    previous: new Map([
      ...links.map(([from, to]) => [to, from] as const),
      ...legs.map(([top]) => [top, hips] as const),
    ]),
    loose: new Set(own.filter((joint) => joint !== hips && !roots.has(joint) && isLoose(joint))),
  };
}

function nearest(tree: JointTree, joint: number, among: number[]): number | undefined {
  return among.sort((a, b) => tree.distance(joint, a) - tree.distance(joint, b)).at(0);
}

/** Its last tenth is left to the next bone. */
function distanceToBone(tree: JointTree, joint: number, from: number, to = from): number {
  const [offset, bone] = [tree.span(from, joint), tree.span(from, to)];
  const along = clamp(vec3n.dot(offset, bone) / vec3n.lengthSq(bone) || 0, 0, 0.9);
  return vec3n.distance(offset, vec3n.scale(bone, along));
}
