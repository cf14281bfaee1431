import { POSE_STRIDE, type Poses } from '../../core/geometry/poses.ts';
import { sum } from '../../core/math.ts';
import { multiply, rotate, rotationVector } from '../skeleton/rotations.ts';
import type { FleshInputs } from './learned-model.ts';

/** A bone's features are its turn on its parent, as a matrix and as a rotation vector; then up, in its own axes. */
export const [VECTOR_AT, GRAVITY_AT, BONE_FEATURES] = [9, 12, 15];
/** A muscle's, after all the bones', are products of its effort e and its strain s: s, s², s³, e, e², e s and e s². */
export const MUSCLE_FEATURES = 7;

export const muscleFeaturesAt = ({ bones }: FleshInputs, muscle: number): number =>
  BONE_FEATURES * bones.length + MUSCLE_FEATURES * muscle;

const AXES = Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1);

/** The spans of a muscle's line that cross a joint, as pairs of points, and the length of the rest. */
interface Path {
  readonly bones: Uint8Array;
  readonly offsets: Float64Array;
  readonly fixedLength: number;
}

function crossingsOf({ bones, offsets }: FleshInputs['muscles'][number]): Path {
  const spans = [...bones.keys()].slice(1);
  const ends = spans.flatMap((i) => (bones[i] === bones[i - 1] ? [] : [i - 1, i]));
  const lengthOf = (i: number) => Math.hypot(...[0, 1, 2].map((k) => offsets[3 * i + k] - offsets[3 * i - 3 + k]));
  return {
    bones: Uint8Array.from(ends, (i) => bones[i]),
    offsets: Float64Array.from(ends.flatMap((i) => offsets.slice(3 * i, 3 * i + 3))),
    fixedLength: sum(spans.filter((i) => bones[i] === bones[i - 1]).map(lengthOf)),
  };
}

/** What a learned model reads of a character. */
export class Features {
  readonly values: Float32Array;
  private readonly jointOffsets: Float64Array;
  private readonly paths: readonly Path[];
  private readonly joints: Float64Array;
  private readonly turn = new Float64Array(4);
  private readonly point = new Float64Array(3);
  private readonly last = new Float64Array(3);

  constructor(private readonly inputs: FleshInputs) {
    this.values = new Float32Array(muscleFeaturesAt(inputs, inputs.muscles.length));
    this.jointOffsets = Float64Array.from(inputs.bones.flatMap(({ offset }) => offset));
    this.paths = inputs.muscles.map(crossingsOf);
    this.joints = this.jointOffsets.map(() => 0);
  }

  /**
   * @param poses The figure's. Only their rotations count.
   * @param efforts For each of the shell's muscles.
   */
  measure(poses: Poses, efforts: Float32Array): Float32Array {
    const { inputs, values } = this;
    for (let bone = 0; bone < inputs.bones.length; bone++) this.measureBone(poses, bone);
    for (let index = 0, at = muscleFeaturesAt(inputs, 0); index < inputs.muscles.length; index++) {
      const { muscle, restLength, fibreLength } = inputs.muscles[index];
      const strain = (this.pathLength(poses, index) - restLength) / fibreLength;
      const effort = efforts[muscle];
      values[at++] = strain;
      values[at++] = strain * strain;
      values[at++] = strain * strain * strain;
      values[at++] = effort;
      values[at++] = effort * effort;
      values[at++] = effort * strain;
      values[at++] = effort * strain * strain;
    }
    return values;
  }

  private measureBone(poses: Poses, bone: number): void {
    const { values, joints, turn, point } = this;
    const { parent } = this.inputs.bones[bone];
    const [own, above, at] = [POSE_STRIDE * bone + 3, POSE_STRIDE * parent + 3, BONE_FEATURES * bone];
    rotate(poses, own, AXES, 3, point, -1);
    for (let k = 0; k < 3; k++) values[at + GRAVITY_AT + k] = point[k];
    if (parent < 0) return;
    rotate(poses, above, this.jointOffsets, 3 * bone, point);
    for (let k = 0; k < 3; k++) joints[3 * bone + k] = joints[3 * parent + k] + point[k];
    for (let k = 0; k < 4; k++) turn[k] = k < 3 ? -poses[above + k] : poses[above + k];
    multiply(turn, 0, poses, own, turn, 0);
    rotationVector(turn, 0, point, 0);
    for (let k = 0; k < 3; k++) values[at + VECTOR_AT + k] = point[k];
    for (let axis = 0; axis < 9; axis += 3) {
      rotate(turn, 0, AXES, axis, point);
      for (let k = 0; k < 3; k++) values[at + axis + k] = point[k];
    }
  }

  private pathLength(poses: Poses, muscle: number): number {
    const { joints, point, last } = this;
    const { bones, offsets } = this.paths[muscle];
    let length = this.paths[muscle].fixedLength;
    for (let i = 0; i < bones.length; i++) {
      rotate(poses, POSE_STRIDE * bones[i] + 3, offsets, 3 * i, point);
      let squared = 0;
      for (let k = 0; k < 3; k++) {
        const place = point[k] + joints[3 * bones[i] + k];
        squared += (place - last[k]) * (place - last[k]);
        last[k] = place;
      }
      if (i % 2 === 1) length += Math.sqrt(squared);
    }
    return length;
  }
}
