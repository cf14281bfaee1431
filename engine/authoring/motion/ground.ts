import { vec3d, vec3n } from 'wgpu-matrix';
import type { Poses } from '../../core/geometry/poses.ts';
import { mean } from '../../core/math.ts';
import { type Clip, clipSeconds, samplePosture } from '../../simulation/motion/clip.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import {
  boxBottom,
  floorClearance,
  type Posture,
  poseFigure,
  rotationAt,
} from '../../simulation/skeleton/kinematics.ts';
import {
  findLeg,
  hipHeadroom,
  hipPosition,
  type Leg,
  legSpan,
  liftFoot,
  moveFoot,
  soleHeight,
} from '../../simulation/skeleton/leg.ts';
import { SIDES } from '../rig/roles.ts';
import { armsOf, clearArms } from './clear-arms.ts';
import { type Foot, findContacts, findFloor, findTreadmill, footOf, traceFoot } from './foot-contacts.ts';
import { limitJoints } from './limits.ts';
import { lockFoot } from './lock-foot.ts';
import { closeLoop, headAlongZ, LEAST_TRAVEL, startAtOrigin } from './prepare.ts';
import { blur, bridge, smoothBelow, stretches } from './series.ts';

/** Feet are planted in frames no further apart than this, seconds, as they slide a little in between. */
const LONGEST_FRAME = 1 / 59;
/** The root follows the floor over this long each way, seconds. What is quicker is left to the legs. */
const FLOOR_SECONDS = 0.2;
/** A loop is worked on with this long of itself before and after, seconds, so that its ends come out alike. */
const LOOP_MARGIN = 1.5;
/** A nearly straight knee snaps for a millimetre of reach. So a knee keeps this many radians, and this share of its bend. */
const KEPT_BEND = { least: 0.05, share: 0.85 };
/** For this share of a contact at each end, and at most this many frames, a foot may fall short of the floor. */
const LANDING = { share: 0.05, frames: 4 };
/** A clip whose hips go more slowly than this may be walking on the spot, m/s. */
const ON_THE_SPOT = 0.15;

/**
 * Puts a recorded clip on the floor, from the origin along +Z, with planted feet that stay where they are. One that walks
 * on the spot is given the travel that its feet show.
 */
export function groundClip(figure: Figure, recorded: Clip, loop: boolean, place: string): Clip {
  const legs = SIDES.map((side) => findLeg(figure, side, place));
  const headed = { ...headAlongZ(addTravel(figure, legs, refine(recorded))), loop };
  if (!loop) return placed({ ...headed, frames: plant(figure, legs, headed) });
  const closed = closeLoop(dropDrift(headed));
  const margin = Math.ceil(LOOP_MARGIN / closed.frameTime);
  const count = closed.frames.length;
  const frames = Array.from({ length: count + 2 * margin }, (_, i) =>
    samplePosture(closed, (i - margin) * closed.frameTime),
  );
  const planted = plant(figure, legs, { ...closed, frames }).slice(margin, margin + count);
  const again = closeLoop({ ...closed, frames: planted });
  for (const frame of again.frames) limitJoints(figure, frame);
  return placed(again);
}

const placed = (clip: Clip): Clip => ({ ...startAtOrigin(clip), placed: true, grounded: true });

function refine(clip: Clip): Clip {
  const parts = Math.ceil(clip.frameTime / LONGEST_FRAME);
  const frameTime = clip.frameTime / parts;
  const length = (clip.frames.length - 1) * parts + 1;
  return { ...clip, frameTime, frames: Array.from({ length }, (_, i) => samplePosture(clip, i * frameTime)) };
}

function travelOf({ frames }: Clip): number[] {
  return vec3n.subtract(frames[frames.length - 1], frames[0]).with(1, 0);
}

function carry(clip: Clip, velocity: number[]): Clip {
  const frames = clip.frames.map((frame, i) => vec3d.addScaled(frame, velocity, i * clip.frameTime, frame.slice()));
  return { ...clip, frames };
}

/** A loop that hardly travels is meant to stay where it is. */
function dropDrift(clip: Clip): Clip {
  const travel = travelOf(clip);
  return vec3n.length(travel) < LEAST_TRAVEL ? carry(clip, vec3n.scale(travel, -1 / clipSeconds(clip))) : clip;
}

function addTravel(figure: Figure, legs: readonly Leg[], clip: Clip): Clip {
  if (vec3n.length(travelOf(clip)) > ON_THE_SPOT * clipSeconds(clip)) return clip;
  const { paths, floor } = survey(figure, legs, clip);
  const treadmill = findTreadmill(paths, floor, clip.frameTime);
  return treadmill ? carry(clip, vec3n.negate(treadmill)) : clip;
}

function survey(figure: Figure, legs: readonly Leg[], { frames, frameTime }: Clip) {
  const poses = frames.map((frame) => poseFigure(figure, frame));
  const feet = legs.map((leg) => poses.map((pose) => footOf(figure, leg, pose)));
  const paths = legs.map((leg, side) => traceFoot(figure, leg, feet[side]));
  const others = otherBones(figure, legs);
  const otherHeights = poses.map((pose) => lowestOf(figure, pose, others));
  return { poses, feet, paths, floor: findFloor(paths, otherHeights, frameTime) };
}

/** All but the feet. A shank's box comes down to the ankle, and so moves with the foot. */
const otherBones = ({ bones }: Figure, legs: readonly Leg[]): number[] =>
  [...bones.keys()].filter((bone) => !bones[bone].contact && !legs.some(({ shank }) => shank === bone));

const lowestOf = (figure: Figure, poses: Poses, bones: readonly number[]): number =>
  Math.min(...bones.map((bone) => boxBottom(figure, poses, bone)));

function plant(figure: Figure, legs: readonly Leg[], clip: Clip): Posture[] {
  const { frameTime } = clip;
  const { poses, feet, paths, floor } = survey(figure, legs, clip);
  const reach = FLOOR_SECONDS / frameTime;
  const steps = clip.frames.map((_, i) =>
    travelOf({ ...clip, frames: clip.frames.slice(Math.max(i - 1, 0), Math.max(i + 1, 2)) }),
  );
  const speeds = blur(
    steps.map((step) => vec3n.length(step) / frameTime),
    reach,
  );
  const contacts = findContacts(paths, floor, speeds, frameTime);
  const underfoot = clip.frames.map((_, i) =>
    paths.flatMap(({ heights }, side) => (contacts[side][i] ? heights[i] : [])),
  );
  const levels = underfoot.some((heights) => heights.length > 0)
    ? bridge(underfoot.map((heights) => (heights.length > 0 ? mean(heights) : undefined)))
    : floor;
  const lifts = blur(levels, reach).map((level) => -level);
  const locked = legs.map((leg, side) => {
    const lifted = feet[side].map((foot, i) => ({ ...foot, ankle: vec3n.add(foot.ankle, [0, lifts[i], 0]) }));
    return lockFoot(figure, leg, lifted, contacts[side], frameTime);
  });

  // The hips come down until the legs reach, and go up until the rest of the body is clear of the floor.
  const bearing = contacts.map(withoutEnds);
  const headrooms = poses.map((pose, i) =>
    legs.map((leg, side) =>
      bearing[side][i]
        ? headroom(hipPosition(figure, leg, pose), locked[side][i], longestSpan(figure, leg, clip.frames[i])) - lifts[i]
        : 0,
    ),
  );
  const drops = smoothBelow(
    headrooms.map((rooms) => Math.min(0, ...rooms)),
    reach * 0.6,
  );
  const floors = lifts.map((lift, i) => -lift - drops[i]);
  const trunk = otherBones(figure, legs).filter((bone) => !armsOf(figure).flat().includes(bone));
  const resting = poses.map((pose, i) => Math.min(floors[i], lowestOf(figure, pose, trunk)));
  const frames = clearArms(figure, clip.frames, resting, reach / 2);
  const depths = smoothBelow(
    frames.map((frame, i) =>
      Math.min(0, lowestOf(figure, poseFigure(figure, frame), otherBones(figure, legs)) + lifts[i] + drops[i]),
    ),
    reach / 2,
  );
  return frames.map((frame, i) => {
    const posture = frame.with(1, frame[1] + lifts[i] + drops[i] - depths[i]);
    poseFigure(figure, posture, poses[i]);
    for (const [side, leg] of legs.entries()) {
      const { ankle, rotation, bend } = locked[side][i];
      const hip = hipPosition(figure, leg, poses[i]);
      const span = vec3d.truncate(vec3d.subtract(ankle, hip), longestSpan(figure, leg, frame));
      const footing = { ankle: vec3d.add(hip, span), rotation: Float64Array.from(rotation), bend };
      moveFoot(figure, leg, footing, poses[i], posture);
    }
    limitJoints(figure, posture);
    keepAboveFloor(figure, legs, posture, poses[i]);
    return posture;
  });
}

function withoutEnds(planted: readonly boolean[]): boolean[] {
  const inner = planted.map(() => false);
  for (const [start, end] of stretches(planted)) {
    const cut = Math.min(Math.floor(LANDING.share * (end - start)), LANDING.frames);
    inner.fill(true, start > 0 ? start + cut : 0, end < planted.length ? end - cut : end);
  }
  return inner;
}

function longestSpan(figure: Figure, leg: Leg, posture: Posture): number {
  const bend = 2 * Math.acos(Math.min(Math.abs(posture[rotationAt(leg.shank) + 3]), 1));
  return vec3d.length(legSpan(figure, leg, Math.max(KEPT_BEND.least, KEPT_BEND.share * bend)));
}

/** How far the hip can rise with the ankle within `length` of it. It is not brought down to one that is out to the side. */
function headroom(hip: Float64Array, { ankle }: Foot, length: number): number {
  return hip[1] - ankle[1] > length / 2 ? hipHeadroom(hip, ankle, length, length / 2) : Number.POSITIVE_INFINITY;
}

/** An ankle or a knee at its limit tips its foot into the floor. */
function keepAboveFloor(figure: Figure, legs: readonly Leg[], posture: Posture, poses: Poses): void {
  if (floorClearance(figure, posture) > -1e-4) return;
  poseFigure(figure, posture, poses);
  for (const leg of legs) liftFoot(figure, leg, Math.max(-soleHeight(figure, leg, poses), 0), poses, posture);
  limitJoints(figure, posture);
  posture[1] -= Math.min(floorClearance(figure, posture), 0);
}
