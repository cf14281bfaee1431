import type { Side } from './roles.ts';

/** The first that fits counts, so "upleg" is not a "leg". Rigs disagree on what the last five mean. */
const PARTS = {
  upperArm: 'up(per)?arm|armupper|humerus|shldr',
  lowerArm: 'forearm|low(er)?arm|armlower|elbow|radius',
  wrist: 'wrist',
  hand: 'hand',
  upperLeg: 'up(per)?leg|legupper|thigh|femur',
  lowerLeg: 'low(er)?leg|leglower|shin|calf|knee|tibia|shank',
  ankle: 'ankle',
  toes: 'toes?|toebase|ball',
  collar: 'clavicle|collar(bone)?',
  neck: 'neck(lower)?',
  head: 'head',
  foot: 'foot',
  hip: 'hips?|pelvis',
  shoulder: 'shoulder',
  arm: 'arm',
  leg: 'leg',
} as const;
export type Part = keyof typeof PARTS;

const PATTERNS = Object.entries(PARTS).map(
  ([part, words]) => [part as Part, new RegExp(`(${words})(bend|bind|bone|def|jnt|joint)?$`)] as const,
);
const GLUED_SIDE = new RegExp(`^[lr](?=(${Object.values(PARTS).join('|')})$)`);
const HELPER = /^(ik|fk|mch|org|ctrl|pole|target|twist|roll|tweak)$/;
const TIP = /^(end|nub|tip|top|site)$/;

/** What a joint's name says of it. */
export interface JointLabel {
  readonly side: Side | undefined;
  readonly part: Part | undefined;
  /** A control or a twist joint, which the limb does not bend at. */
  readonly helper: boolean;
  /** It is marked as one that deforms the mesh, as Rigify marks them. */
  readonly deform: boolean;
  /** It only marks where its parent ends. */
  readonly tip: boolean;
}

/** Reads `mixamorig:LeftUpLeg`, `Bip01 L Thigh`, `DEF-thigh.L`, `thigh_l`, `lThigh` and `lfemur` alike. */
export function labelJoint(name: string): JointLabel {
  const bare = name.slice(Math.max(name.lastIndexOf(':'), name.lastIndexOf('|')) + 1).slice(-100);
  const words = (bare.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
  const letters = words.filter((word) => !/^(l|r|left|right)$/.test(word)).join('');
  const side = words.findLast((word) => /^(l$|r$|left|right)/.test(word)) ?? words.at(-1)?.match(GLUED_SIDE)?.[0] ?? '';
  return {
    side: side ? (side[0] === 'l' ? 'left' : 'right') : undefined,
    part: PATTERNS.find(([, pattern]) => pattern.test(letters))?.[0],
    helper: words.some((word) => HELPER.test(word)),
    deform: words.some((word) => /^def(orm)?$/.test(word)),
    tip: TIP.test(words.findLast((word) => word.length > 1) ?? ''),
  };
}
