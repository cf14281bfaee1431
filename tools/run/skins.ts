import type { Character } from '../../api/character.ts';
import { MAX_MEGABYTES } from '../../api/limits.ts';
import { nodePlatform, readInput } from '../../api/node/platform.ts';
import type { Skin } from '../../api/skin.ts';
import { InputError } from '../../engine/core/errors.ts';
import type { GltfCharacter } from '../../engine/formats/gltf-character.ts';
import type { SceneOptions } from '../cli/scene-options.ts';

export function checkCharacterKind(file: string): void {
  if (!/\.(glb|gltf|vrm)$/i.test(file)) {
    throw new InputError(file, 'characters of this kind are not read', 'Export it as .glb or .gltf.');
  }
}

export async function readCharacter(file: string): Promise<GltfCharacter> {
  checkCharacterKind(file);
  const { readGltfGeometry } = await import('../../engine/formats/gltf-document.ts');
  const { gltfCharacter } = await import('../../engine/formats/gltf-character.ts');
  const read = (path: string) => readInput(path, MAX_MEGABYTES.character);
  const document = await readGltfGeometry(await read(file), file, (sibling) =>
    read(nodePlatform.resolve(sibling, file)),
  );
  return gltfCharacter(document, file);
}

/** Reads what the options name, so that a bad file is refused early, and returns a function that puts it on. */
export async function prepareSkins(options: SceneOptions): Promise<(cast: readonly Character[]) => Promise<Skin[]>> {
  const { character: file, characterMap: map, fat, gain, jiggle } = options;
  if (map && file === undefined)
    throw new InputError('--character-map', 'there is no character', 'Add --character FILE.');
  const isAsked = [options.skin, file, fat, gain, jiggle].some((option) => option !== undefined);
  const model = file === undefined ? undefined : (await readCharacter(file)).model;
  return async (cast) => {
    const skins: Skin[] = [];
    // Learned muscles move nothing but a skin.
    if (!isAsked && cast[0].quality !== 'learned') return skins;
    for (const character of cast) skins.push(await character.addSkin({ model, map, fat, gain, jiggle }));
    return skins;
  };
}
