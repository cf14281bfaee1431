import type { BoundModel } from '../../simulation/skin/bound-model.ts';
import { INFLUENCES } from '../../simulation/skin/skinning.ts';
import { isLimb } from './physique.ts';

/** `INFLUENCES` a vertex, heaviest first, on the bones of a bound model's rig. */
export interface BoneWeights {
  readonly bones: Uint8Array;
  readonly weights: Float32Array;
}

/** Joints that go with one bone, such as a hand's fingers, count as one. A rig's root is no part of the body, and does not count. */
export function boneWeightsOf({ surface, carriers, joints, model }: BoundModel): BoneWeights {
  const isRoot = new Uint8Array(carriers.length);
  for (let node = model.nodes[joints[0]].parent; node >= 0; node = model.nodes[node].parent) isRoot[node] = 1;
  const bones = new Uint8Array(surface.weights.length);
  const weights = new Float32Array(bones.length);
  for (let first = 0; first < bones.length; first += INFLUENCES) {
    let total = 0;
    for (let slot = first; slot < first + INFLUENCES; slot++) {
      if (surface.weights[slot] === 0 || isRoot[surface.joints[slot]]) continue;
      const bone = carriers[surface.joints[slot]];
      let at = first;
      while (weights[at] > 0 && bones[at] !== bone) at++;
      const weight = weights[at] + surface.weights[slot];
      for (; at > first && weights[at - 1] < weight; at--) {
        weights[at] = weights[at - 1];
        bones[at] = bones[at - 1];
      }
      weights[at] = weight;
      bones[at] = bone;
      total += surface.weights[slot];
    }
    if (weights[first + 1] === 0) weights[first] = 1;
    else for (let slot = first; slot < first + INFLUENCES; slot++) weights[slot] /= total;
  }
  return { bones, weights };
}

/** The share of the volume that is given back where a limb meets the trunk. The whole of it looks swollen. */
const SOCKET_SHARE = 0.7;

/** Steps in the ratio of two bones' weights, and how many steps either way count as alike. */
const [STEPS, ALIKE] = [16, 1.5];

/**
 * Each vertex's centre of rotation: the middle of all the surface that is weighted as it is, which on a limb is a ring
 * about the bone. Le and Hodgins 2016 compare every vertex with every triangle; a table for each pair of bones does as well.
 * @param areas What each vertex counts for.
 */
export function rotationCentres(
  positions: Float32Array,
  areas: Float32Array,
  { bones, weights }: BoneWeights,
  { rig }: BoundModel,
) {
  const isTrunk = rig.bones.map(({ name }) => !isLimb(name));
  const tables = new Map<number, Float64Array>();
  /** Visits the steps near each pair of a vertex's bones. A step holds a weighted sum of places, and its weight. */
  const forEachStep = (vertex: number, visit: (table: Float64Array, at: number, weight: number) => void) => {
    for (let a = INFLUENCES * vertex; a < INFLUENCES * (vertex + 1); a++) {
      for (let b = INFLUENCES * vertex; b < INFLUENCES * (vertex + 1) && weights[a] > 0; b++) {
        if (weights[b] === 0 || bones[a] >= bones[b]) continue;
        const key = 256 * bones[a] + bones[b];
        const table = tables.get(key) ?? new Float64Array(4 * (STEPS + 1));
        tables.set(key, table);
        const middle = (STEPS * weights[a]) / (weights[a] + weights[b]);
        for (let step = Math.max(0, Math.ceil(middle - ALIKE)); step <= Math.min(STEPS, middle + ALIKE); step++) {
          visit(table, 4 * step, weights[a] * weights[b] * (1 - Math.abs(step - middle) / ALIKE));
        }
      }
    }
  };
  const sum = new Float64Array(4);
  const addTo = (table: Float64Array, at: number, weight: number) => {
    for (let k = 0; k < 4; k++) table[at + k] += weight * sum[k];
  };
  const addFrom = (table: Float64Array, at: number, weight: number) => {
    for (let k = 0; k < 4; k++) sum[k] += weight * table[at + k];
  };
  for (let vertex = 0; vertex < areas.length; vertex++) {
    for (let k = 0; k < 4; k++) sum[k] = areas[vertex] * (k < 3 ? positions[3 * vertex + k] : 1);
    if (weights[INFLUENCES * vertex] < 1) forEachStep(vertex, addTo);
  }
  const centres = positions.slice();
  for (let vertex = 0; vertex < areas.length; vertex++) {
    sum.fill(0);
    if (weights[INFLUENCES * vertex] < 1) forEachStep(vertex, addFrom);
    let onTrunk = 0;
    for (let slot = INFLUENCES * vertex; slot < INFLUENCES * (vertex + 1); slot++)
      if (isTrunk[bones[slot]]) onTrunk += weights[slot];
    const share = 1 - (1 - SOCKET_SHARE) * Math.min(1, 20 * onTrunk);
    for (let i = 3 * vertex; i < 3 * vertex + 3 && sum[3] > 0; i++)
      centres[i] += share * (sum[i % 3] / sum[3] - centres[i]);
  }
  return centres;
}
