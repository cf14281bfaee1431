import { InputError } from '../engine/core/errors.ts';
import { once } from '../engine/core/once.ts';
import type { FleshModel } from '../engine/simulation/skin/flesh.ts';
import type { TissueBackend } from '../engine/simulation/tissue/backend.ts';
import type { FleshSource } from '../engine/simulation/world.ts';
import type { CharacterContext } from './character-context.ts';
import type { SceneCharacter } from './scene.ts';

const fleshModels = new WeakMap<FleshSource['key'], Promise<FleshModel>>();

/** What a skin needs of a character's flesh. It is made once for each body, and goes when that does. */
export function loadFleshModel(context: CharacterContext, source: FleshSource): Promise<FleshModel> {
  const { world, source: character, workers } = context;
  return once(fleshModels, source.key, async () => {
    if ('learned' in source)
      return (await import('./load-learned.ts')).fleshModelOf(source.learned, character.unloaded);
    const { tissueFleshModel } = await import('../engine/authoring/skin/tissue-model.ts');
    return tissueFleshModel(
      source.anatomy,
      character.unloaded,
      humanOf(character),
      () => world.backend as TissueBackend,
      workers?.runShellJob,
    );
  });
}

export function humanOf({ description: { name, figure }, anatomyFile }: SceneCharacter) {
  if (figure.source !== 'human' || anatomyFile !== undefined) {
    const remedy = 'Give a scene whose figure is "human" and that names no anatomy, such as walk or follow.';
    throw new InputError(name, 'skins and characters fit the built-in human only', remedy);
  }
  const { source: _, ...options } = figure;
  return options;
}
