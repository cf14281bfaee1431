import { InputError } from '../../core/errors.ts';
import { mirrorAxis, mirrorPoint } from '../../simulation/skeleton/mirror.ts';
import type { Anatomy, BoneEntry } from './description.ts';

const SPELLINGS = /\{([^{}|]*)\|([^{}|]*)\}/g;

/** Writes out the second side of each entry that has two spellings. */
export function withBothSides(anatomy: Anatomy): Anatomy {
  const bothSides = <Entry>(entries: readonly Entry[], mirror = (entry: Entry) => entry): Entry[] =>
    entries.flatMap((entry) => {
      const text = JSON.stringify(entry);
      const [first, second] = ['$1', '$2'].map((side) => spell(text, side));
      return first === second ? [JSON.parse(first)] : [JSON.parse(first), mirror(JSON.parse(second))];
    });
  // A bone on the midline may own surfaces of both sides without having a twin.
  const bones = anatomy.bones.flatMap((bone) =>
    spell(bone.name, '$1') === bone.name
      ? [{ ...bone, surfaces: bothSides(bone.surfaces) }]
      : bothSides([bone], mirrorBone),
  );
  const { feet, muscles, tendons, rules } = anatomy;
  return {
    ...anatomy,
    bones,
    feet: bothSides(feet),
    muscles: bothSides(muscles),
    tendons: bothSides(tendons),
    rules: bothSides(rules),
  };
}

const spell = (text: string, side: string): string => text.replace(SPELLINGS, side);

function mirrorBone(bone: BoneEntry): BoneEntry {
  const { centre, tPose } = bone;
  bone.centre = mirrorPoint(centre);
  for (const turn of [bone.hinge, bone.rhythm, tPose]) if (turn && 'axis' in turn) turn.axis = mirrorAxis(turn.axis);
  if (tPose && 'rotation' in tPose) {
    const [x, y, z, w] = tPose.rotation;
    tPose.rotation = [x, -y, -z, w];
  }
  return bone;
}

/** The items that any of the patterns match, in their own order. Each pattern must match one. */
export function selectByName<Item extends { readonly name: string }>(
  items: readonly Item[],
  patterns: readonly string[],
  place: string,
  noun: string,
): Item[] {
  const selected = new Set<Item>();
  for (const pattern of patterns) {
    const matches = items.filter(({ name }) => matchesPattern(name, pattern));
    if (matches.length === 0) throw unknownName(place, noun, pattern, items);
    for (const item of matches) selected.add(item);
  }
  return items.filter((item) => selected.has(item));
}

export function indexByName(
  items: readonly { readonly name: string }[],
  name: string,
  place: string,
  noun: string,
): number {
  const index = items.findIndex((item) => item.name === name);
  if (index < 0) throw unknownName(place, noun, name, items);
  return index;
}

function matchesPattern(name: string, pattern: string): boolean {
  const [head, ...pieces] = pattern.split('*');
  const tail = pieces.pop();
  if (tail === undefined) return name === pattern;
  let from = head.length;
  for (const piece of pieces) {
    const at = name.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return name.startsWith(head) && name.endsWith(tail) && from <= name.length - tail.length;
}

function unknownName(place: string, noun: string, name: string, items: readonly { name: string }[]): InputError {
  const pairs = Array.from(name.slice(1), (_, i) => name.slice(i, i + 2).toLowerCase());
  const likeness = (other: string) => pairs.filter((pair) => other.toLowerCase().includes(pair)).length;
  const closest = items
    .map((item) => item.name)
    .sort((a, b) => likeness(b) - likeness(a) || a.length - b.length)
    .slice(0, 3);
  const remedy = closest.length > 0 ? `The closest are ${closest.join(', ')}.` : 'There is none to choose from.';
  return new InputError(place, `no ${noun} matches "${name}"`, remedy);
}
