import { vec3d } from 'wgpu-matrix';
import { smoothstep } from '../../core/math.ts';
import { TICK_SECONDS } from '../../core/time.ts';
import { standFoot, swingOf } from './feet.ts';
import { bounceAt } from './gaits.ts';
import { findArrival } from './landings.ts';
import { createFootPose } from './legs.ts';
import { move, phaseOf, type Stepping } from './stride.ts';
import { TUNING } from './tuning.ts';

/** The hips sink at most this far below the ground's level to let a leg reach, in leg lengths. */
const MOST_SINK = 0.22;
/** A foot holds the hips down until about this share of its stance, when its heel comes up instead. */
const HOLDS = { from: 0.6, to: 0.85 };

const pose = createFootPose();
const hip = new Float64Array(3);

/** The height of the hip joints over `stride.level`, `seconds` from now. */
export function hipHeight({ walker, stride, gait }: Stepping, seconds: number): number {
  const [{ ankle, thighLength, shankLength }] = walker.legs;
  const period = (gait.seconds * Math.sqrt(walker.size)) / stride.haste;
  const bounce = stride.standing ? 0 : bounceAt(gait, period, stride.phase + seconds * stride.rate);
  return ankle[1] + gait.stature * (thighLength + shankLength) + bounce;
}

/** Moves `stride.level` towards the lower foot's ground, or lower still if a leg would not reach. */
export function followGround(stepping: Stepping): void {
  const { stride } = stepping;
  const { follow } = TUNING.height;
  const aim = Math.min(ceilingOf(stepping, 0), ceilingOf(stepping, 1));
  stride.level += TICK_SECONDS * stride.climb;
  stepping.lift = follow * (follow * (aim - stride.level) - 2 * stride.climb);
  stride.climb += TICK_SECONDS * stepping.lift;
}

/** The highest level that one foot allows. */
function ceilingOf(stepping: Stepping, foot: number): number {
  const { walker, stride, gait, centre } = stepping;
  const { planted, print, landing } = stride.feet[foot];
  const other = stride.feet[1 - foot];
  const otherLevel = (other.planted || phaseOf(stride, 1 - foot) < phaseOf(stride, foot) ? other.print : other.landing)
    .place[1];
  if (planted) {
    standFoot(walker.legs[foot], print, stride.feet[foot].pitch, pose);
    hip.set(centre);
    const stance = stride.standing ? 0 : phaseOf(stride, foot) / gait.duty;
    const reached = reachable(stepping, foot, print.place[1], 0);
    const ceiling = reached + smoothstep(0.3, 0.5, stance) * (print.place[1] - reached);
    const released = smoothstep(HOLDS.from, HOLDS.to, stance);
    return ceiling + released * ((other.planted ? Math.max(otherLevel, ceiling) : ceiling) - ceiling);
  }
  standFoot(walker.legs[foot], landing, -gait.heel, pose);
  findArrival(stepping, foot, hip);
  const ceiling = reachable(stepping, foot, landing.place[1], (1 - phaseOf(stride, foot)) / stride.rate);
  const from = Math.max(otherLevel, ceiling);
  return from + smoothstep(0.1, 0.7, swingOf(stepping, foot)) * (ceiling - from);
}

/** The level from which the leg reaches `pose` with the body at `hip`, but no higher than the ground there. */
function reachable(stepping: Stepping, foot: number, ground: number, seconds: number): number {
  const leg = stepping.walker.legs[foot];
  const reach = TUNING.height.reach * (leg.thighLength + leg.shankLength);
  vec3d.subtract(move(hip, stepping.heading, leg.hip[0], 0), pose.ankle, hip);
  const rise = Math.sqrt(Math.max(reach * reach - hip[0] * hip[0] - hip[2] * hip[2], 0));
  const level = pose.ankle[1] + rise - hipHeight(stepping, seconds);
  return Math.max(Math.min(level, ground), ground - MOST_SINK * reach);
}
