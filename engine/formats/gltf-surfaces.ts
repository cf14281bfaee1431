import type { Accessor, Document, Node, Primitive } from '@gltf-transform/core';
import { mat4d } from 'wgpu-matrix';
import { InputError } from '../core/errors.ts';
import type { Surface } from '../core/geometry/surface.ts';
import { dropUnusedVertices, joinSurfaces } from '../core/geometry/surface-edits.ts';
import { MOST_GLTF_NUMBERS, readGltfGeometry } from './gltf-document.ts';
import { checkIndices, checkPositions, type ReadSibling, readPaint, stemOf } from './mesh-parts.ts';
import { EXPORT_AGAIN } from './scanner.ts';

const [TRIANGLES, STRIP] = [4, 5];

/** A surface for each node of the scene that has triangles, in world space. */
export async function readGltfSurfaces(bytes: Uint8Array, file: string, readSibling?: ReadSibling): Promise<Surface[]> {
  const nodes = sceneNodes(await readGltfGeometry(bytes, file, readSibling));
  const drawn = nodes
    .flatMap(facePrimitives)
    .flatMap((primitive) => [primitive.getIndices(), primitive.getAttribute('POSITION')]);
  if (drawn.reduce((sum, accessor) => sum + (accessor?.getArray()?.length ?? 0), 0) > MOST_GLTF_NUMBERS) {
    throw new InputError(
      file,
      `its nodes come to over ${MOST_GLTF_NUMBERS / 1e6} million numbers`,
      'Simplify the scene.',
    );
  }
  return nodes
    .filter((node) => facePrimitives(node).length > 0)
    .map((node) => {
      const name = node.getName() || node.getMesh()?.getName() || stemOf(file);
      const place = `${file} node ${JSON.stringify(name)}`;
      const matrix = worldMatrix(node);
      return joinSurfaces(
        name,
        facePrimitives(node).map((primitive) => readPrimitive(primitive, matrix, place)),
      );
    });
}

export function sceneNodes(document: Document): Node[] {
  const root = document.getRoot();
  const scene = root.getDefaultScene() ?? root.listScenes().at(0);
  if (!scene) return root.listNodes();
  const nodes = new Set(scene.listChildren());
  for (const node of nodes) for (const child of node.listChildren()) nodes.add(child);
  return [...nodes];
}

export const facePrimitives = (node: Node): Primitive[] =>
  node
    .getMesh()
    ?.listPrimitives()
    .filter((primitive) => primitive.getMode() >= TRIANGLES) ?? [];

/** A skinned mesh ignores its own node. It is read in its bind pose, placed as its first joint places it. */
function worldMatrix(node: Node): Float64Array {
  const joint = node.getSkin()?.listJoints().at(0);
  const inverseBind = node.getSkin()?.getInverseBindMatrices()?.getElement(0, []) ?? mat4d.identity();
  return mat4d.multiply((joint ?? node).getWorldMatrix(), inverseBind);
}

export function readPrimitive(primitive: Primitive, matrix: Float64Array, place: string): Surface {
  const attribute = (semantic: string) =>
    primitive.listAttributes()[primitive.listSemantics().findIndex((name) => name.toUpperCase() === semantic)];
  const vectors = (semantic: string, w: 0 | 1) => {
    const accessor: Accessor | undefined = attribute(semantic);
    if (accessor && accessor.getElementSize() < 3)
      throw new InputError(place, `${semantic} is not a vector`, EXPORT_AGAIN);
    return accessor && transform(matrix, columns(accessor, 3), w);
  };
  const positions = checkPositions(place, vectors('POSITION', 1) ?? []);
  const vertexCount = positions.length / 3;
  const indices = primitive.getIndices()?.getArray() ?? new Uint32Array(vertexCount).map((_, i) => i);
  const triangles = listTriangles(checkIndices(place, indices, vertexCount), primitive.getMode());
  if (triangles.length % 3 !== 0)
    throw new InputError(place, `${indices.length} corners do not make triangles`, EXPORT_AGAIN);
  if (mat4d.determinant(matrix) < 0) triangles.reverse();
  const paint = readPaint(place, vertexCount, (name, width) => {
    const semantic = `_${name.toUpperCase()}`;
    return width === 3 ? vectors(semantic, 0) : attribute(semantic) && columns(attribute(semantic), 1);
  });
  return dropUnusedVertices({ name: '', positions, triangles, ...paint });
}

/** The first `width` numbers of each element, so that a mask painted as a colour gives its red. */
export function columns(accessor: Accessor, width: number): Float32Array {
  if (accessor.getElementSize() === width && !accessor.getNormalized())
    return new Float32Array(accessor.getArray() ?? []);
  const values = new Float32Array(width * accessor.getCount());
  const element: number[] = [];
  for (let i = 0; i < accessor.getCount(); i++) {
    accessor.getElement(i, element);
    for (let column = 0; column < width; column++) values[width * i + column] = element[column];
  }
  return values;
}

const transform = (m: Float64Array, v: Float32Array, w: 0 | 1): Float32Array =>
  v.map((_, i) => {
    const row = i % 3;
    return m[row] * v[i - row] + m[4 + row] * v[i - row + 1] + m[8 + row] * v[i - row + 2] + m[12 + row] * w;
  });

/** From a list, a strip or a fan. */
export function listTriangles(indices: Uint32Array, mode: number): Uint32Array {
  if (mode === TRIANGLES) return indices;
  const triangles = new Uint32Array(3 * Math.max(0, indices.length - 2));
  for (let i = 0; 3 * i < triangles.length; i++) {
    const corners = mode === STRIP ? [i, i + 1 + (i % 2), i + 2 - (i % 2)] : [0, i + 1, i + 2];
    triangles.set(
      corners.map((corner) => indices[corner]),
      3 * i,
    );
  }
  return triangles;
}
