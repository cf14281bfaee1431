import {
  Bone,
  BufferAttribute,
  BufferGeometry,
  Group,
  type InterleavedBufferAttribute,
  Matrix4,
  MeshStandardMaterial,
  type Object3D,
  Skeleton,
  SkinnedMesh,
  SRGBColorSpace,
} from 'three';
import { humanBonesOf, vrmSchema } from '../../engine/formats/gltf-schema.ts';
import type { SkinModel } from '../../engine/simulation/skin/model.ts';
import { SKIN_COLOUR, SKIN_ROUGHNESS } from '../palette.ts';

/** The three.js objects that a `SkinModel` stands for, in its order. */
export interface Objects {
  readonly roots: readonly Object3D[];
  readonly nodes: readonly Object3D[];
  readonly meshes: readonly SkinnedMesh[];
}

/** As much of what three.js's `GLTFLoader` gives as holds a VRM file's table of bones. */
interface LoadedGltf<Scene extends Object3D> {
  readonly scene: Scene;
  readonly parser: {
    readonly json: { readonly extensions?: unknown };
    readonly associations: { get(object: Object3D): { nodes?: number } | undefined };
  };
}

/**
 * Writes a VRM file's `humanBones` on its bones, as `userData.humanBone`, where `SkinView` and `character.follow` read
 * them. Gives the file's scene, and leaves that of any other glTF file as it is.
 */
export function markHumanBones<Scene extends Object3D>({ scene, parser }: LoadedGltf<Scene>): Scene {
  const bones = humanBonesOf(vrmSchema.safeParse(parser.json.extensions).data);
  scene.traverse((node) => {
    const humanBone = bones.get(parser.associations.get(node)?.nodes ?? Number.NaN);
    if (humanBone) node.userData.humanBone = humanBone;
  });
  return scene;
}

/** All that is in `object`, and the bones of its skinned meshes if those are not. */
export function findObjects(object: Object3D): Objects {
  const nodes: Object3D[] = [];
  const roots: Object3D[] = [];
  const include = (root: Object3D) => {
    const within = new Set<Object3D>();
    root.traverse((node) => within.add(node));
    const keep = (list: Object3D[]) => list.splice(0, list.length, ...list.filter((node) => !within.has(node)));
    keep(roots);
    keep(nodes);
    roots.push(root);
    for (const node of within) nodes.push(node);
  };
  include(object);
  const meshes = nodes.filter((node): node is SkinnedMesh => 'isSkinnedMesh' in node && 'skeleton' in node);
  for (let bone of new Set<Object3D>(meshes.flatMap(({ skeleton }) => skeleton.bones))) {
    if (nodes.includes(bone)) continue;
    while (bone.parent && 'isBone' in bone.parent) bone = bone.parent;
    include(bone);
  }
  return { roots, nodes, meshes };
}

/** Its world is that of the roots' parents. */
export function readModel({ roots, nodes, meshes }: Objects): SkinModel {
  const indices = new Map(nodes.map((node, index) => [node, index]));
  const matrices: Matrix4[] = [];
  return {
    name: roots[0].name || 'the model',
    nodes: nodes.map((node) => {
      const parent = (node.parent && indices.get(node.parent)) ?? -1;
      if (node.matrixAutoUpdate) node.updateMatrix();
      const matrix = new Matrix4().multiplyMatrices(matrices[parent] ?? new Matrix4(), node.matrix);
      matrices.push(matrix);
      return { name: node.name, parent, matrix: matrix.elements, role: node.userData.humanBone };
    }),
    meshes: meshes.map(({ geometry: { attributes, index }, skeleton, bindMatrix }) => ({
      positions: floats(attributes.position, 3),
      normals: attributes.normal && floats(attributes.normal, 3),
      triangles: index
        ? new Uint32Array(index.array)
        : new Uint32Array(attributes.position?.count ?? 0).map((_, i) => i),
      joints: new Uint16Array(floats(attributes.skinIndex, 4)),
      weights: floats(attributes.skinWeight, 4),
      // The glTF attribute `_MUSCLE`, as three.js's loader names it.
      mask: attributes._muscle && floats(attributes._muscle, 1),
      skeleton: skeleton.bones.map((bone) => indices.get(bone) ?? -1),
      inverseBinds: skeleton.boneInverses.map((inverse) => inverse.clone().multiply(bindMatrix).elements),
    })),
  };
}

/** Undoes any interleaving and quantising. Plain floats are not copied. */
function floats(attribute: BufferAttribute | InterleavedBufferAttribute | undefined, width: number): Float32Array {
  if (!attribute) return new Float32Array();
  const { array, count, itemSize } = attribute;
  if (itemSize === width && array.length === width * count && !attribute.normalized) {
    return array instanceof Float32Array ? array : new Float32Array(array);
  }
  const out = new Float32Array(width * count);
  for (let k = 0; k < Math.min(width, itemSize); k++) {
    for (let vertex = 0; vertex < count; vertex++) out[width * vertex + k] = attribute.getComponent(vertex, k);
  }
  return out;
}

/** For the built-in skin. Its meshes have no positions or normals yet, and its bones no place. */
export function createObjects(model: SkinModel): Objects {
  const root = new Group();
  const nodes: Bone[] = [];
  for (const { name, parent } of model.nodes) {
    const bone = Object.assign(new Bone(), { name });
    (nodes[parent] ?? root).add(bone);
    nodes.push(bone);
  }
  const meshes = model.meshes.map(({ triangles, joints, weights, skeleton, inverseBinds }) => {
    const geometry = new BufferGeometry()
      .setIndex(new BufferAttribute(triangles, 1))
      .setAttribute('skinIndex', new BufferAttribute(joints.slice(), 4))
      .setAttribute('skinWeight', new BufferAttribute(weights, 4));
    const material = new MeshStandardMaterial({ roughness: SKIN_ROUGHNESS });
    material.color.setRGB(...SKIN_COLOUR, SRGBColorSpace);
    const mesh = new SkinnedMesh(geometry, material);
    const inverses = inverseBinds.map((matrix) => new Matrix4().fromArray(matrix));
    const bones = skeleton.map((node) => nodes[node]);
    mesh.bind(new Skeleton(bones, inverses), new Matrix4());
    mesh.castShadow = mesh.receiveShadow = true;
    root.add(mesh);
    return mesh;
  });
  return { roots: [root], nodes, meshes };
}
