import { vec3n } from 'wgpu-matrix';
import { InputError } from '../../core/errors.ts';
import { attachLooseBranches, findControls, withoutControls } from './deform-hierarchy.ts';
import type { Part } from './joint-names.ts';
import { JointTree, type PlacedJoint } from './joint-tree.ts';
import { leftOfFeet, limbByNames, limbsByShape } from './limbs.ts';
import { ARM, ESSENTIAL_ROLES, type Humanoid, type JointMap, LEG, ROLES, type Role, SIDES } from './roles.ts';
import type { SourceSkeleton } from './source.ts';

export interface MatchOptions {
  readonly map?: JointMap;
  /** The roles without which the rig is refused. By default the hips, the spine and three joints of each limb. */
  readonly needs?: readonly Role[];
  /** Is told if the match is a guess. */
  readonly onWarning?: (message: string) => void;
}

export interface Match {
  readonly humanoid: Humanoid;
  /** For each joint, the one that it goes with in a body, whatever it hangs from in its file; -1 for none. */
  readonly parents: readonly number[];
}

export const MAX_RIG_JOINTS = 2048;
/** No neck has more joints than this, with its head. */
const LONGEST_NECK = 4;

/**
 * Finds a humanoid among the joints that deform a rig. A map outranks the file's own table of bones, that outranks the
 * joints' names, and those outrank its shape. The trunk is what lies between the limbs.
 * @param place Names the rig in messages.
 */
export function matchHumanoid(skeleton: SourceSkeleton, place: string, options: MatchOptions = {}): Match {
  const joints = skeleton.joints.map((joint, index) => ({ ...joint, position: skeleton.rest[index].position }));
  if (joints.length > MAX_RIG_JOINTS) {
    throw new InputError(
      place,
      `it has ${joints.length} joints`,
      `Export the body alone, with at most ${MAX_RIG_JOINTS}.`,
    );
  }
  const declared = joints.flatMap(({ role }, joint) => (ROLES.includes(role as Role) ? [[role, joint]] : []));
  const given: Humanoid = { ...Object.fromEntries(declared), ...lookUp(joints, options.map ?? {}, place) };
  const whole = new JointTree(joints);
  const controls = findControls(whole, Object.values(given));
  const deforming = withoutControls(whole, controls);
  const { limbs, guessed } = findLimbs(deforming, given);
  const tree = attachLooseBranches(deforming, limbs, controls);
  const found = { ...limbs, ...findTrunk(tree, limbs), ...given };
  const missing = (options.needs ?? ESSENTIAL_ROLES).filter((role) => found[role] === undefined);
  if (missing.length > 0) {
    const remedy = `If it is a humanoid, name them in a map, such as ${missing[0]}=NAME.`;
    throw new InputError(place, `it has no joint for ${missing.join(', ')}`, remedy);
  }
  if (guessed.length > 0) {
    const guesses = guessed.map((role) => `${role}=${JSON.stringify(joints[found[role] as number].name)}`).join(', ');
    options.onWarning?.(
      `${place}: its joints' names do not say which limb is which, so ${guesses} is a guess from its shape. If that is wrong, name the joints in a map.`,
    );
  }
  const swaps = skeleton.mirrored && !feetAgree(tree, found);
  const roles = Object.entries(found).filter(([, joint]) => joint !== undefined);
  return {
    humanoid: Object.fromEntries(roles.map(([role, joint]) => [swaps ? otherSide(role) : role, joint])),
    parents: tree.joints.map(({ parent }, joint) => controls.get(joint) ?? parent),
  };
}

const otherSide = (role: string) => role.replace(/^left|^right/, (side) => (side === 'left' ? 'right' : 'left'));

/** Whether the left leg is on the left of where the toes point, as when a negative scale mends a left-handed rig. */
function feetAgree(tree: JointTree, humanoid: Humanoid): boolean {
  const legs = SIDES.map((side) => LEG.map((part) => humanoid[`${side}${part}`] ?? -1));
  const left = !legs.flat().includes(-1) && leftOfFeet(tree, legs);
  return !!left && vec3n.dot(left, tree.span(legs[1][0], legs[0][0])) > 0;
}

function lookUp(joints: readonly PlacedJoint[], map: JointMap, place: string): Humanoid {
  const given: Humanoid = {};
  for (const [key, name] of Object.entries(map)) {
    const role = ROLES.find((known) => known === key);
    if (!role) throw new InputError(place, `the map has no use for "${key}"`, `Use ${ROLES.join(', ')}.`);
    given[role] = joints.findIndex((joint) => joint.name.normalize() === `${name}`.normalize());
    if (given[role] < 0) {
      const some = joints.slice(0, 8).map((joint) => JSON.stringify(joint.name));
      const remedy = `Its joints start with ${some.join(', ')}.`;
      throw new InputError(place, `it has no joint ${JSON.stringify(name)}, which the map gives for ${role}`, remedy);
    }
  }
  return given;
}

/** `guessed` has the first role of each limb that only its shape gave away. */
function findLimbs(tree: JointTree, given: Humanoid): { limbs: Humanoid; guessed: Role[] } {
  const found: Humanoid = {};
  const guessed: Role[] = [];
  const sideOf = (joint: number) =>
    SIDES.find((side) => ROLES.some((role) => role.startsWith(side) && given[role] === joint)) ??
    tree.labels[joint].side;
  const limbs = SIDES.flatMap((side, index) =>
    (['leg', 'arm'] as const).map((kind) => {
      const roles = (kind === 'leg' ? LEG : ARM).map((part) => `${side}${part}` as const);
      return {
        kind,
        index,
        roles,
        named: limbByNames(tree, kind, side).map((joint, step) => given[roles[step]] ?? joint),
      };
    }),
  );
  const taken = limbs.flatMap(({ named }) => named);
  const shapes = taken.includes(undefined) ? limbsByShape(tree, sideOf) : undefined;
  for (const { kind, index, roles, named } of limbs) {
    const shape = shapes?.[kind]?.[index];
    const agrees = shape?.every(
      (joint, step) => named[step] === joint || (named[step] === undefined && !taken.includes(joint)),
    );
    for (const [step, role] of roles.entries()) found[role] = agrees ? shape?.[step] : named[step];
    if (agrees && named.includes(undefined)) guessed.push(roles[named.indexOf(undefined)]);
  }
  return { limbs: { ...found, ...given }, guessed };
}

/** The joints between the limbs, and the head and toes beyond them. */
function findTrunk(tree: JointTree, limbs: Humanoid): Humanoid {
  const { labels, lineages } = tree;
  const forkOf = (a?: number, b?: number) => (a === undefined || b === undefined ? undefined : tree.fork(a, b));
  const is = (part: Part) => (joint: number) => labels[joint].part === part && !labels[joint].side;
  const plainestFirst = (a: number, b: number) =>
    tree.depth(a) - tree.depth(b) || tree.joints[a].name.length - tree.joints[b].name.length;
  const legFork = forkOf(limbs.leftUpperLeg, limbs.rightUpperLeg);
  const armFork = forkOf(limbs.leftUpperArm, limbs.rightUpperArm);
  // 3ds Max hangs the thighs from the spine, and the collar bones from the neck.
  const hips =
    limbs.hips ?? lineages[legFork ?? -1]?.slice(0, 2).find(is('hip')) ?? legFork ?? [...labels.keys()].find(is('hip'));
  const back = (lineages[armFork ?? -1] ?? [])
    .filter((joint) => hips !== undefined && joint !== hips && !tree.isBelow(hips, joint) && !is('neck')(joint))
    .toReversed();
  const found: Humanoid = { hips, spine: back.at(0), ...findHead(tree, limbs, armFork) };
  if (back.length > 1) found.chest = back[back.length >> 1];
  if (back.length > 2) found.upperChest = back.at(-1);
  for (const side of SIDES) {
    const [arm, foot] = [limbs[`${side}UpperArm`], limbs[`${side}Foot`]];
    const isGirdle = (joint: number) => (armFork === undefined ? labels[joint].side : tree.isBelow(joint, armFork));
    if (arm !== undefined) found[`${side}Shoulder`] = lineages[arm].slice(1).findLast(isGirdle);
    if (foot === undefined) continue;
    const below = [...labels.keys()].filter((joint) => tree.isBelow(joint, foot) && !labels[joint].tip);
    found[`${side}Toes`] =
      below
        .filter((joint) => labels[joint].part === 'toes')
        .sort(plainestFirst)
        .at(0) ?? tree.longestChain(foot).find((joint) => below.includes(joint));
  }
  return found;
}

/** Unnamed, the head ends the run of single joints that leaves the chest between the arms. */
function findHead(tree: JointTree, limbs: Humanoid, chest: number | undefined): Humanoid {
  const { labels, children } = tree;
  const isBone = (joint: number) => !labels[joint].tip && !labels[joint].side;
  const named = (part: Part) =>
    [...labels.keys()]
      .filter((joint) => labels[joint].part === part && isBone(joint) && !labels[joint].helper)
      .sort((a, b) => tree.depth(a) - tree.depth(b))
      .at(0);
  const [neck, head] = [named('neck'), named('head')];
  if (head !== undefined || chest === undefined) return { neck, head };
  const arms = [limbs.leftHand ?? chest, limbs.rightHand ?? chest];
  const onwards = (joint: number) =>
    children[joint].filter((child) => isBone(child) && !arms.some((hand) => tree.isBelow(hand, child)));
  const first = neck ?? tree.longestChild(chest, onwards(chest));
  if (first === undefined) return {};
  const run = [first];
  for (let next = onwards(first); next.length === 1 && run.length < LONGEST_NECK; next = onwards(next[0]))
    run.push(next[0]);
  return run.length > 1 ? { neck: first, head: run.at(-1) } : { [neck === undefined ? 'head' : 'neck']: first };
}
