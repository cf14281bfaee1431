import { vec3d } from 'wgpu-matrix';
import * as L from '../../../shaders/skin-layout.ts';
import { smoothstep } from '../../core/math.ts';

/** Where two parts of a body close on each other, as a knee does. It is in the bind pose, and its directions are units. */
export interface Fold {
  readonly sides: readonly [FoldSide, FoldSide];
  /** From the first side towards the second, as they close. */
  readonly inward: readonly number[];
  /** Its plane's share of the angle from the first side to the second, and the metres by which it lies nearer the first. */
  readonly tilt: number;
  readonly shift: number;
  /** Radians between the two sides at which it begins to act, and at which it acts in full. */
  readonly closing: readonly [number, number];
}

export interface FoldSide {
  /** Of the mesh's rig. */
  readonly bone: number;
  readonly joint: readonly number[];
  /** Away from the joint. */
  readonly axis: readonly number[];
}

/** Sines of the angle by which a side may pass the other, before the fold begins to let go and until it has. */
const PASSING = [0.2, 0.55] as const;

const [joint, other, axis, otherAxis, inward, across, normal] = Array.from({ length: 7 }, () => vec3d.create());

/**
 * Writes each fold's plane of contact.
 * @param bones As `writeBones` leaves them.
 */
export function writeFolds(folds: readonly Fold[], bones: Float32Array, out: Float32Array): void {
  for (let index = 0; index < folds.length; index++) {
    const { sides, closing, tilt, shift } = folds[index];
    const [first, second] = sides;
    carry(bones, first.bone, first.joint, 1, joint);
    vec3d.midpoint(joint, carry(bones, second.bone, second.joint, 1, other), joint);
    carry(bones, first.bone, first.axis, 0, axis);
    carry(bones, second.bone, second.axis, 0, otherAxis);
    vec3d.cross(axis, carry(bones, first.bone, folds[index].inward, 0, inward), across);
    const angle = openingOf(axis, inward, otherAxis);
    vec3d.addScaled(vec3d.scale(axis, Math.sin(tilt * angle), normal), inward, -Math.cos(tilt * angle), normal);
    const at = 4 * L.FOLD_STRIDE * index;
    out.set(normal, at + 4 * L.FOLD_PLANE);
    out[at + 4 * L.FOLD_PLANE + 3] = vec3d.dot(normal, joint) + shift * Math.cos(tilt * angle);
    const passing = smoothstep(PASSING[0], PASSING[1], Math.abs(vec3d.dot(across, otherAxis)));
    out[at + 4 * L.FOLD_STRENGTH] = smoothstep(closing[0], closing[1], angle) * (1 - passing);
  }
}

/** Radians from the first side's axis, through `inward`, to the second's: π for a straight limb, and below 0 if they cross. */
export function openingOf(axis: Float64Array, inward: Float64Array, otherAxis: Float64Array): number {
  const angle = Math.atan2(vec3d.dot(otherAxis, inward), vec3d.dot(otherAxis, axis));
  return angle < -Math.PI / 2 ? angle + 2 * Math.PI : angle;
}

/** A point if `w` is 1, and a direction if it is 0. */
function carry(bones: Float32Array, bone: number, v: readonly number[], w: 0 | 1, out: Float64Array): Float64Array {
  const at = 4 * (L.BONE_STRIDE * bone + L.BONE_MAP);
  for (let k = 0; k < 3; k++) {
    out[k] = bones[at + k] * v[0] + bones[at + 4 + k] * v[1] + bones[at + 8 + k] * v[2] + bones[at + 12 + k] * w;
  }
  return out;
}
