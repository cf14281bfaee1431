import { quatn, vec3n } from 'wgpu-matrix';
import type { Poses } from '../../core/geometry/poses.ts';
import { mean, smoothstep } from '../../core/math.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { type Leg, soleCorners, toeBend } from '../../simulation/skeleton/leg.ts';
import { angleAbout, DEGREE } from '../rig/directions.ts';
import { type Foot, footOf, pitchOf, traceFoot } from './foot-contacts.ts';
import { easePivots } from './pivots.ts';
import { blur, roundCycle, runningLeast, smoothBelow, stretches } from './series.ts';

/** A foot is down while it is within this of the floor, metres. It takes up weight over twice this long, seconds. */
const DOWN = { height: 0.004, seconds: 0.06 };
/** One that rises less than this, metres, has not taken a step. */
const LEAST_STEP = 0.03;
/** A standing foot is laid flat below the first of these pitches, and is meant to be on tiptoe above the second. */
const ROCKING = [22 * DEGREE, 35 * DEGREE] as const;
/** It is left on its ball while it turns faster than this, rad/s. */
const PIVOTING = [1, 4] as const;
/** Where the floor pushes on a flat foot, from its heel at 0 to its ball at 1. */
const MIDFOOT = 0.62;
const UP = [0, 1, 0];

/** One frame of a foot that may be stood on. */
export interface Support {
  readonly foot: Foot;
  /** From 0 in the air to 1 when it can take the whole weight. */
  readonly bearing: number;
  /** Where the floor would push on it. */
  readonly pressure: number[];
}

/** One foot over a cycle of a grounded clip, laid flat where it only rocks. One that never steps is held by its ball. */
export function findSupports(
  figure: Figure,
  leg: Leg,
  poses: readonly Poses[],
  frameTime: number,
  eased = false,
): Support[] {
  const reach = DOWN.seconds / frameTime;
  const feet = poses.map((pose) => footOf(figure, leg, pose));
  const { heights } = traceFoot(figure, leg, feet);
  const down = heights.map(() => 1);
  for (const [start, end] of stretches(heights.map((height) => height > DOWN.height))) {
    if (Math.max(...heights.slice(start, end)) > LEAST_STEP) down.fill(0, start, end);
  }
  const bearings = roundCycle(down, (all) => blur(runningLeast(all, reach), reach));
  const settled = roundCycle(stillness(feet, frameTime), (all) => smoothBelow(all, reach));
  const sole = soleOf(figure, leg);
  const laid = feet.map((foot, i) => flatten(leg, sole, foot, bearings[i] * settled[i]));
  const flat = eased ? easePivots(leg, sole.ball, laid, down, frameTime) : laid;
  const flatHeights = traceFoot(figure, leg, flat).heights;
  const balls = flat.map((foot) => pointOf(foot, sole.ball));
  const middle = [0, 1, 2].map((k) => mean(balls.map((ball) => ball[k])));
  const steps = down.includes(0);
  return flat.map(({ ankle, rotation, bend }, i) => {
    const held = steps ? [0, 0, 0] : vec3n.subtract(middle, balls[i]);
    const foot = {
      ankle: vec3n.add(ankle, held.with(1, (1 - bearings[i]) * heights[i] - flatHeights[i])),
      rotation,
      bend,
    };
    const along = MIDFOOT + (1 - MIDFOOT) * smoothstep(0, 5 * DEGREE, bend);
    return { foot, bearing: bearings[i], pressure: pointOf(foot, vec3n.lerp(sole.heel, sole.ball, along)) };
  });
}

/** 1 for a foot that keeps its heading, and 0 for one that pivots. */
function stillness(feet: readonly Foot[], frameTime: number): number[] {
  const left = (i: number) => vec3n.transformQuat([1, 0, 0], feet[i % feet.length].rotation);
  return feet.map((_, i) => 1 - smoothstep(...PIVOTING, Math.abs(angleAbout(UP, left(i), left(i + 1))) / frameTime));
}

/** The middles of the sole's two ends, from the ankle. */
type Sole = Record<'heel' | 'ball', number[]>;

function soleOf({ bones }: Figure, { foot }: Leg): Sole {
  const lowest = soleCorners(bones[foot].box).map((corner) => vec3n.subtract(corner, [...bones[foot].joint.centre]));
  const [a, b, c, d] = lowest.sort((a, b) => a[2] - b[2]);
  return { heel: vec3n.midpoint(a, b), ball: vec3n.midpoint(c, d) };
}

function pointOf({ ankle, rotation }: Foot, fromAnkle: number[]): number[] {
  return vec3n.add(ankle, vec3n.transformQuat(fromAnkle, rotation));
}

/** Takes `share` of its pitch away, turning it about the end that is on the floor. */
function flatten(leg: Leg, sole: Sole, foot: Foot, share: number): Foot {
  const pitch = pitchOf(foot.rotation);
  const taken = pitch * share * (1 - smoothstep(...ROCKING, Math.abs(pitch)));
  const rotation = quatn.rotateX(foot.rotation, -taken);
  const pivot = pitch > 0 ? sole.ball : sole.heel;
  const ankle = vec3n.subtract(pointOf(foot, pivot), vec3n.transformQuat(pivot, rotation));
  return { ankle, rotation, bend: toeBend(leg, pitch - taken) };
}
