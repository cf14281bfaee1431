import { type EntityId, hasComponent } from 'bitecs';
import type { LearnedModel } from './skin/learned-model.ts';
import { spawnAnatomy } from './spawn-anatomy.ts';
import { type AnatomyModel, attach, type FleshSource, type World } from './world.ts';

export const solverSource = (anatomy: AnatomyModel): FleshSource => ({ key: anatomy.packed, anatomy });
export const learnedSource = (learned: LearnedModel): FleshSource => ({ key: learned, learned });

/** The flesh that a character has. There are two kinds while one fades into the other, and the one that stays comes last. */
export function fleshSourcesOf(world: World, character: EntityId): FleshSource[] {
  const { Anatomy, Learned } = world.components;
  const sources: FleshSource[] = [];
  if (hasComponent(world, character, Anatomy)) {
    sources.push(solverSource({ body: Anatomy.body[character], packed: Anatomy.tissue[character].packed }));
  }
  if (!hasComponent(world, character, Learned)) return sources;
  sources.splice(Learned.chosen[character] ? 1 : 0, 0, learnedSource(Learned.model[character]));
  return sources;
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
