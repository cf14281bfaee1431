import { mat4d } from 'wgpu-matrix';
import { posePoint, restPoses } from '../../core/geometry/poses.ts';
import type { BoundModel } from '../../simulation/skin/bound-model.ts';
import type { SkinModel } from '../../simulation/skin/model.ts';
import type { Envelope } from '../../simulation/skin/shell.ts';
import { matrixOfPose, unitNormals } from '../../simulation/skin/skinning.ts';
import { relaxFingers } from './relax-hands.ts';
import type { Stance } from './stance.ts';

export function bindBuiltIn(envelope: Envelope): BoundModel {
  const { rig, bindPoses, figurePoses, positions, triangles, joints, weights } = envelope;
  const nodes = rig.bones.map(({ name, parent, centre }, bone) => {
    return { name, parent, matrix: mat4d.translation(posePoint(bindPoses, bone, centre, [0, 0, 0])) };
  });
  const mesh = {
    positions,
    normals: unitNormals(positions, triangles),
    triangles,
    joints,
    weights,
    skeleton: [...nodes.keys()],
    inverseBinds: nodes.map(({ matrix }) => mat4d.inverse(matrix)),
  };
  return {
    model: { name: 'skin', nodes, meshes: [mesh] },
    isBuiltIn: true,
    scale: 1,
    rig,
    joints: [...nodes.keys()],
    carriers: [...nodes.keys()],
    restMatrices: nodes.map(({ matrix }, bone) => mat4d.multiply(mat4d.inverse(matrixOfPose(bindPoses, bone)), matrix)),
    bindMatrices: nodes.map(({ matrix }) => matrix),
    bindPoses,
    figurePoses,
    surface: envelope,
    meshMatrices: [mat4d.identity()],
  };
}

export function bindCharacter(model: SkinModel, stood: Stance): BoundModel {
  const { matrices, ...stance } = stood;
  const bindPoses = restPoses(stance.rig.bones.length);
  return {
    ...stance,
    model,
    isBuiltIn: false,
    restMatrices: relaxFingers(model, stood),
    bindMatrices: matrices,
    bindPoses,
  };
}
