import { InputError } from '../../core/errors.ts';
import { MAX_MODEL_VERTICES } from '../../core/limits.ts';
import type { SkinModel, SkinModelMesh } from '../../simulation/skin/model.ts';
import { INFLUENCES } from '../../simulation/skin/skinning.ts';

const MAX_NODES = 65_536;
const EXPORT_AGAIN = 'Export it again.';

/** Gives the model with each vertex's weights summing to 1, as renderers make them. */
export function checkModel(model: SkinModel): SkinModel {
  const { name, nodes, meshes } = model;
  const count = meshes.reduce((sum, { positions }) => sum + positions.length / 3, 0);
  if (!meshes.some(({ triangles }) => triangles.length > 0)) {
    throw new InputError(name, 'it has no skinned mesh', 'Give a character that is bound to a skeleton.');
  }
  if (count > MAX_MODEL_VERTICES || nodes.length > MAX_NODES) {
    const remedy = `Simplify it to at most ${MAX_MODEL_VERTICES} vertices and ${MAX_NODES} nodes.`;
    throw new InputError(name, `it has ${count} skinned vertices and ${nodes.length} nodes`, remedy);
  }
  for (const [index, { parent, matrix, name: node }] of nodes.entries()) {
    const place = `${name} node ${JSON.stringify(node)}`;
    if (!(parent >= -1 && parent < index))
      throw new InputError(place, `its parent is ${parent}`, 'List parents first.');
    if (!isMatrix(matrix)) throw new InputError(place, 'its matrix is not 16 finite numbers', EXPORT_AGAIN);
  }
  return { name, nodes, meshes: meshes.map((mesh, index) => checkMesh(mesh, nodes.length, `${name} mesh ${index}`)) };
}

const isMatrix = (matrix: ArrayLike<number>) => matrix.length === 16 && Array.from(matrix).every(Number.isFinite);

function checkMesh(mesh: SkinModelMesh, nodeCount: number, place: string): SkinModelMesh {
  const { positions, normals = positions, triangles, skeleton, inverseBinds } = mesh;
  const count = positions.length / 3;
  const demand = (condition: boolean, problem: string) => {
    if (!condition) throw new InputError(place, problem, EXPORT_AGAIN);
  };
  const lengths = [normals.length / 3, mesh.joints.length / INFLUENCES, mesh.weights.length / INFLUENCES];
  demand(
    count > 0 && lengths.every((length) => length === count),
    `it lacks joints, weights or normals for its ${count} vertices`,
  );
  demand(positions.every(Number.isFinite) && normals.every(Number.isFinite), 'a position or a normal is not a number');
  demand(
    triangles.length % 3 === 0 && triangles.every((vertex) => vertex < count),
    'its triangles do not fit its vertices',
  );
  demand(
    skeleton.length > 0 && skeleton.every((node) => node >= 0 && node < nodeCount),
    'a joint of its skeleton is missing',
  );
  demand(
    inverseBinds.length === skeleton.length && inverseBinds.every(isMatrix),
    'a joint lacks its inverse bind matrix',
  );
  if (mesh.mask) checkMask(mesh.mask, count, `${place} _MUSCLE`);
  const weights = mesh.weights.slice();
  for (let vertex = 0; vertex < count; vertex++) {
    const own = weights.subarray(INFLUENCES * vertex, INFLUENCES * (vertex + 1));
    const total = own[0] + own[1] + own[2] + own[3];
    if (total === 0) own[0] = 1;
    else for (let slot = 0; slot < INFLUENCES; slot++) own[slot] /= total;
  }
  demand(
    weights.every((weight) => weight >= 0 && weight <= 1),
    'a weight is negative, or not a number',
  );
  const joints = mesh.joints.map((joint, slot) => (weights[slot] > 0 ? joint : 0));
  demand(
    joints.every((joint) => joint < skeleton.length),
    `a vertex names a joint beyond its ${skeleton.length}`,
  );
  return { ...mesh, joints, weights };
}

export function checkMask(mask: ArrayLike<number>, vertices: number, place: string): void {
  if (mask?.length !== vertices) {
    throw new InputError(place, `it has ${mask?.length ?? 'no'} values for ${vertices} vertices`, 'Give one a vertex.');
  }
  for (let vertex = 0; vertex < vertices; vertex++) {
    const value = mask[vertex];
    if (typeof value === 'number' && value >= 0 && value <= 1) continue;
    throw new InputError(`${place} vertex ${vertex}`, `${value} is not allowed`, 'Give a number from 0 to 1.');
  }
}
