import type { Poses } from '../../core/geometry/poses.ts';
import { sum } from '../../core/math.ts';
import type { Body } from '../../simulation/anatomy/body.ts';
import type { Envelope } from '../../simulation/skin/shell.ts';
import { affineMaps, applyEach, blendJoints, matrixOfPose } from '../../simulation/skin/skinning.ts';
import { SKIN_INFLUENCES } from '../../simulation/tissue/model.ts';

/**
 * Points on a body's muscles and bones. Each is a blend of four carriers. These are the lattice vertices, pooled in the
 * muscles' order as the tissue pools them, and then the bones' own points.
 */
export interface Points {
  readonly corners: Uint32Array;
  readonly shares: Float32Array;
}

/** Every vertex of a body's surfaces. */
export interface Flesh extends Points {
  /** In the bind pose. */
  readonly positions: Float32Array;
  /** Each point's muscle, or -1 on bone. */
  readonly muscles: Int16Array;
  readonly boundCarriers: Float32Array;
  readonly latticeCount: number;
  /** The carriers in the body's rest pose, and how they are skinned. */
  readonly carriers: { readonly positions: Float32Array; readonly joints: Uint8Array; readonly weights: Float32Array };
}

/** @param bindPoses Of the body's bones. */
export function fleshOf({ muscles, boneSurfaces }: Body, bindPoses: Poses): Flesh {
  const latticeCount = sum(muscles.map(({ lattice }) => lattice.positions.length / 3));
  const boneCount = sum(boneSurfaces.map(({ positions }) => positions.length / 3));
  const count = sum(muscles.map(({ surface }) => surface.tets.length)) + boneCount;
  const carriers = {
    positions: new Float32Array(3 * (latticeCount + boneCount)),
    joints: new Uint8Array(SKIN_INFLUENCES * (latticeCount + boneCount)),
    weights: new Float32Array(SKIN_INFLUENCES * (latticeCount + boneCount)),
  };
  const points = { corners: new Uint32Array(4 * count), shares: new Float32Array(4 * count) };
  const owners = new Int16Array(count).fill(-1);
  let [carrier, slot] = [0, 0];
  for (const [muscle, { lattice, surface, skin }] of muscles.entries()) {
    owners.fill(muscle, slot / 4, slot / 4 + surface.tets.length);
    carriers.positions.set(lattice.positions, 3 * carrier);
    carriers.joints.set(skin.bones, SKIN_INFLUENCES * carrier);
    carriers.weights.set(skin.weights, SKIN_INFLUENCES * carrier);
    points.shares.set(surface.weights, slot);
    for (const tet of surface.tets) {
      for (let corner = 0; corner < 4; corner++) points.corners[slot++] = carrier + lattice.tets[4 * tet + corner];
    }
    carrier += lattice.positions.length / 3;
  }
  for (const [bone, { positions }] of boneSurfaces.entries()) {
    carriers.positions.set(positions, 3 * carrier);
    for (const end = carrier + positions.length / 3; carrier < end; carrier++, slot += 4) {
      carriers.joints[SKIN_INFLUENCES * carrier] = bone;
      carriers.weights[SKIN_INFLUENCES * carrier] = points.shares[slot] = 1;
      points.corners.fill(carrier, slot, slot + 4);
    }
  }
  const maps = affineMaps(boneSurfaces.map((_, bone) => matrixOfPose(bindPoses, bone)));
  const boundCarriers = applyEach(blendJoints(carriers, maps), carriers.positions, 1);
  return {
    ...points,
    positions: gather(points, boundCarriers),
    muscles: owners,
    boundCarriers,
    latticeCount,
    carriers,
  };
}

/** Blends the carriers' vectors at each point. */
function gather(
  { corners, shares }: Points,
  carried: Float32Array,
  out: Float32Array = new Float32Array(0.75 * corners.length),
) {
  for (let slot = 0, at = 0; slot < corners.length; slot += 4, at += 3) {
    const [a, b, c, d] = [3 * corners[slot], 3 * corners[slot + 1], 3 * corners[slot + 2], 3 * corners[slot + 3]];
    const [s, t, u, v] = [shares[slot], shares[slot + 1], shares[slot + 2], shares[slot + 3]];
    out[at] = s * carried[a] + t * carried[b] + u * carried[c] + v * carried[d];
    out[at + 1] = s * carried[a + 1] + t * carried[b + 1] + u * carried[c + 1] + v * carried[d + 1];
    out[at + 2] = s * carried[a + 2] + t * carried[b + 2] + u * carried[c + 2] + v * carried[d + 2];
  }
  return out;
}

/** Adds a point's weight on each bone to `out`, from `at` on. */
export function addBoneWeights({ corners, shares, carriers }: Flesh, point: number, out: Float32Array, at = 0): void {
  for (let corner = 4 * point; corner < 4 * point + 4; corner++) {
    const first = SKIN_INFLUENCES * corners[corner];
    for (let slot = first; slot < first + SKIN_INFLUENCES; slot++) {
      out[at + carriers.joints[slot]] += shares[corner] * carriers.weights[slot];
    }
  }
}

/** One of `candidates` from each cube of the given edge: the first in their order. */
export function thinOut(positions: Float32Array, candidates: Iterable<number>, edge: number): number[] {
  const taken = new Set<number>();
  const kept: number[] = [];
  const cell = (value: number) => Math.floor(value / edge) & 1023;
  for (const i of candidates) {
    const key = cell(positions[3 * i]) | (cell(positions[3 * i + 1]) << 10) | (cell(positions[3 * i + 2]) << 20);
    if (taken.size < taken.add(key).size) kept.push(i);
  }
  return kept;
}

/** For each vertex of an envelope, the mean of a value over the bones that carry it. */
export function boneMeanOf({ joints, weights, rig }: Envelope, of: (bone: string) => number): Float32Array {
  const values = rig.bones.map(({ name }) => of(name));
  const means = new Float32Array(weights.length / SKIN_INFLUENCES);
  for (const [slot, weight] of weights.entries())
    means[Math.floor(slot / SKIN_INFLUENCES)] += weight * values[joints[slot]];
  return means;
}
