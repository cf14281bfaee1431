import { unwatchFile, watchFile } from 'node:fs';
import { MAX_MEGABYTES } from '../../api/limits.ts';
import { loadEmg } from '../../api/load-emg.ts';
import { learnedFileOf } from '../../api/load-learned.ts';
import { nodePlatform } from '../../api/node/platform.ts';
import type { BodyRecipe, Platform } from '../../api/platform.ts';
import { loadScene, type SceneCharacter } from '../../api/scene.ts';
import type { SceneOptions } from '../cli/scene-options.ts';
import { readCharacterFiles } from './character-files.ts';
import { type Manifest, recipeKey, referenceKey } from './protocol.ts';

/** Polling, unlike a watcher, also follows a file that an editor replaces, or that does not exist yet. */
const POLL_MS = 300;

/** A scene on the viewer's menu. It knows which files the scene named when last loaded, and watches them. */
export class ServedScene {
  recipes: readonly BodyRecipe[] = [];
  /** Each with its size limit, in megabytes. */
  private files = new Map<string, number>();

  constructor(
    private readonly name: string,
    private readonly overrides: SceneOptions,
    private readonly onChange: () => void,
  ) {}

  /** Loads the scene afresh, noting each file that this takes. */
  async load(): Promise<Manifest> {
    const files = new Map<string, number>();
    const paths: Record<string, string> = {};
    const noting: Platform = {
      ...nodePlatform,
      resolve(reference, from) {
        const path = nodePlatform.resolve(reference, from);
        paths[referenceKey(reference, from)] = path;
        return path;
      },
      read(path, maxMegabytes) {
        files.set(path, maxMegabytes);
        return nodePlatform.read(path, maxMegabytes);
      },
    };
    try {
      const { file, characters } = await loadScene(noting, this.name, this.overrides);
      for (const character of characters) {
        if (character.controllerFile) await noting.read(character.controllerFile, MAX_MEGABYTES.controller);
        if (character.anatomyFile) files.set(character.anatomyFile, MAX_MEGABYTES.body);
        files.set(learnedFileOf(noting, character), MAX_MEGABYTES.learned);
        await loadEmg(noting, character, file);
      }
      if (this.overrides.character !== undefined) await readCharacterFiles(noting, this.overrides.character);
      const recipes = new Map(characters.flatMap(recipesOf).map((recipe) => [recipeKey(recipe), recipe]));
      this.recipes = [...recipes.values()];
      return { file, overrides: this.overrides, paths, bodies: [...recipes.keys()] };
    } finally {
      // After a failure too, so that mending the file reloads the page.
      this.watch(files);
    }
  }

  /** Undefined for a file that the scene does not name. */
  read(path: string): Promise<Uint8Array> | undefined {
    const maxMegabytes = this.files.get(path);
    return maxMegabytes === undefined ? undefined : nodePlatform.read(path, maxMegabytes);
  }

  private watch(files: Map<string, number>): void {
    const before = this.files;
    this.files = files;
    for (const path of before.keys()) if (!files.has(path)) unwatchFile(path, this.onChange);
    for (const path of files.keys()) {
      if (!before.has(path)) watchFile(path, { interval: POLL_MS, persistent: false }, this.onChange);
    }
  }
}

function recipesOf({ anatomyFile: file, description, unloaded: figure }: SceneCharacter): BodyRecipe[] {
  if (file !== undefined) return [{ file, figure }];
  if (description.figure.source !== 'human') return [];
  const { source: _, ...human } = description.figure;
  return [{ human }];
}
