import { quatd, vec3d } from 'wgpu-matrix';
import { InputError } from '../../core/errors.ts';
import { POSE_STRIDE, type Poses, posePoint } from '../../core/geometry/poses.ts';
import { clamp } from '../../core/math.ts';
import { findBone } from '../skeleton/edits.ts';
import type { Figure } from '../skeleton/figure.ts';
import type { Body, BodyMuscle, Rig, RigBone } from './body.ts';

/** A foot this much higher than the other, in metres, has 1/e of its say in the body's height. */
const STANCE_HEIGHT = 0.06;

const REBUILD = 'Build the body against this figure.';

/** For each of the body's muscles, the indices of the figure's lines that drive it. */
export function mapLines(
  body: { readonly muscles: readonly Pick<BodyMuscle, 'name' | 'lines'>[] },
  figure: Figure,
): number[][] {
  const indices = new Map(figure.lines.map(({ name }, index) => [name, index]));
  return body.muscles.map((muscle) =>
    muscle.lines.map((line) => {
      const index = indices.get(line);
      if (index !== undefined) return index;
      throw new InputError(`muscle ${muscle.name}`, `the figure has no line muscle "${line}"`, REBUILD);
    }),
  );
}

/**
 * Returns a function that poses the body's rig like the figure, without allocating.
 * Rotations are copied joint by joint, so the rig keeps its own proportions and its joints never part.
 */
export function createRetargeter({ rig }: Pick<Body, 'rig'>, figure: Figure): (figurePoses: Poses, out: Poses) => void {
  const joints = linkJoints(rig, figure);
  const plantFeet = createFootPlanter(rig, figure, joints);
  const rootCentre = figure.bones[joints[0].source].joint.centre;
  const centre = vec3d.create();
  return (figurePoses, out) => {
    for (const joint of joints) steer(joint, joints[joint.bone.parent], figurePoses);
    for (let index = 0; index < joints.length; index++) {
      const { bone } = joints[index];
      if (index === 0) posePoint(figurePoses, joints[0].source, rootCentre, centre);
      else posePoint(out, bone.parent, bone.centre, centre);
      setPose(out, index, withRhythm(joints[index], joints), joints[index].centre, centre);
    }
    plantFeet(figurePoses, out);
  };
}

/** Writes the pose that turns a bone by `rotation` and takes its `restPoint` to `point`. */
export function setPose(
  out: Poses,
  bone: number,
  rotation: Float64Array,
  restPoint: Float64Array,
  point: Float64Array,
) {
  vec3d.sub(point, vec3d.transformQuat(restPoint, rotation, v0), v0);
  out.set(v0, bone * POSE_STRIDE);
  out.set(rotation, bone * POSE_STRIDE + 3);
}

interface LinkedJoint {
  readonly bone: RigBone;
  /** The figure bone that it or, failing that, its nearest ancestor follows. */
  readonly source: number;
  /** The figure bone against which the turn of `source` is measured; -1 for the world. */
  readonly base: number;
  readonly centre: Float64Array;
  readonly tPose: Float64Array;
  readonly fromTPose: Float64Array;
  /** Both in the figure's zero pose, pointing the same way. */
  readonly hinge?: { readonly ownAxis: Float64Array; readonly figureAxis: Float64Array; readonly share: number };
  /** This frame's rotation in world space, before any rhythm. */
  readonly rotation: Float64Array;
}

function linkJoints(rig: Rig, figure: Figure): LinkedJoint[] {
  const joints: LinkedJoint[] = [];
  for (const bone of rig.bones) {
    const base = joints[bone.parent]?.source ?? -1;
    const source = bone.follows ? findBone(figure, bone.follows, `bone ${bone.name}`) : base;
    const tPose = Float64Array.from(bone.tPose);
    let hinge: LinkedJoint['hinge'];
    if (bone.hinge) {
      const { joint } = figure.bones[source];
      const ownAxis = vec3d.transformQuat([...bone.hinge.axis], tPose);
      const figureAxis = joint.type === 'hinge' ? vec3d.normalize([...joint.axis]) : ownAxis;
      if (vec3d.dot(ownAxis, figureAxis) < 0) vec3d.negate(ownAxis, ownAxis);
      hinge = { ownAxis, figureAxis, share: bone.hinge.share };
    }
    const centre = Float64Array.from(bone.centre);
    joints.push({
      bone,
      source,
      base,
      centre,
      tPose,
      fromTPose: quatd.conjugate(tPose),
      hinge,
      rotation: quatd.create(),
    });
  }
  return joints;
}

const [q0, q1] = [quatd.create(), quatd.create()];
const [v0, v1] = [vec3d.create(), vec3d.create()];

/** With A a bone's T-pose rotation and L the figure joint's turn: Q = Q_parent A_parent⁻¹ L A. */
function steer({ source, base, tPose, hinge, rotation }: LinkedJoint, parent: LinkedJoint | undefined, poses: Poses) {
  const turn = readRotation(poses, source, q0);
  if (parent) quatd.mul(quatd.conjugate(readRotation(poses, base, q1), q1), turn, turn);
  if (hinge) {
    const angle = 2 * Math.atan(vec3d.dot(turn, hinge.figureAxis) / turn[3]);
    quatd.fromAxisAngle(hinge.ownAxis, hinge.share * angle, turn);
  }
  quatd.mul(turn, tPose, rotation);
  if (parent) quatd.mul(quatd.mul(parent.rotation, parent.fromTPose, q1), rotation, rotation);
}

function withRhythm({ bone: { rhythm }, rotation }: LinkedJoint, joints: readonly LinkedJoint[]): Float64Array {
  if (!rhythm) return rotation;
  v0.set(rhythm.shaft);
  vec3d.transformQuat(v0, joints[rhythm.bone].rotation, v1);
  const cosine = vec3d.dot(vec3d.transformQuat(v0, rotation, v0), v1);
  const swing = Math.acos(clamp(cosine, -1, 1));
  v0.set(rhythm.axis);
  return quatd.mul(rotation, quatd.fromAxisAngle(v0, rhythm.share * Math.max(0, swing - rhythm.from), q0), q0);
}

function readRotation(poses: Poses, bone: number, out: Float64Array): Float64Array {
  for (let i = 0; i < 4; i++) out[i] = poses[bone * POSE_STRIDE + 3 + i];
  return out;
}

/** Shifts the whole rig by its feet's mean miss. In height the lower foot counts for more, as it bears the weight. */
function createFootPlanter(rig: Rig, figure: Figure, joints: readonly LinkedJoint[]) {
  const feet = rig.feet.map((foot) => {
    const { source, centre } = joints[foot];
    const ankle = figure.bones[source].joint.centre;
    // The points under the two ankles that touch the floor.
    return {
      foot,
      source,
      sole: [centre[0], 0, centre[2]],
      figureSole: [ankle[0], soleHeight(figure, source), ankle[2]],
    };
  });
  const shift = vec3d.create();
  return (figurePoses: Poses, out: Poses): void => {
    if (feet.length === 0) return;
    const reference = posePoint(figurePoses, feet[0].source, feet[0].figureSole, v0)[1];
    let totalSay = 0;
    shift.fill(0);
    for (const { foot, source, sole, figureSole } of feet) {
      const say = Math.exp((reference - posePoint(figurePoses, source, figureSole, v0)[1]) / STANCE_HEIGHT);
      vec3d.sub(v0, posePoint(out, foot, sole, v1), v0);
      v0[1] *= say;
      vec3d.add(shift, v0, shift);
      totalSay += say;
    }
    for (let o = 0; o < joints.length * POSE_STRIDE; o += POSE_STRIDE) {
      out[o] += shift[0] / feet.length;
      out[o + 1] += shift[1] / totalSay;
      out[o + 2] += shift[2] / feet.length;
    }
  };
}

/** The lowest corner of the bone's box in the zero pose. */
function soleHeight(figure: Figure, bone: number): number {
  const { centre, size, rotation } = figure.bones[bone].box;
  const up = vec3d.transformQuat([0, 1, 0], quatd.conjugate([...rotation]));
  return centre[1] - size.reduce((reach, edge, axis) => reach + Math.abs(edge * up[axis]) / 2, 0);
}
