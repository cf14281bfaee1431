import { quatn, vec3n } from 'wgpu-matrix';
import { POSE_STRIDE, type Poses, posePoint } from '../../core/geometry/poses.ts';
import { mean } from '../../core/math.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { bendToe, boxCorners, type Leg, toeBend } from '../../simulation/skeleton/leg.ts';
import { inFrame } from '../rig/directions.ts';
import { blur, quantile, stretches } from './series.ts';

// Finds when a recorded foot is on the floor. The floor's height is unknown, and may drift.

/** One frame of a foot, in the world. */
export interface Foot {
  readonly ankle: number[];
  readonly rotation: number[];
  /** Radians by which the toes are bent up. */
  readonly bend: number;
}

/** One foot's motion, a value a frame. */
export interface FootTrajectory {
  /** Of its lowest corner, metres. */
  readonly heights: number[];
  /** How far the part of it that is lowest has moved since the frame before, metres. */
  readonly slips: number[][];
}

/** Corners share in being the lowest over about this height, metres. */
const SOFTNESS = 0.002;
/** No leap lasts twice this long, seconds. */
const FLOOR_REACH = 0.7;
/** Glitches take a foot through the floor for less than this share of the time. A sprinter is on it for longer. */
const SHARE_BELOW_FLOOR = 0.15;
/** A planted foot is within this of the floor, metres, and slower than this and a share of the body's speed, m/s. */
const PLANTED = { height: 0.08, speed: 0.35, speedShare: 0.3 };
/** Shorter contacts and shorter steps are noise, seconds. */
const BRIEFEST = 0.05;
/** Feet that slide more slowly than this are not walking on the spot, m/s. */
const SLOWEST_TREADMILL = 0.15;

/** Radians: above 0 with the heel up, and below it with the toes up. */
export function pitchOf(rotation: number[]): number {
  const [, y, z] = inFrame([0, 1, 0], rotation);
  return Math.atan2(-z, y);
}

/** Its toes are bent as they would be on the floor. */
export function footOf({ bones }: Figure, leg: Leg, poses: Poses): Foot {
  const { foot } = leg;
  const rotation = [...poses.subarray(foot * POSE_STRIDE + 3, (foot + 1) * POSE_STRIDE)];
  const bend = toeBend(leg, pitchOf(rotation));
  return { ankle: posePoint(poses, foot, bones[foot].joint.centre, [0, 0, 0]), rotation, bend };
}

export function traceFoot({ bones }: Figure, leg: Leg, feet: readonly Foot[]): FootTrajectory {
  const ankle = [...bones[leg.foot].joint.centre];
  const from = (bone: number, centre: number[]) => boxCorners(bones[bone].box).map((at) => vec3n.subtract(at, centre));
  const sole = from(leg.foot, ankle);
  const toes = leg.toes.map(({ bone, hinge }) => ({
    hinge,
    base: vec3n.subtract([...hinge.centre], ankle),
    corners: from(bone, [...hinge.centre]),
  }));
  const path: FootTrajectory = { heights: [], slips: [] };
  let before: number[][] | undefined;
  for (const { ankle: place, rotation, bend } of feet) {
    const bent = toes.flatMap(({ hinge, base, corners }) => {
      const turn = quatn.copy(bendToe(hinge, bend));
      return corners.map((corner) => vec3n.add(base, vec3n.transformQuat(corner, turn)));
    });
    const corners = [...sole, ...bent].map((corner) => vec3n.add(place, vec3n.transformQuat(corner, rotation)));
    const earlier = before ?? corners;
    const lows = corners.map(([, y], i) => (y + earlier[i][1]) / 2);
    const lowest = Math.min(...lows);
    const weights = lows.map((y) => Math.exp((lowest - y) / SOFTNESS));
    const slip = [0, 1, 2].map((k) => mean(corners.map((corner, i) => weights[i] * (corner[k] - earlier[i][k]))));
    path.heights.push(Math.min(...corners.map(([, y]) => y)));
    path.slips.push(vec3n.divScalar(slip, mean(weights)));
    before = corners;
  }
  path.slips[0] = path.slips[1];
  return path;
}

/** The floor's height in each frame, under whatever is lowest near that time. */
export function findFloor(
  paths: readonly FootTrajectory[],
  otherHeights: readonly number[],
  frameTime: number,
): number[] {
  // A hand or a knee is less sure to be on it than a foot.
  const lowest = otherHeights.map((other, i) => Math.min(other + 0.1, ...paths.map(({ heights }) => heights[i])));
  const reach = Math.ceil(FLOOR_REACH / frameTime);
  const stride = Math.ceil(reach / 8);
  const levels = Array.from({ length: Math.ceil(lowest.length / stride) }, (_, k) =>
    quantile(lowest.slice(Math.max(k * stride - reach, 0), k * stride + reach + 1), SHARE_BELOW_FLOOR),
  );
  return lowest.map((_, i) => levels[Math.floor(i / stride)]);
}

/** For each of two feet, whether it is planted in each frame. @param speeds The body's over the floor, m/s. */
export function findContacts(
  paths: readonly FootTrajectory[],
  floor: readonly number[],
  speeds: readonly number[],
  frameTime: number,
) {
  const briefest = BRIEFEST / frameTime;
  const relativeSpeeds = paths.map(({ slips }) => {
    const [x, y, z] = [0, 1, 2].map((k) =>
      blur(
        slips.map((slip) => slip[k] / frameTime),
        briefest / 2,
      ),
    );
    return speeds.map((speed, i) => Math.hypot(x[i], y[i], z[i]) / (PLANTED.speed + PLANTED.speedShare * speed));
  });
  const contacts = paths.map(({ heights }, side) =>
    dropBrief(
      heights.map((height, i) => height - floor[i] < PLANTED.height && relativeSpeeds[side][i] < 1),
      briefest,
    ),
  );
  // While the other foot stands, one that has half that speed is still landing, or already leaving.
  for (const [side, planted] of contacts.entries()) {
    const isLoose = (i: number) => relativeSpeeds[side][i] > 0.5 && contacts[1 - side][i];
    for (const [start, end] of stretches(planted)) {
      const most = Math.min((end - start) / 8, briefest);
      for (let i = start; start > 0 && i < start + most && isLoose(i); i++) planted[i] = false;
      for (let i = end - 1; end < planted.length && i >= end - most && isLoose(i); i--) planted[i] = false;
    }
  }
  addPivots(paths, contacts, floor, frameTime);
  return contacts;
}

function dropBrief(planted: boolean[], frames: number): boolean[] {
  for (const state of [false, true]) {
    for (const [start, end] of stretches(planted.map((is) => is === state))) {
      if (start > 0 && end < planted.length && end - start + 0.5 < frames) planted.fill(!state, start, end);
    }
  }
  return planted;
}

/** A body with no planted foot must be in flight. If its feet only skim the floor for long, the lower one is pivoting. */
function addPivots(
  paths: readonly FootTrajectory[],
  contacts: boolean[][],
  floor: readonly number[],
  frameTime: number,
): void {
  for (const [start, end] of stretches(floor.map((_, i) => contacts.every((planted) => !planted[i])))) {
    const rises = paths.map(({ heights }) => heights.slice(start, end).map((height, i) => height - floor[start + i]));
    const tops = rises.map((heights) => quantile(heights, 1));
    const lower = tops.indexOf(Math.min(...tops));
    // One who leaps for this long rises g t² / 8.
    if (tops[lower] < Math.min((9.81 * ((end - start) * frameTime) ** 2) / 8, PLANTED.height))
      contacts[lower].fill(true, start, end);
  }
}

/** The velocity at which the floor runs under a clip that walks on the spot, m/s. Otherwise nothing. */
export function findTreadmill(
  paths: readonly FootTrajectory[],
  floor: readonly number[],
  frameTime: number,
): number[] | undefined {
  const velocities = floor.flatMap((level, i) => {
    const [{ heights, slips }] = paths.toSorted((a, b) => a.heights[i] - b.heights[i]);
    return heights[i] - level < PLANTED.height / 2 ? [[slips[i][0] / frameTime, 0, slips[i][2] / frameTime]] : [];
  });
  const axes = [0, 1, 2].map((k) => velocities.map((velocity) => velocity[k]));
  const treadmill = axes.map((values) => quantile(values, 0.5));
  const speed = vec3n.length(treadmill);
  const carried = velocities.filter((velocity) => vec3n.distance(velocity, treadmill) < 0.7 * speed);
  return speed > SLOWEST_TREADMILL && carried.length > 0.6 * velocities.length ? treadmill : undefined;
}
