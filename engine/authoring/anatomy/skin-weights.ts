import type { EmbeddedPoints, Lattice } from '../../core/geometry/lattice.ts';
import { sum } from '../../core/math.ts';
import { SKIN_INFLUENCES, type Skin } from '../../simulation/tissue/model.ts';
import type { Cover } from '../meshing/cover.ts';
import type { Attachment } from './attachments.ts';
import type { BoneShape } from './bones.ts';
import { type Diffusion, scatter } from './diffusion.ts';
import { ATTACHMENT_SINK } from './fibres.ts';
import { indicesOf } from './point-set.ts';
import { TUNING } from './tuning.ts';

/** Smaller weights are dropped, so that most vertices follow one bone alone. */
const LEAST_WEIGHT = 0.005;

/** Bone heat (Baran and Popović 2007) from the bones that it is pinned to, and from the nearest of those it `rides`. */
export function skinWeights(
  { lattice, embed }: Cover,
  attachments: readonly Attachment[],
  rides: readonly number[],
  bones: readonly BoneShape[],
  diffusion: Diffusion,
): Skin {
  const { heat, softening } = TUNING.skin;
  const { volumes } = diffusion;
  const carriers = [...new Set([...rides, ...attachments.flatMap(({ bone }) => bone ?? [])])];
  const sources = carriers.map(() => new Float64Array(volumes.length));
  volumes.forEach((volume, vertex) => {
    let [nearest, closest] = [0, Infinity];
    rides.forEach((bone, carrier) => {
      const gap = bones[bone].gap(lattice.positions, vertex, closest);
      if (gap < closest) [nearest, closest] = [carrier, gap];
    });
    sources[nearest][vertex] = (heat * volume) / (Math.max(0, closest) + softening) ** 2;
  });
  for (const { bone, positions, areas } of attachments) {
    if (bone !== undefined) scatter(lattice, embed(positions), areas, ATTACHMENT_SINK, sources[carriers.indexOf(bone)]);
  }
  const sink = volumes.map((_, vertex) => sum(sources.map((source) => source[vertex])));
  return keepHeaviest(
    carriers,
    sources.map((source) => diffusion.solve(sink, source)),
  );
}

function keepHeaviest(carriers: readonly number[], shares: readonly Float64Array[]): Skin {
  const length = shares[0].length * SKIN_INFLUENCES;
  const skin = { bones: new Uint8Array(length), weights: new Float32Array(length) };
  for (const vertex of shares[0].keys()) {
    const kept = indicesOf(carriers)
      .filter((carrier) => shares[carrier][vertex] > LEAST_WEIGHT)
      .sort((a, b) => shares[b][vertex] - shares[a][vertex])
      .slice(0, SKIN_INFLUENCES);
    const total = sum(kept.map((carrier) => shares[carrier][vertex]));
    for (let slot = 0; slot < SKIN_INFLUENCES; slot++) {
      skin.bones[vertex * SKIN_INFLUENCES + slot] = carriers[kept[slot] ?? kept[0]];
      if (slot < kept.length) skin.weights[vertex * SKIN_INFLUENCES + slot] = shares[kept[slot]][vertex] / total;
    }
  }
  return skin;
}

/** Adds `sign` times an embedded point's skin weights to `byBone`. */
export function addWeightsAt(
  { lattice, skin }: { readonly lattice: Lattice; readonly skin: Skin },
  points: EmbeddedPoints,
  point: number,
  sign: number,
  byBone: Float64Array,
): void {
  for (let corner = 0; corner < 4; corner++) {
    const first = SKIN_INFLUENCES * lattice.tets[4 * points.tets[point] + corner];
    for (let slot = first; slot < first + SKIN_INFLUENCES; slot++) {
      byBone[skin.bones[slot]] += sign * points.weights[4 * point + corner] * skin.weights[slot];
    }
  }
}
