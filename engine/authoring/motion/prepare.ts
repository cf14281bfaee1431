import { quatd, vec3d } from 'wgpu-matrix';
import { mean, sum } from '../../core/math.ts';
import { blendPostures, type Clip, clipSeconds, samplePosture, shiftClip } from '../../simulation/motion/clip.ts';
import type { Motion } from '../../simulation/motion/motion.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { floorClearance, type Posture, rotationAt } from '../../simulation/skeleton/kinematics.ts';
import { mirrorBones, mirrorPosture } from '../../simulation/skeleton/mirror.ts';
import { fromRotationVector, multiply, turnBetween } from '../../simulation/skeleton/rotations.ts';
import { balanceClip } from './balance-clip.ts';

/** What is left out is judged from the clip. */
export interface MotionOptions {
  readonly loop?: boolean;
  readonly symmetric?: boolean;
  /** False lets each pass of a loop start as high as the last ended, as on stairs. */
  readonly ground?: boolean;
  /** For a recording that stays in place: whether its `target` pivots and spins more gently than it does. */
  readonly easePivots?: boolean;
  /** Whether it is to pose a skeleton, and so needs no `target` of its own. */
  readonly posed?: boolean;
}

/** A clip loops if every joint ends within this of where it began, radians. A whole body's arms matter less. */
const LOOP_GAP = { most: 0.45, arms: 1.05 };
/** A loop is symmetric if its halves differ, once mirrored, by less than this share of what they do unmirrored. */
const SYMMETRY_GAP = 0.6;
/** A figure that goes further forward than this is headed by its travel, not by its hips, metres. */
export const LEAST_TRAVEL = 0.3;
/** The width of the bell that smooths a target, seconds. A recording that stays in place has no heel strike to keep sharp. */
const SMOOTHING = { usual: 1 / 60, balanced: 0.035 };
/** Balance cannot be judged over less than this, seconds. */
const SHORTEST_BALANCED = 0.5;

export function prepareMotion(figure: Figure, clip: Clip, options: MotionOptions = {}): Motion {
  const { loop = endsAsItBegan(figure, clip) } = options;
  const stands = figure.bones[0].joint.type === 'free';
  const adrift = stands && !clip.placed;
  const headed = { ...(adrift ? headAlongZ(clip) : clip), loop };
  const closed = loop ? closeLoop(headed, options.ground === false) : headed;
  const reference = adrift ? standAtOrigin(figure, closed) : closed;
  if (options.posed) return { reference, target: reference, symmetric: false };
  const twins = loop && stands && options.symmetric !== false ? mirrorBones(figure) : undefined;
  const symmetric = twins !== undefined && (options.symmetric ?? looksSymmetric(reference, twins));
  const even = symmetric ? symmetrise(figure, reference, twins) : reference;
  const balanced = clip.grounded && !travels(even) && clipSeconds(even) >= SHORTEST_BALANCED;
  const target = balanced
    ? balanceClip(figure, smooth(even, SMOOTHING.balanced), options.easePivots)
    : smooth(even, SMOOTHING.usual);
  return { reference, target, symmetric };
}

export function travels(clip: Clip): boolean {
  return Math.abs(lastFrame(clip)[2] - clip.frames[0][2]) > LEAST_TRAVEL;
}

export function endsAsItBegan({ bones }: Figure, clip: Clip): boolean {
  const isArm = (bone: number) => bones[0].joint.type === 'free' && /Arm$|Hand$/.test(bones[bone].role ?? '');
  return jointGaps(clip.frames[0], lastFrame(clip)).every((gap, bone) => gap < LOOP_GAP[isArm(bone) ? 'arms' : 'most']);
}

export function headAlongZ(clip: Clip): Clip {
  const [first] = clip.frames;
  // The line of the hips shows this also for a body that is bent over, or lying.
  const facing = vec3d.cross(vec3d.transformQuat([1, 0, 0], first.subarray(rotationAt(0))), [0, 1, 0]);
  const travel = vec3d.subtract(lastFrame(clip), first);
  const [x, , z] = vec3d.dot(travel, facing) > LEAST_TRAVEL ? travel : facing;
  const turn = quatd.fromAxisAngle([0, 1, 0], -Math.atan2(x, z));
  const frames = clip.frames.map((frame) => {
    const turned = frame.slice();
    vec3d.transformQuat(frame, turn, turned);
    multiply(turn, 0, frame, rotationAt(0), turned, rotationAt(0));
    return turned;
  });
  return { ...clip, frames };
}

/** Spreads the gap between the last frame and the first over the whole pass. @param climbs Whether it keeps its rise. */
export function closeLoop(clip: Clip, climbs = false): Clip {
  const [first, last] = [clip.frames[0], lastFrame(clip)];
  const [gap, part] = [new Float64Array(3), new Float64Array(4)];
  const frames = clip.frames.map((frame, index) => {
    const share = index / (clip.frames.length - 1);
    const closed = frame.slice();
    if (!climbs) closed[1] += share * (first[1] - last[1]);
    for (let o = rotationAt(0); o < frame.length; o += 4) {
      turnBetween(last, o, first, o, gap, 0);
      fromRotationVector(gap, share, part, 0);
      multiply(frame, o, part, 0, closed, o);
    }
    return closed;
  });
  return { ...clip, frames };
}

/** The median clearance ignores jumps and stray frames. */
function standAtOrigin(figure: Figure, clip: Clip): Clip {
  const { frames } = clip;
  const clearances = Float64Array.from(frames, (frame) => floorClearance(figure, frame)).sort();
  return startAtOrigin(clip, -clearances[frames.length >> 1]);
}

/** The sideways sway is centred, so that it can be mirrored. */
export function startAtOrigin(clip: Clip, lift = 0): Clip {
  const { frames } = clip;
  const meanX = mean(frames.map(([x]) => x));
  return shiftClip(clip, [-meanX, lift, -frames[0][2]]);
}

function looksSymmetric(clip: Clip, twins: readonly number[]): boolean {
  let [mirrored, plain] = [0, 0];
  for (const [index, frame] of clip.frames.entries()) {
    const later = halfCycleLater(clip, index);
    mirrored += Math.hypot(...jointGaps(frame, mirrorPosture(later, twins)));
    plain += Math.hypot(...jointGaps(frame, later));
  }
  return mirrored < SYMMETRY_GAP * plain;
}

/** The mirrored policy steers nothing above the chest, so the arms and head keep their own lopsidedness. */
function symmetrise({ bones }: Figure, clip: Clip, twins: readonly number[]): Clip {
  const upper = (bone: number): boolean =>
    bone > 0 && (bones[bones[bone].parent].role === 'chest' || upper(bones[bone].parent));
  const kept = [...bones.keys()].filter(upper).map(rotationAt);
  const stride = lastFrame(clip)[2] - clip.frames[0][2];
  const frames = clip.frames.map((frame, index) => {
    const image = mirrorPosture(halfCycleLater(clip, index), twins);
    image[2] -= stride / 2;
    for (const o of kept) image.set(frame.subarray(o, o + 4), o);
    return blendPostures([frame, image], [0.5, 0.5]);
  });
  return { ...clip, frames };
}

function smooth(clip: Clip, seconds: number): Clip {
  const sigmas = Array.from({ length: 13 }, (_, i) => (i - 6) / 2);
  const bell = sigmas.map((sigma) => Math.exp((-sigma * sigma) / 2));
  const total = sum(bell);
  const weights = bell.map((weight) => weight / total);
  const frames = clip.frames.map((_, index) => {
    const around = sigmas.map((sigma) => samplePosture(clip, index * clip.frameTime + sigma * seconds));
    return blendPostures(around, weights);
  });
  return { ...clip, frames };
}

function halfCycleLater(clip: Clip, frame: number): Posture {
  return samplePosture(clip, frame * clip.frameTime + clipSeconds(clip) / 2);
}

function lastFrame({ frames }: Clip): Posture {
  return frames[frames.length - 1];
}

/** The angle between the two postures at each bone. */
function jointGaps(a: Posture, b: Posture): number[] {
  const turn = new Float64Array(3);
  const gaps: number[] = [];
  for (let o = rotationAt(0); o < a.length; o += 4) {
    turnBetween(a, o, b, o, turn, 0);
    gaps.push(vec3d.length(turn));
  }
  return gaps;
}
