import { mat3d, vec3d } from 'wgpu-matrix';
import type { Patch, PatchedMuscle } from './patches.ts';

/** m². Keeps the ellipsoid of a bone with little flesh from being flat. */
const LEAST_VARIANCE = 0.01 ** 2;

/**
 * Returns the way from a patch towards the skin, not of unit length. All the flesh that a bone carries makes an ellipsoid,
 * and this is its normal. Going by bones keeps an arm apart from the ribs that it rests against.
 */
export function outwardField(muscles: readonly PatchedMuscle[]): (patch: Patch) => Float64Array {
  const carried = new Map<number, { centre: Float64Array; area: number }[]>();
  for (const { centre, area, bones } of muscles.flatMap(({ patches }) => patches)) {
    for (let bone = 0; bone < bones.length; bone++) {
      if (bones[bone] <= 0) continue;
      const piece = { centre, area: bones[bone] * area };
      carried.get(bone)?.push(piece) ?? carried.set(bone, [piece]);
    }
  }
  const ellipsoids = Array.from(carried, ([bone, pieces]) => ({ bone, ...ellipsoidOf(pieces) }));
  return ({ centre, bones }) => {
    const outward = vec3d.create();
    for (const { bone, middle, inverse } of ellipsoids) {
      if (bones[bone] <= 0) continue;
      vec3d.addScaled(outward, vec3d.transformMat3(vec3d.sub(centre, middle), inverse), bones[bone], outward);
    }
    return outward;
  };
}

/** Its mean, and its inverse covariance scaled to a trace of 1. */
function ellipsoidOf(pieces: readonly { centre: Float64Array; area: number }[]) {
  const total = pieces.reduce((sum, { area }) => sum + area, 0);
  const middle = vec3d.create();
  for (const { centre, area } of pieces) vec3d.addScaled(middle, centre, area / total, middle);
  // A mat3's columns are four floats apart.
  const covariance = mat3d.multiplyScalar(mat3d.identity(), LEAST_VARIANCE);
  for (const { centre, area } of pieces) {
    for (let i = 0; i < 3; i++) {
      for (let j = 0; j < 3; j++)
        covariance[4 * i + j] += (area / total) * (centre[i] - middle[i]) * (centre[j] - middle[j]);
    }
  }
  const inverse = mat3d.inverse(covariance);
  return { middle, inverse: mat3d.multiplyScalar(inverse, 1 / (inverse[0] + inverse[5] + inverse[10])) };
}
