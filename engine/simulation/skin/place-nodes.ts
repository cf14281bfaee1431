import { mat4d, vec3d } from 'wgpu-matrix';
import { type Poses, posePoint } from '../../core/geometry/poses.ts';
import type { BoundModel } from './bound-model.ts';
import { matrixOfPose } from './skinning.ts';

/** A node above the hips that stands lower than this is a rig's root, on the floor between the feet. Metres. */
const UNDERFOOT = 0.1;

/** Returns a function that writes each node's matrix, given the poses of the bound model's bones. */
export function nodePlacer({ model, rig, joints, carriers, restMatrices, bindMatrices }: BoundModel) {
  const [hips, ...feet] = ['hips', 'leftFoot', 'rightFoot'].map((role) =>
    rig.bones.findIndex(({ name }) => name === role),
  );
  const above = (node: number): number[] => (node < 0 ? [] : [node, ...above(model.nodes[node].parent)]);
  const aboveFeet = new Set(carriers.flatMap((bone, node) => (feet.includes(bone) ? above(node) : [])));
  const roots = [...aboveFeet].filter(
    (node) => carriers[node] === hips && node !== joints[hips] && bindMatrices[node][13] < UNDERFOOT,
  );
  const [left, right] = [vec3d.create(), vec3d.create()];
  const boneMatrices = rig.bones.map(() => mat4d.create());
  return (poses: Poses, matrices: readonly Float64Array[]): void => {
    for (let bone = 0; bone < boneMatrices.length; bone++) matrixOfPose(poses, bone, boneMatrices[bone]);
    for (let node = 0; node < matrices.length; node++)
      mat4d.multiply(boneMatrices[carriers[node]], restMatrices[node], matrices[node]);
    // Heels are often weighted a little to the root, and would be drawn into spikes if it swung with the hips.
    for (const node of roots) {
      const origin = restMatrices[node].subarray(12, 15);
      vec3d.midpoint(posePoint(poses, feet[0], origin, left), posePoint(poses, feet[1], origin, right), left);
      matrices[node].set(left, 12);
    }
  };
}
