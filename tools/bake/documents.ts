import { type Accessor, ColorUtils, Document, type Node, NodeIO, type TypedArray } from '@gltf-transform/core';
import { SKIN_COLOUR, SKIN_ROUGHNESS } from '../../api/palette.ts';
import type { Skin } from '../../api/skin.ts';
import { NodePoser } from '../../engine/simulation/skin/node-poser.ts';
import { decompose } from './joint-tracks.ts';

export function addAccessor(document: Document, type: ReturnType<Accessor['getType']>, values: TypedArray): Accessor {
  const buffer = document.getRoot().listBuffers().at(0) ?? document.createBuffer();
  return document.createAccessor('', buffer).setType(type).setArray(values);
}

/** The built-in skin, standing in its bind pose. */
export function builtInGlb({ model, boundModel }: Skin): Promise<Uint8Array> {
  const {
    name,
    nodes,
    meshes: [mesh],
  } = model;
  const poser = new NodePoser(boundModel);
  const document = new Document();
  const scene = document.createScene(name);
  const joints: Node[] = [];
  for (const [index, node] of nodes.entries()) {
    const { translation, rotation } = decompose(poser.local(index, boundModel.bindMatrices));
    joints.push(document.createNode(node.name).setTranslation(translation).setRotation(rotation));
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
  return new NodeIO().writeBinary(document);
}
