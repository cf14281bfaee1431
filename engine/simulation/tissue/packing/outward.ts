import { mat3d, vec3d } from 'wgpu-matrix';
import type { Patch, PatchedMuscle } from './patches.ts';
import type { Path } from './path.ts';

/** m². Keeps the ellipsoid of a bone with little flesh from being flat. */
const LEAST_VARIANCE = 0.01 ** 2;

/** Heads whose insertions are within this share of their size have one tendon. */
const SHARED_TENDON = 0.35;
/** How much of each such head's own way a muscle takes, lest the heads of a biceps part. */
const LEAN = 0.5;

/** For each patch of each muscle, the way that it rises, not of unit length. Heads that share a tendon lean together. */
export function outwardDirections(
  muscles: readonly PatchedMuscle[],
  paths: readonly (Path | undefined)[],
): Float64Array[][] {
  const outwardAt = outwardField(muscles);
  const outwards = muscles.map(({ patches }) => patches.map(outwardAt));
  const means = muscles.map(({ patches, size }, i) =>
    patches.reduce(
      (mean, { volume }, k) => vec3d.addScaled(mean, outwards[i][k], volume / size ** 3, mean),
      vec3d.create(),
    ),
  );
  const insertions = paths.map((path) => path?.points.at(-1)?.centre);
  return outwards.map((own, i) => {
    const from = insertions[i];
    const lean = vec3d.create();
    for (const [other, to] of insertions.entries()) {
      const reach = SHARED_TENDON * Math.min(muscles[i].size, muscles[other].size);
      const shares = other !== i && from && to && vec3d.distance(from, to) < reach;
      if (shares && vec3d.dot(means[i], means[other]) > 0) vec3d.addScaled(lean, means[other], LEAN, lean);
    }
    return own.map((outward) => vec3d.add(outward, lean, outward));
  });
}

/**
 * Returns the way from a patch towards the skin, not of unit length. All the flesh that a bone carries makes an ellipsoid,
 * and this is its normal. Going by bones keeps an arm apart from the ribs that it rests against.
 */
function outwardField(muscles: readonly PatchedMuscle[]): (patch: Patch) => Float64Array {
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
