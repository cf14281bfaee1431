import { quatn, vec3n } from 'wgpu-matrix';
import { POSE_STRIDE, type Poses, posePoint } from '../../core/geometry/poses.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { boxBottom, type Posture, poseFigure, rotationAt } from '../../simulation/skeleton/kinematics.ts';
import { boxCorners } from '../../simulation/skeleton/leg.ts';
import { inFrame } from '../rig/directions.ts';
import { ARM, SIDES } from '../rig/roles.ts';
import { limitJoint } from './limits.ts';
import { blur } from './series.ts';

/** How readily the shoulder, the elbow and the wrist give way. A hand lies flat before its arm is lifted. */
const GIVE = [1, 2, 12];
/** Keeps a limb that points straight down from swinging wildly, m². */
const DAMPING = 0.01;
const ROUNDS = 12;
const UP = [0, 1, 0];

/** Each arm's three bones, from the trunk outwards. */
export function armsOf({ bones }: Figure): number[][] {
  const arms = SIDES.map((side) => ARM.map((part) => bones.findIndex(({ role }) => role === `${side}${part}`)));
  return arms.filter((arm) => !arm.includes(-1));
}

/**
 * Bends the arms out of the floor, so that a body of other proportions does not lie propped up on its fingertips.
 * @param floor Its height in each frame. @param reach Frames each way over which the bends are smoothed.
 */
export function clearArms(figure: Figure, frames: readonly Posture[], floor: readonly number[], reach: number) {
  const cleared = frames.map((frame) => frame.slice());
  for (const arm of armsOf(figure)) {
    const lifted = frames.map((frame, i) => liftArm(figure, arm, frame.slice(), floor[i]));
    for (const at of arm.map(rotationAt)) {
      const own = (posture: Posture) => [...posture.subarray(at, at + 4)];
      const turns = frames.map((frame, i) => quatn.multiply(own(lifted[i]), quatn.conjugate(own(frame))));
      const parts = [0, 1, 2].map((k) =>
        blur(
          turns.map((turn) => turn[k] * Math.sign(turn[3])),
          reach,
        ),
      );
      for (const [i, frame] of cleared.entries()) {
        const axis = parts.map((part) => part[i]);
        if (vec3n.length(axis) < 1e-9) continue;
        frame.set(quatn.multiply([...axis, Math.sqrt(1 - vec3n.lengthSq(axis))], own(frame)), at);
      }
    }
  }
  return cleared;
}

/** Damped least squares on the height of the arm's lowest corner. */
function liftArm(figure: Figure, arm: readonly number[], posture: Posture, floor: number): Posture {
  const { bones } = figure;
  for (let round = 0; round < ROUNDS; round++) {
    const poses = poseFigure(figure, posture);
    const bottoms = arm.map((bone) => boxBottom(figure, poses, bone));
    const depth = floor - Math.min(...bottoms);
    if (depth < 1e-3) break;
    const chain = arm.slice(0, bottoms.indexOf(Math.min(...bottoms)) + 1);
    const end = chain[chain.length - 1];
    const corners = boxCorners(bones[end].box).map((corner) => posePoint(poses, end, corner, [0, 0, 0]));
    const lowest = corners.reduce((a, b) => (b[1] < a[1] ? b : a));
    const slopes = chain.map((bone) => slopeAt(figure, poses, bone, lowest));
    const ease = slopes.reduce((sum, slope, i) => sum + GIVE[i] * vec3n.lengthSq(slope), DAMPING);
    for (const [i, bone] of chain.entries()) {
      const angle = (0.5 * GIVE[i] * vec3n.length(slopes[i]) * depth) / ease;
      const turn = quatn.normalize(quatn.fromAxisAngle(vec3n.normalize(slopes[i]), angle));
      const own = [...posture.subarray(rotationAt(bone), rotationAt(bone + 1))];
      posture.set(limitJoint(bones[bone].joint, quatn.multiply(turn, own)), rotationAt(bone));
    }
  }
  return posture;
}

/** Metres that a point rises for a radian at a bone's joint, about each of its parent's axes. */
function slopeAt({ bones }: Figure, poses: Poses, bone: number, point: number[]): number[] {
  const { joint, parent } = bones[bone];
  const lever = vec3n.subtract(point, posePoint(poses, bone, joint.centre, [0, 0, 0]));
  const slope = inFrame(vec3n.cross(lever, UP), [
    ...poses.subarray(parent * POSE_STRIDE + 3, (parent + 1) * POSE_STRIDE),
  ]);
  return joint.type === 'hinge' ? vec3n.scale([...joint.axis], vec3n.dot(slope, [...joint.axis])) : slope;
}
