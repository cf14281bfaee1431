import wasm from '../../../shaders/generated/skin-wasm.ts';
import { BONE_DUAL, BONE_MAP, BONE_ROTATION, BONE_STRIDE } from '../../../shaders/skin-layout.ts';
import { POSE_STRIDE, type Poses } from '../../core/geometry/poses.ts';
import { Heap } from '../../core/heap.ts';
import { multiply, rotate } from '../skeleton/rotations.ts';

type KernelName =
  | 'addModes'
  | 'blur'
  | 'copyWords'
  | 'drape'
  | 'easeHeights'
  | 'findLifts'
  | 'findNeeds'
  | 'findTension'
  | 'relax'
  | 'finishVertices'
  | 'gather'
  | 'lift'
  | 'multiplyRows'
  | 'placeLattice'
  | 'poseVertices'
  | 'shapeShell'
  | 'shiftPoints'
  | 'smoothHeights'
  | 'spread'
  | 'unposeCarriers'
  | 'vertexNormals';

export type Kernels = Heap<KernelName>['kernels'];

type Numbers = Float32Array | Uint32Array | Int8Array;

/** The kernels of shaders/wasm/skin, with copies of some arrays in their memory. */
export interface Workspace<Arrays> {
  readonly kernels: Kernels;
  readonly buffer: ArrayBuffer;
  readonly arrays: Arrays;
  /** Where each array is, as a kernel takes it. */
  readonly at: Readonly<Record<keyof Arrays, number>>;
}

export function openWorkspace<Arrays extends Record<string, Numbers>>(given: Arrays): Workspace<Arrays> {
  // A spare quad lets a kernel load the last three floats of an array as four.
  const room = ({ byteLength }: Numbers) => 16 * Math.ceil(byteLength / 16 + 1);
  const heap = new Heap<KernelName>(
    wasm,
    Object.values(given).reduce((bytes, array) => bytes + room(array), 0),
  );
  const [arrays, at] = [{} as Record<string, Numbers>, {} as Record<string, number>];
  for (const [name, array] of Object.entries(given)) {
    const { buffer, byteOffset } = heap.take(Uint8Array, room(array));
    arrays[name] = new (array.constructor as Float32ArrayConstructor)(buffer, byteOffset, array.length);
    arrays[name].set(array);
    at[name] = byteOffset;
  }
  const { kernels, buffer } = heap;
  return { kernels, buffer, arrays: arrays as Arrays, at: at as Record<keyof Arrays, number> };
}

/** What dies away would end as a denormal float, which is slow on many processors. NaN gives 0 too. */
export const flush = (value: number): number => (Math.abs(value) > 1e-7 ? value : 0);

export const quads = (count: number): Float32Array => new Float32Array(4 * count);

/** Spreads three numbers a vertex out to a quad each. */
export function toQuads(triples: Float32Array, out = quads(triples.length / 3)): Float32Array {
  for (let i = 0, at = 0; i < triples.length; i += 3, at += 4) {
    out[at] = triples[i];
    out[at + 1] = triples[i + 1];
    out[at + 2] = triples[i + 2];
  }
  return out;
}

const turn = new Float64Array(4);
const vector = new Float64Array(3);
const AXES = Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1);

/** Writes each bone's motion from `bindPoses` to `poses`, less `origin`, which keeps float32 precise anywhere. */
export function writeBones(poses: Poses, bindPoses: Poses, origin: ArrayLike<number>, out: Float32Array): void {
  for (let o = 0, at = 0; o < poses.length; o += POSE_STRIDE, at += 4 * BONE_STRIDE) {
    for (let k = 0; k < 4; k++) turn[k] = k < 3 ? -bindPoses[o + 3 + k] : bindPoses[o + 6];
    multiply(poses, o + 3, turn, 0, turn, 0);
    for (let axis = 0; axis < 3; axis++) out.set(rotate(turn, 0, AXES, 3 * axis, vector), at + 4 * (BONE_MAP + axis));
    rotate(turn, 0, bindPoses, o, vector);
    for (let k = 0; k < 3; k++) vector[k] = poses[o + k] - origin[k] - vector[k];
    out.set(vector, at + 4 * (BONE_MAP + 3));
    out.set(turn, at + 4 * BONE_ROTATION);
    const dual = at + 4 * BONE_DUAL;
    for (let k = 0; k < 3; k++) {
      out[dual + k] =
        turn[3] * vector[k] + vector[(k + 1) % 3] * turn[(k + 2) % 3] - vector[(k + 2) % 3] * turn[(k + 1) % 3];
    }
    out[dual + 3] = -(vector[0] * turn[0] + vector[1] * turn[1] + vector[2] * turn[2]);
  }
}
