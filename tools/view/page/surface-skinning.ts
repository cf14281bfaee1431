import { mat4d } from 'wgpu-matrix';
import { POSE_STRIDE, type Poses } from '../../../engine/core/geometry/poses.ts';
import type { Body } from '../../../engine/simulation/anatomy/body.ts';
import { SKIN_INFLUENCES } from '../../../engine/simulation/tissue/model.ts';

/** `SKIN_INFLUENCES` a vertex, heaviest first. */
export interface Influences {
  readonly bones: Uint8Array;
  readonly weights: Float32Array;
}

/** The bones of each vertex of the muscles' surfaces, blended from the corners of its tet. */
export function surfaceInfluences({ muscles, rig }: Body, vertexCount: number): Influences {
  const bones = new Uint8Array(SKIN_INFLUENCES * vertexCount);
  const weights = new Float32Array(bones.length);
  const byBone = new Float32Array(rig.bones.length);
  let first = 0;
  for (const { surface, lattice, skin } of muscles) {
    for (const [point, tet] of surface.tets.entries()) {
      byBone.fill(0);
      for (let corner = 0; corner < 4; corner++) {
        const from = SKIN_INFLUENCES * lattice.tets[4 * tet + corner];
        for (let slot = from; slot < from + SKIN_INFLUENCES; slot++) {
          byBone[skin.bones[slot]] += surface.weights[4 * point + corner] * skin.weights[slot];
        }
      }
      let total = 0;
      for (let slot = first; slot < first + SKIN_INFLUENCES; slot++) {
        for (let bone = 0; bone < byBone.length; bone++) if (byBone[bone] > byBone[bones[slot]]) bones[slot] = bone;
        weights[slot] = byBone[bones[slot]];
        total += weights[slot];
        byBone[bones[slot]] = 0;
      }
      for (const end = first + SKIN_INFLUENCES; first < end; first++) weights[first] /= total;
    }
  }
  return { bones, weights };
}

/** Adds `scale` times the linearly skinned points to `out`, and returns that. */
export function addSkinned(
  points: Float32Array,
  { bones, weights }: Influences,
  poses: Poses,
  scale = 1,
  out: Float32Array = new Float32Array(points.length),
): Float32Array {
  const matrices = Array.from({ length: poses.length / POSE_STRIDE }, (_, bone) => {
    const pose = poses.subarray(POSE_STRIDE * bone);
    return mat4d.setTranslation(mat4d.fromQuat(pose.subarray(3)), pose);
  });
  for (let i = 0, first = 0; i < points.length; i += 3, first += SKIN_INFLUENCES) {
    const x = points[i];
    const y = points[i + 1];
    const z = points[i + 2];
    for (let slot = first; slot < first + SKIN_INFLUENCES && weights[slot] > 0; slot++) {
      const m = matrices[bones[slot]];
      const weight = scale * weights[slot];
      out[i] += weight * (m[0] * x + m[4] * y + m[8] * z + m[12]);
      out[i + 1] += weight * (m[1] * x + m[5] * y + m[9] * z + m[13]);
      out[i + 2] += weight * (m[2] * x + m[6] * y + m[10] * z + m[14]);
    }
  }
  return out;
}
