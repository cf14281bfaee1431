import { vec3d } from 'wgpu-matrix';
import type { Vec3 } from '../../core/geometry/vectors.ts';
import type { Bvh, BvhJoint, Channel } from '../../formats/bvh.ts';
import { childrenOf, depthFirst } from '../../simulation/skeleton/dofs.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { type Posture, rotationAt } from '../../simulation/skeleton/kinematics.ts';
import { toEulerZxy } from './euler.ts';

const CENTIMETRES = 100;
const POSITION: Channel[] = ['Xposition', 'Yposition', 'Zposition'];
const ROTATION: Channel[] = ['Zrotation', 'Xrotation', 'Yrotation'];

/** Centimetres, with the root's position absolute. Joints are named by their roles where they have them. */
export function bvhFromPostures(figure: Figure, postures: readonly Posture[], frameTime: number): Bvh {
  const order = depthFirst(figure);
  const joints = order.map((bone): BvhJoint => {
    const { name, role, parent, joint, box } = figure.bones[bone];
    return {
      name: role ?? name,
      parent: order.indexOf(parent),
      offset: parent < 0 ? [0, 0, 0] : span(figure.bones[parent].joint.centre, joint.centre, CENTIMETRES),
      channels: parent < 0 ? [...POSITION, ...ROTATION] : ROTATION,
      endSite: childrenOf(figure, bone).length > 0 ? undefined : span(joint.centre, box.centre, 2 * CENTIMETRES),
    };
  });
  const frames = postures.map((posture) => [
    ...vec3d.scale(posture, CENTIMETRES),
    ...order.flatMap((bone) => toEulerZxy(posture.subarray(rotationAt(bone)))),
  ]);
  return { joints, frameTime, frames };
}

function span(from: Vec3, to: Vec3, scale: number): Vec3 {
  return [(to[0] - from[0]) * scale, (to[1] - from[1]) * scale, (to[2] - from[2]) * scale];
}
