import { quatn, vec3n } from 'wgpu-matrix';
import { type Clip, keepToJoints } from '../../simulation/motion/clip.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { restPosture, rotationAt } from '../../simulation/skeleton/kinematics.ts';
import type { SourceAnimation } from '../rig/source.ts';

const METRES_A_UNIT = 0.01;
/** A figure's own rig has every joint within this of the figure's, metres. */
const SAME_PLACE = 0.04;

/** For each bone, the joint that its `bvhName` gives, or -1. Nothing unless the animation is on the figure's own rig. */
export function ownJoints({ bones }: Figure, { joints, rest }: SourceAnimation): number[] | undefined {
  const own = bones.map(({ bvhName }) => joints.findIndex(({ name }) => name === bvhName));
  if (own[0] < 0) return undefined;
  const inPlace = bones.every(({ bvhName, joint }, bone) => {
    if (own[bone] < 0) return bvhName === undefined;
    const theirs = vec3n.scale(vec3n.subtract(rest[own[bone]].position, rest[own[0]].position), METRES_A_UNIT);
    return vec3n.distance(theirs, vec3n.subtract([...joint.centre], [...bones[0].joint.centre])) < SAME_PLACE;
  });
  return inPlace || bones.every(({ role }) => !role) ? own : undefined;
}

/** Copies the rotations of a figure's own rig as they are, as MASS does. Only the strides are scaled to its legs. */
export function copyRotations(
  figure: Figure,
  source: SourceAnimation,
  joints: readonly number[],
  [first, last]: readonly [number, number],
): Clip {
  const { bones } = figure;
  const legBones = ['leftLowerLeg', 'leftFoot', 'rightLowerLeg', 'rightFoot']
    .map((role) => bones.findIndex((bone) => bone.role === role))
    .filter((bone) => joints[bone] >= 0 && joints[bones[bone].parent] >= 0);
  const legLength = (at: (bone: number) => number[]) =>
    legBones.reduce((sum, bone) => sum + vec3n.distance(at(bone), at(bones[bone].parent)), 0);
  const scale =
    legLength((bone) => [...bones[bone].joint.centre]) / legLength((bone) => source.rest[joints[bone]].position) ||
    METRES_A_UNIT;
  const frames = Array.from({ length: last - first + 1 }, (_, i) => {
    const pose = source.pose(first + i);
    const posture = restPosture(figure);
    const world: number[][] = [];
    for (const [bone, { parent }] of bones.entries()) {
      const above = world[parent] ?? quatn.identity();
      world.push(pose[joints[bone]]?.rotation ?? above);
      posture.set(quatn.multiply(quatn.conjugate(above), world[bone]), rotationAt(bone));
    }
    posture.set(vec3n.scale(pose[joints[0]].position, scale));
    return keepToJoints(figure, posture);
  });
  const driven = [...joints.keys()].filter((bone) => bone > 0 && joints[bone] >= 0);
  return { frameTime: source.frameTime, frames, loop: false, driven };
}
