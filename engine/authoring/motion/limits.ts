import { quatn, vec3n } from 'wgpu-matrix';
import { clamp } from '../../core/math.ts';
import type { Figure, Joint } from '../../simulation/skeleton/figure.ts';
import { type Posture, rotationAt } from '../../simulation/skeleton/kinematics.ts';

/** The rotation nearest to `turn` that the joint can make. */
export function limitJoint(joint: Joint, turn: number[]): number[] {
  if (joint.type === 'free') return turn;
  const shorter = quatn.mulScalar(turn, turn[3] < 0 ? -1 : 1);
  const w = shorter[3];
  if (joint.type === 'hinge') {
    const axis = [...joint.axis];
    const angle = 2 * Math.atan2(vec3n.dot(shorter, axis), w);
    return quatn.fromAxisAngle(axis, clamp(angle, joint.range[0], joint.range[1]));
  }
  if (joint.type !== 'ball') return quatn.identity();
  if (w >= Math.cos(joint.maxAngle / 2)) return shorter;
  // A wrist that is wrung through a half turn would jump from one limit to the other, so it is eased through rest.
  const share = joint.maxAngle <= Math.PI / 2 + 1e-9 ? Math.min(w / Math.cos((3 * Math.PI) / 8), 1) : 1;
  return quatn.fromAxisAngle(vec3n.normalize(shorter), share * joint.maxAngle);
}

export function limitJoints({ bones }: Figure, posture: Posture): void {
  for (const [bone, { joint }] of bones.entries()) {
    posture.set(limitJoint(joint, [...posture.subarray(rotationAt(bone), rotationAt(bone + 1))]), rotationAt(bone));
  }
}
