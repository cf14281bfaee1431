import type { Document, Node, Primitive } from '@gltf-transform/core';
import { mat4d } from 'wgpu-matrix';
import { InputError } from '../core/errors.ts';
import { MAX_MODEL_VERTICES } from '../core/limits.ts';
import type { SkinModel, SkinModelMesh } from '../simulation/skin/model.ts';
import { columns, facePrimitives, listTriangles, sceneNodes } from './gltf-surfaces.ts';
import { checkIndices } from './mesh-parts.ts';

/** A model, with the document's node for each of its nodes, and its primitive for each of its meshes. */
export interface GltfCharacter {
  readonly model: SkinModel;
  readonly nodes: readonly Node[];
  readonly parts: readonly { readonly node: Node; readonly primitive: Primitive }[];
}

/** The skinned meshes of a document's scene. Of a vertex's joints, the first four count. */
export function gltfCharacter(document: Document, file: string): GltfCharacter {
  const drawn = sceneNodes(document);
  const ordered = new Set<Node>();
  const include = (node: Node | null) => {
    if (!node || ordered.has(node)) return;
    include(node.getParentNode());
    ordered.add(node);
  };
  for (const node of [...drawn, ...drawn.flatMap((node) => node.getSkin()?.listJoints() ?? [])]) include(node);
  const nodes = [...ordered];
  const indices = new Map<Node | null, number>(nodes.map((node, index) => [node, index]));
  const parts = drawn
    .filter((node) => node.getSkin())
    .flatMap((node) => facePrimitives(node).map((primitive) => ({ node, primitive })));
  const count = parts.reduce((sum, { primitive }) => sum + (primitive.getAttribute('POSITION')?.getCount() ?? 0), 0);
  if (count > MAX_MODEL_VERTICES) {
    throw new InputError(file, `it has ${count} skinned vertices`, `Simplify it to at most ${MAX_MODEL_VERTICES}.`);
  }
  const model = {
    name: file,
    nodes: nodes.map((node) => ({
      name: node.getName(),
      parent: indices.get(node.getParentNode()) ?? -1,
      matrix: node.getWorldMatrix(),
      role: humanBoneOf(node),
    })),
    meshes: parts.map(({ node, primitive }, index) => readMesh(node, primitive, indices, `${file} mesh ${index}`)),
  };
  return { model, nodes, parts };
}

/** The bone that a VRM file's table makes of a node. */
export const humanBoneOf = (node: Node) => node.getExtras().humanBone as string | undefined;

/** The meshes whose joints are all among the nodes that have `indices`. */
export function skinWeights(document: Document, indices: Map<Node | null, number>): SkinModelMesh[] {
  return sceneNodes(document)
    .filter((node) =>
      node
        .getSkin()
        ?.listJoints()
        .every((joint) => indices.has(joint)),
    )
    .flatMap((node) => facePrimitives(node).map((primitive) => readMesh(node, primitive, indices, node.getName())));
}

function readMesh(node: Node, primitive: Primitive, indices: Map<Node | null, number>, place: string): SkinModelMesh {
  const read = (semantic: string, width: number) => {
    const accessor = primitive.getAttribute(semantic);
    return accessor ? columns(accessor, width) : undefined;
  };
  const positions = read('POSITION', 3) ?? new Float32Array();
  const count = positions.length / 3;
  const corners = primitive.getIndices()?.getArray() ?? new Uint32Array(count).map((_, i) => i);
  const joints = node.getSkin()?.listJoints() ?? [];
  const inverseBinds = node.getSkin()?.getInverseBindMatrices();
  return {
    positions,
    normals: read('NORMAL', 3),
    triangles: listTriangles(checkIndices(place, corners, count), primitive.getMode()),
    joints: Uint16Array.from(read('JOINTS_0', 4) ?? []),
    weights: read('WEIGHTS_0', 4) ?? new Float32Array(),
    mask: read('_MUSCLE', 1),
    skeleton: joints.map((joint) => indices.get(joint) ?? -1),
    inverseBinds: joints.map((_, joint) => inverseBinds?.getElement(joint, []) ?? mat4d.identity()),
  };
}
