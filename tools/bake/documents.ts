import { type Accessor, ColorUtils, Document, Logger, type Node, NodeIO, type TypedArray } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { SKIN_COLOUR, SKIN_ROUGHNESS } from '../../api/palette.ts';
import { InputError } from '../../engine/core/errors.ts';
import type { SkinModel } from '../../engine/simulation/skin/model.ts';
import { warn } from '../cli/terminal.ts';

/** It warns of each extension that it does not know, and so leaves out. */
export const gltfIo = (): NodeIO =>
  new NodeIO()
    .registerExtensions(ALL_EXTENSIONS)
    .setLogger(Object.assign(new Logger(Logger.Verbosity.SILENT), { warn }));

/** A character's whole file, but for its animations. Its geometry must have been checked. */
export async function readCharacterDocument(file: string): Promise<Document> {
  const document = await gltfIo()
    .read(file)
    .catch(({ message }: Error) => {
      const problem = `its materials, images or animations cannot be read: ${message.split('\n')[0].replace(/\.$/, '')}`;
      throw new InputError(file, problem, 'Export it again, as one .glb file.');
    });
  const root = document.getRoot();
  for (const animation of root.listAnimations()) {
    for (const part of [...animation.listChannels(), ...animation.listSamplers(), animation]) part.dispose();
  }
  // A .glb file has one buffer.
  const [buffer, ...others] = root.listBuffers();
  for (const accessor of root.listAccessors()) {
    if (accessor.listParents().length === 1) accessor.dispose();
    else accessor.setBuffer(buffer);
  }
  for (const other of others) other.dispose();
  return document;
}

export function addAccessor(document: Document, type: ReturnType<Accessor['getType']>, values: TypedArray): Accessor {
  const buffer = document.getRoot().listBuffers().at(0) ?? document.createBuffer();
  return document.createAccessor('', buffer).setType(type).setArray(values);
}

/** The built-in skin. */
export function ownDocument({ name, nodes, meshes: [mesh] }: SkinModel): Document {
  const document = new Document();
  const scene = document.createScene(name);
  const joints: Node[] = [];
  for (const node of nodes) {
    joints.push(document.createNode(node.name));
    (joints[node.parent] ?? scene).addChild(joints[joints.length - 1]);
  }
  const inverseBinds = Float32Array.from(mesh.inverseBinds.flatMap((matrix) => Array.from(matrix)));
  const skin = document.createSkin(name).setInverseBindMatrices(addAccessor(document, 'MAT4', inverseBinds));
  for (const node of mesh.skeleton) skin.addJoint(joints[node]);
  const [red, green, blue] = ColorUtils.convertSRGBToLinear([...SKIN_COLOUR], [0, 0, 0]);
  const material = document.createMaterial(name).setBaseColorFactor([red, green, blue, 1]);
  const primitive = document
    .createPrimitive()
    .setMaterial(material.setMetallicFactor(0).setRoughnessFactor(SKIN_ROUGHNESS))
    .setIndices(addAccessor(document, 'SCALAR', mesh.triangles.slice()))
    .setAttribute('POSITION', addAccessor(document, 'VEC3', mesh.positions.slice()))
    .setAttribute('NORMAL', mesh.normals ? addAccessor(document, 'VEC3', mesh.normals.slice()) : null)
    .setAttribute('JOINTS_0', addAccessor(document, 'VEC4', mesh.joints.slice()))
    .setAttribute('WEIGHTS_0', addAccessor(document, 'VEC4', mesh.weights.slice()));
  scene.addChild(document.createNode(name).setMesh(document.createMesh(name).addPrimitive(primitive)).setSkin(skin));
  document.getRoot().setDefaultScene(scene);
  return document;
}
