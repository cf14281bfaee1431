import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import type { HostBone } from '../../../components/host.ts';
import { POSE_STRIDE, type Poses, posePoint } from '../../core/geometry/poses.ts';
import { smoothstep } from '../../core/math.ts';
import { setPose } from '../anatomy/retarget.ts';
import { rotate } from '../skeleton/rotations.ts';
import type { BoundModel } from './bound-model.ts';

/** The cosine within which a limb must point the same way, in its own joint's axes, for two rigs to be one. */
const SAME_RIG = 0.995;
/** Cosines between a host's limb and the figure's, which stops at its joint's limit: where trust begins to go, and is gone. */
const ASTRAY = [0.8, 0.35] as const;

const [matrix, rotation, centre, own, other] = [
  mat4d.create(),
  quatd.create(),
  vec3d.create(),
  vec3d.create(),
  vec3d.create(),
];

/**
 * A host's own joints, where it animates the very rig that a skin is bound to. The figure only comes near them, having
 * hinges and limits, and the host's skinning is undone exactly only by the host's own rotations.
 */
export class HostJoints {
  private readonly centres: readonly Float64Array[];
  private readonly fromBind: readonly Float64Array[];

  /** Undefined if the host's rig is another. */
  static find(boundModel: BoundModel, bones: readonly HostBone[]): HostJoints | undefined {
    const { joints, model, rig, bindMatrices } = boundModel;
    const found = joints.flatMap((node) => bones.find(({ name }) => name === model.nodes[node].name) ?? []);
    if (boundModel.isBuiltIn || new Set(found).size < joints.length) return undefined;
    const limbs = [...rig.bones.keys()].filter((bone) => /Lower(Arm|Leg)|Hand|Foot/.test(rig.bones[bone].name));
    const shafts = (matrices: readonly ArrayLike<number>[]) =>
      limbs.map((bone) => {
        const [above, below] = [rig.bones[bone].parent, bone].map((joint) => Float64Array.from(matrices[joint]));
        const shaft = vec3d.transformMat4(below.subarray(12, 15), mat4d.inverse(above));
        return vec3d.setLength(shaft, mat4d.determinant(above) > 0 ? 1 : 0);
      });
    const [theirs, ours] = [
      found.map(({ matrixWorld }) => matrixWorld.elements),
      joints.map((node) => bindMatrices[node]),
    ].map(shafts);
    return theirs.every((shaft, i) => vec3d.dot(shaft, ours[i]) > SAME_RIG)
      ? new HostJoints(boundModel, found, limbs)
      : undefined;
  }

  /** @param limbs The joints at which a limb's bones end. */
  private constructor(
    private readonly boundModel: BoundModel,
    private readonly bones: readonly HostBone[],
    private readonly limbs: readonly number[],
  ) {
    this.centres = boundModel.rig.bones.map((bone) => Float64Array.from(bone.centre));
    this.fromBind = boundModel.joints.map((node) =>
      quatd.conjugate(rotationOf(boundModel.bindMatrices[node], quatd.create())),
    );
  }

  /**
   * Turns the bound model's bones as the host has them now. The hips stay where they are.
   * @returns How far the figure's muscles can be trusted in that pose, 0 to 1.
   */
  pose(poses: Poses): number {
    const { bones, centres, fromBind, limbs } = this;
    const rig = this.boundModel.rig.bones;
    let agreement = 1;
    for (let bone = 0; bone < bones.length; bone++) {
      quatd.multiply(rotationOf(bones[bone].matrixWorld.elements, rotation), fromBind[bone], rotation);
      if (!Number.isFinite(rotation[3])) return 0;
      for (const end of limbs) {
        if (rig[end].parent !== bone) continue;
        vec3d.normalize(vec3d.subtract(centres[end], centres[bone], own), own);
        agreement = Math.min(
          agreement,
          vec3d.dot(rotate(poses, POSE_STRIDE * bone + 3, own, 0, other), rotate(rotation, 0, own, 0, own)),
        );
      }
      setPose(
        poses,
        bone,
        rotation,
        centres[bone],
        posePoint(poses, Math.max(0, rig[bone].parent), centres[bone], centre),
      );
    }
    return smoothstep(ASTRAY[1], ASTRAY[0], agreement);
  }
}

/** Drops a matrix's scale. */
function rotationOf(elements: ArrayLike<number>, out: Float64Array): Float64Array {
  for (let column = 0; column < 12; column += 4) {
    const length = Math.sqrt(elements[column] ** 2 + elements[column + 1] ** 2 + elements[column + 2] ** 2);
    for (let i = column; i < column + 3; i++) matrix[i] = elements[i] / length;
  }
  return quatd.normalize(quatd.fromMat(matrix, out), out);
}
