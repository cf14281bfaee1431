import type { Animation, Document, GLTF } from '@gltf-transform/core';
import { MAX_MEGABYTES } from '../../api/limits.ts';
import { nodePlatform, readInput } from '../../api/node/platform.ts';
import { InputError } from '../../engine/core/errors.ts';
import { readAnimationDocument } from '../../engine/formats/gltf-animation.ts';
import { gltfCharacter } from '../../engine/formats/gltf-character.ts';
import { readGltfGeometry } from '../../engine/formats/gltf-document.ts';
import type { ReadSibling } from '../../engine/formats/mesh-parts.ts';
import type { SkinModel } from '../../engine/simulation/skin/model.ts';
import { GltfFile } from './gltf-file.ts';

export const TARGET_NAME = 'muscles_';

/** The file that is baked into, and where a skin's nodes and meshes are in it. */
export interface CharacterFile {
  readonly gltf: GltfFile;
  /** Its size as it came. */
  readonly byteLength: number;
  readonly model: SkinModel;
  /** For each of the model's nodes, its index in the file. */
  readonly nodes: readonly number[];
  /** For each of the model's meshes, its node's index, and its primitive's in that node's mesh. */
  readonly parts: readonly { readonly node: number; readonly primitive: number }[];
  /** The file with just one of its animations, by name or index, decoded. Its nodes are all there, in order. */
  readAnimation(name?: string | number): Promise<{ index: number; document: Document; animation: Animation }>;
}

export async function readCharacterFile(path: string): Promise<CharacterFile> {
  const read = (file: string) => readInput(file, MAX_MEGABYTES.character);
  return openCharacter(await read(path), path, (sibling) => read(nodePlatform.resolve(sibling, path)));
}

export async function openCharacter(
  bytes: Uint8Array,
  name: string,
  readSibling?: ReadSibling,
): Promise<CharacterFile> {
  const document = await readGltfGeometry(bytes, name, readSibling);
  const { model, nodes, parts } = gltfCharacter(document, name);
  const indices = new Map(
    document
      .getRoot()
      .listNodes()
      .map((node, index) => [node, index]),
  );
  const gltf = await GltfFile.open(bytes, name, readSibling);
  if (gltf.json.meshes?.some((mesh) => targetNamesOf(mesh)?.includes(`${TARGET_NAME}1`))) {
    throw new InputError(
      name,
      'it has muscles baked into it already',
      'Bake all its clips at once, from the original.',
    );
  }
  return {
    gltf,
    byteLength: gltf.toGlb().length,
    model,
    nodes: nodes.map((node) => indices.get(node) as number),
    parts: parts.map(({ node, primitive }) => ({
      node: indices.get(node) as number,
      primitive: node.getMesh()?.listPrimitives().indexOf(primitive) as number,
    })),
    async readAnimation(animation) {
      const read = await readAnimationDocument(bytes, name, animation, readSibling);
      return { ...read, animation: read.document.getRoot().listAnimations()[0] };
    },
  };
}

/** glTF has no place for these, and exporters agree on this one. */
export function targetNamesOf({ extras }: GLTF.IMesh | GLTF.IMeshPrimitive): string[] | undefined {
  return Array.isArray(extras?.targetNames) ? extras.targetNames : undefined;
}
