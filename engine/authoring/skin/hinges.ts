import { vec3d } from 'wgpu-matrix';
import { posePoint } from '../../core/geometry/poses.ts';
import { smoothstep } from '../../core/math.ts';
import type { BoundModel } from '../../simulation/skin/bound-model.ts';
import { INFLUENCES } from '../../simulation/skin/skinning.ts';
import type { BoneWeights } from './bone-weights.ts';

/** A knee or an elbow bends over this share of the upper bone's length, either side of the joint. */
const BEND = 0.18;
/** How far a centre of rotation goes along the bone with its vertex. At 0 the joint is a ball, and at 1 it is pointed. */
const SLIDE = 0.75;
/** The kernels stop at a weight of 0, so a bone that only we give weight to has this much of the host's. */
const TRACE = 1e-6;

/**
 * Gives the skin about knees and elbows weights of our own, and centres of rotation to go with them. Painted weights are
 * uneven, which shows once the volume is put back, and their long tails shear the middle of a limb, so that it thins.
 * @param skinning The host's. A vertex may gain a bone.
 * @param centres Are changed in place.
 * @returns The weights that each vertex is to move by.
 */
export function smoothHinges(
  { rig, bindPoses, surface }: BoundModel,
  skinning: BoneWeights,
  centres: Float32Array,
): Float32Array {
  const { bones, weights } = skinning;
  const smooth = weights.slice();
  const jointOf = (bone: number) => posePoint(bindPoses, bone, rig.bones[bone].centre, vec3d.create());
  for (const [lower, { name, parent: upper }] of rig.bones.entries()) {
    const end = rig.bones.findIndex(
      (bone) => bone.name === name.replace('LowerArm', 'Hand').replace('LowerLeg', 'Foot'),
    );
    if (end === lower || end < 0) continue;
    const joint = jointOf(lower);
    const shafts = [vec3d.subtract(joint, jointOf(upper)), vec3d.subtract(jointOf(end), joint)];
    const reach = BEND * vec3d.length(shafts[0]);
    for (const shaft of shafts) vec3d.normalize(shaft, shaft);
    const axis = vec3d.normalize(vec3d.add(shafts[0], shafts[1]));
    for (let first = 0, at = 0; first < bones.length; first += INFLUENCES, at += 3) {
      let [both, free] = [0, -1];
      const slots = [-1, -1];
      for (let slot = first + INFLUENCES - 1; slot >= first; slot--) {
        if (weights[slot] === 0) free = slot;
        else if (bones[slot] === upper || bones[slot] === lower) {
          slots[Number(bones[slot] === lower)] = slot;
          both += weights[slot];
        }
      }
      // Anything else, such as the built-in skin's kneecap, has its own way of moving.
      const share = smoothstep(0.7, 1, both);
      let along = 0;
      for (let k = 0; k < 3 && share > 0; k++) along += axis[k] * (surface.positions[at + k] - joint[k]);
      const missing = slots.indexOf(-1);
      if (share === 0 || (missing >= 0 && (free < 0 || Math.abs(along) > reach))) continue;
      if (missing >= 0) {
        slots[missing] = free;
        bones[free] = missing ? lower : upper;
        weights[free] = TRACE;
        weights[first] -= TRACE;
      }
      const below = smoothstep(-reach, reach, along);
      smooth[slots[0]] += share * (both * (1 - below) - smooth[slots[0]]);
      smooth[slots[1]] += share * (both * below - smooth[slots[1]]);
      for (let k = 0; k < 3; k++)
        centres[at + k] += share * (joint[k] + SLIDE * along * shafts[Number(along > 0)][k] - centres[at + k]);
    }
  }
  return smooth;
}
