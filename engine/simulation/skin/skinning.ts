import { mat4d } from 'wgpu-matrix';
import { POSE_STRIDE, type Poses } from '../../core/geometry/poses.ts';
import type { SkinModelMesh } from './model.ts';

export const INFLUENCES = 4;

/** A mesh in its bind pose, with the joints that carry it: `INFLUENCES` a vertex, whose weights sum to 1. */
export interface SkinnedSurface {
  readonly positions: Float32Array;
  readonly triangles: Uint32Array;
  readonly joints: Uint16Array;
  readonly weights: Float32Array;
}

/** An affine map is three rows of x, y, z, 1. */
const AFFINE = 12;

const rotation = new Float64Array(4);

export function matrixOfPose(poses: Poses, bone: number, out = mat4d.create()): Float64Array {
  for (let k = 0; k < 4; k++) rotation[k] = poses[bone * POSE_STRIDE + 3 + k];
  mat4d.fromQuat(rotation, out);
  for (let k = 0; k < 3; k++) out[12 + k] = poses[bone * POSE_STRIDE + k];
  return out;
}

/** From 4 × 4 matrices by columns. */
export function affineMaps(matrices: readonly ArrayLike<number>[]): Float64Array<ArrayBuffer> {
  return new Float64Array(AFFINE * matrices.length).map(
    (_, i) => matrices[Math.floor(i / AFFINE)][4 * (i & 3) + ((i % AFFINE) >> 2)],
  );
}

/** Writes each vertex's weighted sum of its joints' maps. */
export function blendJoints(
  { joints, weights }: { readonly joints: ArrayLike<number>; readonly weights: ArrayLike<number> },
  maps: Float64Array,
  out = new Float64Array((AFFINE * weights.length) / INFLUENCES),
): Float64Array<ArrayBuffer> {
  for (let slot = 0, to = 0; slot < weights.length; slot += INFLUENCES, to += AFFINE) {
    const [a, b, c, d] = [
      AFFINE * joints[slot],
      AFFINE * joints[slot + 1],
      AFFINE * joints[slot + 2],
      AFFINE * joints[slot + 3],
    ];
    const [s, t, u, v] = [weights[slot], weights[slot + 1], weights[slot + 2], weights[slot + 3]];
    if (s === 1) for (let i = 0; i < AFFINE; i++) out[to + i] = maps[a + i];
    else
      for (let i = 0; i < AFFINE; i++)
        out[to + i] = s * maps[a + i] + t * maps[b + i] + u * maps[c + i] + v * maps[d + i];
  }
  return out;
}

/** Each vertex's map from a mesh's own space to the world, where the model's nodes have the given matrices. */
export function skinningOf(mesh: SkinModelMesh, matrices: readonly Float64Array[]): Float64Array {
  const joints = mesh.skeleton.map((node, joint) =>
    mat4d.multiply(matrices[node], Array.from(mesh.inverseBinds[joint])),
  );
  return blendJoints(mesh, affineMaps(joints));
}

/** Applies each vertex's own map: to points if `w` is 1, and to directions if it is 0. `out` may be `vectors`. */
export function applyEach(
  maps: Float64Array,
  vectors: Float32Array,
  w: 0 | 1,
  out: Float32Array = vectors.slice(),
): Float32Array {
  for (let i = 0, m = 0; i < vectors.length; i += 3, m += AFFINE) {
    const x = vectors[i];
    const y = vectors[i + 1];
    const z = vectors[i + 2];
    out[i] = maps[m] * x + maps[m + 1] * y + maps[m + 2] * z + maps[m + 3] * w;
    out[i + 1] = maps[m + 4] * x + maps[m + 5] * y + maps[m + 6] * z + maps[m + 7] * w;
    out[i + 2] = maps[m + 8] * x + maps[m + 9] * y + maps[m + 10] * z + maps[m + 11] * w;
  }
  return out;
}

/** Writes the unit normal at each vertex, weighted by area. */
export function unitNormals(p: Float32Array, triangles: Uint32Array, out: Float32Array = new Float32Array(p.length)) {
  out.fill(0);
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const a = 3 * triangles[corner];
    const b = 3 * triangles[corner + 1];
    const c = 3 * triangles[corner + 2];
    const x = (p[b + 1] - p[a + 1]) * (p[c + 2] - p[a + 2]) - (p[b + 2] - p[a + 2]) * (p[c + 1] - p[a + 1]);
    const y = (p[b + 2] - p[a + 2]) * (p[c] - p[a]) - (p[b] - p[a]) * (p[c + 2] - p[a + 2]);
    const z = (p[b] - p[a]) * (p[c + 1] - p[a + 1]) - (p[b + 1] - p[a + 1]) * (p[c] - p[a]);
    for (let k = corner; k < corner + 3; k++) {
      const at = 3 * triangles[k];
      out[at] += x;
      out[at + 1] += y;
      out[at + 2] += z;
    }
  }
  normaliseEach(out);
  return out;
}

function normaliseEach(vectors: Float32Array): void {
  for (let i = 0; i < vectors.length; i += 3) {
    const scale = 1 / (Math.sqrt(vectors[i] ** 2 + vectors[i + 1] ** 2 + vectors[i + 2] ** 2) || 1);
    vectors[i] *= scale;
    vectors[i + 1] *= scale;
    vectors[i + 2] *= scale;
  }
}
