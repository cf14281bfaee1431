import { type EntityId, hasComponent } from 'bitecs';
import type { LearnedModel } from './skin/learned-model.ts';
import { spawnAnatomy } from './spawn-anatomy.ts';
import { type AnatomyModel, attach, type FleshSource, type World } from './world.ts';

export const solverSource = (anatomy: AnatomyModel): FleshSource => ({ key: anatomy.packed, anatomy });
export const learnedSource = (learned: LearnedModel): FleshSource => ({ key: learned, learned });

/**
 * The flesh that a character has. There are two kinds while one fades into the other, and the one that stays comes last.
 * @param known An earlier answer, which is given back if it still holds, so that a frame makes no new list.
 */
export function fleshSourcesOf(
  world: World,
  character: EntityId,
  known: readonly FleshSource[] = [],
): readonly FleshSource[] {
  const { Anatomy, Learned } = world.components;
  const packed = hasComponent(world, character, Anatomy) ? Anatomy.tissue[character].packed : undefined;
  const model = hasComponent(world, character, Learned) ? Learned.model[character] : undefined;
  const isLearned = Learned.chosen[character];
  const first = isLearned ? (packed ?? model) : (model ?? packed);
  const last = isLearned ? (model ?? packed) : (packed ?? model);
  if (known[0]?.key === first && known.at(-1)?.key === last) return known;
  const sources = packed ? [solverSource({ body: Anatomy.body[character], packed })] : [];
  return model ? sources.toSpliced(isLearned ? 1 : 0, 0, learnedSource(model)) : sources;
}

/**
 * Gives a character flesh, in place of any that it has. `fade-tissue` sees the change through.
 * @param presence Where new flesh begins: at 0 it fades in.
 */
export function setFlesh(world: World, character: EntityId, source: FleshSource, presence: number): void {
  const { Anatomy, Learned } = world.components;
  const [hasSolver, hasLearned] = [Anatomy, Learned].map((component) => hasComponent(world, character, component));
  const enabled = hasSolver ? Anatomy.enabled[character] : !hasLearned || Learned.enabled[character];
  if (hasLearned) Learned.chosen[character] = 'learned' in source;
  if ('learned' in source) {
    if (hasSolver) Anatomy.next[character] = undefined;
    if (!hasLearned) attach(world, character, Learned, { model: source.learned, enabled, chosen: true, presence });
  } else if (hasSolver) {
    Anatomy.next[character] = source.anatomy.packed === Anatomy.tissue[character].packed ? undefined : source.anatomy;
  } else {
    spawnAnatomy(world, character, source.anatomy, presence);
    Anatomy.enabled[character] = enabled;
  }
}
