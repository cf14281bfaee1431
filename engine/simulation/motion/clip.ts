import { clamp } from '../../core/math.ts';
import type { Figure } from '../skeleton/figure.ts';
import { type MotionState, type Posture, rotationAt, velocityBetween } from '../skeleton/kinematics.ts';
import { along, fromRotationVector, rotationVector } from '../skeleton/rotations.ts';

/** A motion of one figure. Plain data. */
export interface Clip {
  /** Seconds between frames. */
  readonly frameTime: number;
  /** At least two. */
  readonly frames: readonly Posture[];
  /** Whether it repeats, each pass going on from where the last one ended. If not, it holds its last frame. */
  readonly loop: boolean;
  /** The bones below the root that it moves. The others stay at rest on their parents. */
  readonly driven: readonly number[];
  /** Whether its heading and height are already right, so that nothing may turn it or put it on the floor. */
  readonly placed?: boolean;
  /** Whether it was recorded on ground that is not flat, and has kept that ground's heights. */
  readonly ownHeights?: boolean;
  /** Whether it is a recording that has been put on the floor, and so may be out of balance on this figure. */
  readonly grounded?: boolean;
}

export function clipSeconds({ frames, frameTime }: Clip): number {
  return (frames.length - 1) * frameTime;
}

/** How far through its pass the clip is, from 0 to 1. */
export function clipPhase(clip: Clip, time: number): number {
  const passes = time / clipSeconds(clip);
  return clip.loop ? passes - Math.floor(passes) : clamp(passes, 0, 1);
}

export function samplePosture(clip: Clip, time: number, out: Posture = clip.frames[0].slice()): Posture {
  const { frames } = clip;
  const last = frames.length - 1;
  const position = clipPhase(clip, time) * last;
  const frame = Math.min(Math.floor(position), last - 1);
  mixPostures(frames[frame], frames[frame + 1], position - frame, out);
  const passes = clip.loop ? Math.floor(time / clipSeconds(clip)) : 0;
  for (let k = 0; k < 3; k++) out[k] += passes * (frames[last][k] - frames[0][k]);
  return out;
}

let earlier = new Float64Array(0);

/** The posture at `time`, with velocities by central differences. */
export function sampleClip(clip: Clip, time: number, { posture, velocity }: MotionState): void {
  if (earlier.length < posture.length) earlier = new Float64Array(posture.length);
  const start = clip.loop ? time - clip.frameTime : Math.max(time - clip.frameTime, 0);
  const end = time + clip.frameTime;
  earlier.set(samplePosture(clip, start, posture));
  velocityBetween(earlier, samplePosture(clip, end, posture), end - start, velocity);
  samplePosture(clip, time, posture);
}

/** The weighted mean of postures that are near each other. The weights sum to 1. */
export function blendPostures(postures: readonly Posture[], weights: readonly number[]): Posture {
  const sum = new Float64Array(postures[0].length);
  for (const [i, posture] of postures.entries()) addPosture(sum, posture, weights[i]);
  normalisePosture(sum);
  return sum;
}

/** Goes from `a` at a share of 0 to `b` at 1. */
export function mixPostures(a: Posture, b: Posture, share: number, out: Posture): Posture {
  out.fill(0);
  addPosture(out, a, 1 - share);
  addPosture(out, b, share);
  normalisePosture(out);
  return out;
}

/** Drops what the figure's joints cannot do: a hinge keeps the turn about its axis, and a fixed joint nothing. */
export function keepToJoints({ bones }: Figure, posture: Posture): Posture {
  const turn = new Float64Array(3);
  for (const [bone, { joint }] of bones.entries()) {
    if (joint.type === 'fixed') posture.set([0, 0, 0, 1], rotationAt(bone));
    if (joint.type !== 'hinge') continue;
    rotationVector(posture, rotationAt(bone), turn, 0);
    fromRotationVector(joint.axis, along(joint.axis, turn, 0), posture, rotationAt(bone));
  }
  if (bones[0].joint.type === 'fixed') posture.set(bones[0].joint.centre);
  return posture;
}

export function shiftClip(clip: Clip, shift: readonly number[]): Clip {
  return { ...clip, frames: clip.frames.map((frame) => frame.map((value, i) => (i < 3 ? value + shift[i] : value))) };
}

function addPosture(sum: Posture, posture: Posture, weight: number): void {
  for (let k = 0; k < 3; k++) sum[k] += weight * posture[k];
  for (let o = rotationAt(0); o < sum.length; o += 4) {
    // q and -q are the same rotation: add the one on the side of the sum so far.
    const side = sum[o] * posture[o] + sum[o + 1] * posture[o + 1] + sum[o + 2] * posture[o + 2];
    const signed = side + sum[o + 3] * posture[o + 3] < 0 ? -weight : weight;
    for (let k = o; k < o + 4; k++) sum[k] += signed * posture[k];
  }
}

function normalisePosture(q: Posture): void {
  for (let o = rotationAt(0); o < q.length; o += 4) {
    const scale = 1 / Math.sqrt(q[o] * q[o] + q[o + 1] * q[o + 1] + q[o + 2] * q[o + 2] + q[o + 3] * q[o + 3]);
    for (let k = o; k < o + 4; k++) q[k] *= scale;
  }
}
