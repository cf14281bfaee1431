import { vec3d } from 'wgpu-matrix';
import { POSE_STRIDE, type Poses, posePoint } from '../../core/geometry/poses.ts';
import { clamp, smoothstep } from '../../core/math.ts';
import { TICK_SECONDS } from '../../core/time.ts';
import { rotate } from '../skeleton/rotations.ts';
import { type Gait, stancePitch, swingPitch } from './gaits.ts';
import { createFootPose, type FootPose, turnFoot, type WalkingLeg } from './legs.ts';
import { type Footprint, move, phaseOf, type Stepping, timeLeft, wrap } from './stride.ts';
import { TUNING } from './tuning.ts';

/** Toes bend up by at most this under a foot, and to this in the air, radians. */
const TOE_BEND = { most: 0.95, swinging: 0.2 };
/** A sole touches as its lower end goes from the first height to the second, metres. */
const TOUCH = { from: 0.02, to: 0.004 };
/** The lowest point of a swinging foot passes from its toes to its heel over about this height, metres. */
const HANDOFF = 0.02;
/** A heel is free to rise between these shares of a stance, to at most this pitch, and not quite in line with the leg. */
const RISE = { from: 0.3, to: 0.55, most: 1.15, cosine: 0.92, ease: 0.3 };
/** It looks for the ground from this far above a foot, metres. */
const PROBE = 0.15;

const [heel, ball, vector, normal] = Array.from({ length: 4 }, () => new Float64Array(3));
const landed = createFootPose();
const flat = new Float64Array(4);
const ACROSS = [1, 0, 0];

/** Finds whether a foot is on the ground, and moves a planted one's print to where it really is. */
export function feelFoot({ walker, stride, ground, touches, lags }: Stepping, foot: number, poses: Poses): void {
  const leg = walker.legs[foot];
  const { print, planted } = stride.feet[foot];
  touches[foot] = 0;
  if (!planted) {
    const own = stride.feet[foot];
    vec3d.lerp(own.ankle, posePoint(poses, leg.foot, leg.ankle, vector), TUNING.swing.pull * TICK_SECONDS, own.ankle);
    return;
  }
  posePoint(poses, leg.foot, vec3d.set(leg.ankle[0], 0, leg.ankle[2] + leg.sole.heel, heel), heel);
  posePoint(poses, leg.foot, vec3d.set(leg.ankle[0], 0, leg.ankle[2] + leg.sole.ball, ball), ball);
  rotate(poses, leg.foot * POSE_STRIDE + 3, ACROSS, 0, vector);
  print.yaw += wrap(Math.atan2(-vector[2], vector[0]) - print.yaw);
  const underHeel = ground.heightAt(heel[0], heel[1] + PROBE, heel[2]);
  normal.set(ground.normal);
  const underBall = ground.heightAt(ball[0], ball[1] + PROBE, ball[2]);
  const onHeel = Math.abs(heel[1] - underHeel) < Math.abs(ball[1] - underBall);
  const pivot = onHeel ? heel : ball;
  const height = onHeel ? underHeel : underBall;
  touches[foot] = smoothstep(TOUCH.from, TOUCH.to, pivot[1] - height);
  if (pivot[1] - height < PROBE) {
    print.normal.set(onHeel ? normal : ground.normal);
  }
  turnFoot(print.normal, print.yaw, 0, flat);
  rotate(flat, 0, vec3d.subtract(ball, heel, vector), 0, vector, -1);
  lags[foot] = stride.feet[foot].pitch - Math.atan2(-vector[1], vector[2]);
  if (pivot[1] - height < PROBE) pivot[1] = height;
  vec3d.set(0, 0, onHeel ? leg.sole.heel : leg.sole.ball, vector);
  vec3d.subtract(pivot, rotate(flat, 0, vector, 0, vector), print.place);
}

export function liftFoot({ stride }: Stepping, foot: number): void {
  stride.feet[foot].liftPhase = phaseOf(stride, foot);
  stride.feet[foot].planted = false;
}

/** How far a foot in the air is through its swing, `seconds` from now. */
export function swingOf({ stride }: Stepping, foot: number, seconds = 0): number {
  const { liftPhase } = stride.feet[foot];
  return (phaseOf(stride, foot) + seconds * stride.rate - liftPhase) / (1 - liftPhase);
}

/** Takes a swinging foot a tick along its path. */
export function carryFoot(stepping: Stepping, foot: number): void {
  const { ankle, velocity } = stepping.stride.feet[foot];
  followPath(stepping, foot, Math.min(TICK_SECONDS, timeLeft(stepping.stride, foot)), ankle, velocity);
}

/** Where a foot should be `seconds` from now, when its hip is at `hip`. */
export function poseFoot(stepping: Stepping, foot: number, seconds: number, hip: Float64Array, out: FootPose): void {
  const { walker, stride, gait } = stepping;
  const leg = walker.legs[foot];
  const { planted, print, landing } = stride.feet[foot];
  const phase = phaseOf(stride, foot) + seconds * stride.rate;
  if (stride.standing) standFoot(leg, print, 0, out);
  else if (planted) standFoot(leg, print, rollOff(leg, print, gait, phase / gait.duty, hip), out);
  else if (phase >= 1) standFoot(leg, landing, stancePitch(gait, (phase - 1) / gait.duty), out);
  else swingFoot(stepping, foot, seconds, out);
}

function swingFoot(stepping: Stepping, foot: number, seconds: number, out: FootPose): void {
  const { walker, stride, gait } = stepping;
  const leg = walker.legs[foot];
  const { print, landing, pitch: liftPitch, obstacle } = stride.feet[foot];
  const swing = swingOf(stepping, foot, seconds);
  const eased = smoothstep(0, 1, swing);
  const pitch = swingPitch(gait, liftPitch, swing);
  vec3d.normalize(vec3d.lerp(print.normal, landing.normal, eased, normal), normal);
  out.yaw = print.yaw + smoothstep(0, 0.9, swing) * (landing.yaw - print.yaw);
  const bent = Math.min(liftPitch, TOE_BEND.most);
  out.bend = bent + smoothstep(0, 0.5, swing) * (TOE_BEND.swinging - bent);
  turnFoot(normal, out.yaw, pitch, out.rotation);
  followPath(stepping, foot, seconds, out.ankle, vector);
  const over = obstacle * smoothstep(0, 0.3, swing) * smoothstep(1, 0.72, swing);
  const lift = walker.size * gait.clearance * Math.sin(Math.PI * swing ** 0.85) ** 1.3;
  const base = print.place[1] + eased * (landing.place[1] - print.place[1]);
  out.ankle[1] = base + over + lift + ankleHeight(leg, pitch, out.bend, Math.sin(Math.PI * swing));
}

/** The gait's own pitch, or the greater one that keeps the knee bent, wherever the body has got to. */
function rollOff(leg: WalkingLeg, print: Footprint, gait: Gait, stance: number, hip: Float64Array): number {
  const { thighLength: a, shankLength: b, sole, ankle } = leg;
  const { least, curve, rounding } = TUNING.knee;
  const own = stancePitch(gait, stance);
  if (stance < RISE.from) return own;
  const late = Math.max((stance - gait.riseFrom) / (1 - gait.riseFrom), 0);
  const flexion = least + (gait.knee - least) * late ** curve;
  turnFoot(print.normal, print.yaw, 0, flat);
  const [x, y, z] = rotate(flat, 0, vec3d.subtract(hip, print.place, vector), 0, vector, -1);
  // The ankle is on a circle about the ball, and on another about the hip.
  const radius = Math.hypot(sole.ball, ankle[1]);
  const distance = Math.hypot(y, z - sole.ball);
  const span = a * a + b * b + 2 * a * b * Math.cos(flexion) - x * x;
  const cosine = (radius * radius + distance * distance - span) / (2 * radius * distance);
  const apart = Math.atan2(sole.ball, ankle[1]) + Math.atan2(z - sole.ball, y);
  const eased = (cosine + RISE.cosine - Math.hypot(cosine - RISE.cosine, RISE.ease)) / 2;
  const needed = apart - Math.acos(Math.max(eased, -1)) - own;
  const more = needed < -rounding ? 0 : needed > rounding ? needed : (needed + rounding) ** 2 / (4 * rounding);
  return Math.min(own + smoothstep(RISE.from, RISE.to, stance) * more, RISE.most);
}

/** Rolled on to its heel or its ball. */
export function standFoot({ sole, ankle }: WalkingLeg, print: Footprint, pitch: number, out: FootPose): void {
  const pivot = pitch < 0 ? sole.heel : sole.ball;
  const sine = Math.sin(pitch);
  const cosine = Math.cos(pitch);
  vec3d.set(0, ankle[1] * cosine + pivot * sine, pivot + ankle[1] * sine - pivot * cosine, vector);
  turnFoot(print.normal, print.yaw, 0, out.rotation);
  vec3d.add(print.place, rotate(out.rotation, 0, vector, 0, vector), out.ankle);
  turnFoot(print.normal, print.yaw, pitch, out.rotation);
  out.yaw = print.yaw;
  out.pitch = pitch;
  out.bend = clamp(pitch, 0, TOE_BEND.most);
}

/** Over the foot's lowest point. @param rounding From 0 to 1: how far to ease the change from toes to heel. */
function ankleHeight({ sole, ankle }: WalkingLeg, pitch: number, bend: number, rounding: number): number {
  const toes = sole.ball * Math.sin(pitch) + (sole.tip - sole.ball) * Math.max(Math.sin(pitch - bend), 0);
  const heelDrop = sole.heel * Math.sin(pitch);
  return ankle[1] * Math.cos(pitch) + (toes + heelDrop + Math.hypot(toes - heelDrop, rounding * HANDOFF)) / 2;
}

/** The cubic from where the ankle now is to where it lands. `position` and `velocity` may be the foot's own. */
function followPath(stepping: Stepping, foot: number, t: number, position: Float64Array, velocity: Float64Array): void {
  const { walker, stride, gait } = stepping;
  const own = stride.feet[foot];
  const left = timeLeft(stride, foot);
  standFoot(walker.legs[foot], own.landing, -gait.heel, landed);
  const last = move(heel.fill(0), own.landing.yaw, 0, TUNING.step.landingSpeed * stride.pace);
  for (let k = 0; k < 3; k += 2) {
    const first = own.velocity[k];
    const mean = (landed.ankle[k] - own.ankle[k]) / left;
    const square = (3 * mean - 2 * first - last[k]) / left;
    const cube = (first + last[k] - 2 * mean) / (left * left);
    position[k] = own.ankle[k] + t * (first + t * (square + t * cube));
    velocity[k] = first + t * (2 * square + 3 * t * cube);
  }
}
