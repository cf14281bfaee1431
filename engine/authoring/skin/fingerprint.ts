import { mat4d } from 'wgpu-matrix';
import { hashBytes } from '../../core/hash.ts';
import type { SkinModel } from '../../simulation/skin/model.ts';

/** Equal for copies of one model at one size, wherever they stand and however they are posed. */
export function fingerprintOf({ nodes, meshes }: SkinModel): string {
  const sizes = nodes.map(({ matrix }) => Math.cbrt(mat4d.determinant(Array.from(matrix))).toPrecision(4));
  const names = nodes.map(({ name, parent, role }) => [parent < 0 ? '' : name, parent, role]);
  const arrays = meshes.flatMap(({ positions, normals, triangles, joints, weights, mask, skeleton, inverseBinds }) => {
    const binds = Float32Array.from(inverseBinds.flatMap((matrix) => Array.from(matrix)));
    return [positions, normals, triangles, joints, weights, mask, Int32Array.from(skeleton), binds];
  });
  const bytes = arrays.map(
    (array) => new Uint8Array(array?.buffer ?? new ArrayBuffer(0), array?.byteOffset, array?.byteLength),
  );
  return JSON.stringify([sizes, names, bytes.map(({ length }) => length), hashBytes(bytes)]);
}
