import { Bone, Euler, type EulerOrder, Quaternion, Skeleton, Vector3 } from 'three';
import { POSE_STRIDE } from '../../engine/core/geometry/poses.ts';
import type { Bvh, BvhJoint, Channel } from '../../engine/formats/bvh.ts';
import { depthFirst } from '../../engine/simulation/skeleton/dofs.ts';
import type { Figure } from '../../engine/simulation/skeleton/figure.ts';
import { type Posture, poseFigure, restPosture } from '../../engine/simulation/skeleton/kinematics.ts';

// A figure's motion as another tool would rig it, worked out with three.js.

export interface RigStyle {
  /** Of the file's units in a metre. */
  readonly units?: number;
  /** Turns the whole motion: to face aside, or to put Z up. */
  readonly world?: Quaternion;
  /** A joint's own axes, as it stands in the T-pose. Its zero pose has them along the world's. */
  readonly axes?: (role: string) => Quaternion;
  /** Roles that it lacks. */
  readonly without?: RegExp;
}

export const turn = (axis: 'x' | 'y' | 'z', degrees: number) =>
  new Quaternion().setFromAxisAngle(new Vector3().setComponent('xyz'.indexOf(axis), 1), (degrees * Math.PI) / 180);

/** Joints point along their own +Y, as Mixamo's and Blender's do. */
export function alongBones(role: string): Quaternion {
  if (/Arm|Hand|Shoulder/.test(role)) return turn('z', role.startsWith('left') ? -90 : 90).multiply(turn('y', 90));
  return /Leg/.test(role) ? turn('z', 180) : turn('x', /Foot/.test(role) ? 118 : /Toes/.test(role) ? 90 : 0);
}

/** A three.js skeleton, bound in the T-pose, and the function that poses it. */
export function threeRig(figure: Figure, { units = 1, world = new Quaternion(), axes, without }: RigStyle = {}) {
  const roleOf = (bone: number) => figure.bones[bone].role ?? '';
  const kept = depthFirst(figure).filter((bone) => roleOf(bone) && !without?.test(roleOf(bone)));
  const above = (bone: number): number => (bone < 0 || kept.includes(bone) ? bone : above(figure.bones[bone].parent));
  const parents = kept.map((bone) => kept.indexOf(above(figure.bones[bone].parent)));
  const bones = kept.map((bone) => Object.assign(new Bone(), { name: roleOf(bone) }));
  for (const [i, bone] of bones.entries()) bones[parents[i]]?.add(bone);
  const pose = (posture: Posture) => {
    const poses = poseFigure(figure, posture);
    for (const [i, bone] of bones.entries()) {
      const rotation = new Quaternion().fromArray([...poses], kept[i] * POSE_STRIDE + 3);
      bone.position.set(...figure.bones[kept[i]].joint.centre).applyQuaternion(rotation);
      bone.position
        .add(new Vector3().fromArray(poses, kept[i] * POSE_STRIDE))
        .multiplyScalar(units)
        .applyQuaternion(world);
      bone.quaternion.multiplyQuaternions(world, rotation).multiply(axes?.(bone.name) ?? new Quaternion());
      bone.parent?.worldToLocal(bone.position);
      bone.quaternion.premultiply(bone.parent?.getWorldQuaternion(new Quaternion()).invert() ?? new Quaternion());
    }
    bones[0].updateMatrixWorld(true);
  };
  pose(restPosture(figure));
  return { skeleton: new Skeleton(bones), parents, pose };
}

export interface BvhStyle extends RigStyle {
  /** Taken in turn, joint by joint. */
  readonly orders?: readonly EulerOrder[];
  /** Position channels on every joint, which hold its offset, or which add to it. */
  readonly positions?: 'replace' | 'add';
}

export function bvhInStyle(figure: Figure, postures: readonly Posture[], frameTime: number, style: BvhStyle): Bvh {
  const { skeleton, parents, pose } = threeRig(figure, style);
  const { orders = ['ZXY'], positions } = style;
  const orderOf = (joint: number) => orders[joint % orders.length];
  const joints = skeleton.bones.map(({ name, position }, i): BvhJoint => {
    const shifts = i === 0 || positions ? [...'XYZ'].map((axis) => `${axis}position`) : [];
    const channels = [...shifts, ...[...orderOf(i)].map((axis) => `${axis}rotation`)] as Channel[];
    return { name, parent: parents[i], offset: position.toArray(), channels };
  });
  const frames = postures.map((posture) => {
    pose(posture);
    return skeleton.bones.flatMap(({ position, quaternion }, i) => {
      const euler = new Euler().setFromQuaternion(quaternion, orderOf(i));
      const shift = position.toArray().map((x, k) => (positions === 'add' ? x - joints[i].offset[k] : x));
      const angles = [...orderOf(i).toLowerCase()].map((axis) => (euler[axis as 'x'] * 180) / Math.PI);
      return [...(i === 0 || positions ? shift : []), ...angles];
    });
  });
  return { joints, frameTime, frames };
}
