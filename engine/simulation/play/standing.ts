import { vec3d } from 'wgpu-matrix';
import { clamp, GRAVITY } from '../../core/math.ts';
import { TICK_SECONDS } from '../../core/time.ts';
import { alongSole } from './legs.ts';
import { pendulumHeight } from './preview.ts';
import { forward, leadOf, leftward, move, type Stepping } from './stride.ts';
import { TUNING } from './tuning.ts';

/** Where along its soles it bears when it stands, from 0 at the heels to 1 at the balls. */
export const STANDING_PRESSURE = 0.52;
/** A person's weight wanders, across and along, by about this much (m), with these unrelated periods (s). */
const SWAY = { across: 0.004, along: 0.007, periods: [7.3, 3.1, 5.3, 2.3] };
/** It stays put if it faces within this of its course (rad). */
const FACING = 0.12;
/** It stops once its feet are this near to side by side (m) and parallel (rad), or after so many steps wherever they are. */
const TIDY = { place: 0.12, yaw: 0.5, steps: 3 };

const [capturePoint, between, middle, vector] = Array.from({ length: 4 }, () => new Float64Array(3));

/** Measures the capture point's error on two feet, and sets off if it is asked to, or has to. */
export function stand(stepping: Stepping, wanted: number): void {
  const { stride, heading, turnLeft } = stepping;
  const { across, along, periods } = SWAY;
  const wave = (i: number) => Math.sin((2 * Math.PI * stride.stood) / periods[i]);
  measure(stepping);
  move(
    vec3d.subtract(capturePoint, middle, vector),
    heading,
    across * (wave(0) + wave(1) / 2),
    along * (wave(2) + wave(3) / 2),
  );
  vector[1] = 0;
  const ahead = stride.stood > 0 ? TUNING.stand.ahead / TICK_SECONDS : 0;
  vec3d.addScaled(capturePoint, vec3d.subtract(vector, stride.error, stride.error), ahead, capturePoint);
  stride.error.set(vector);
  stride.stood += TICK_SECONDS;
  stepping.correction.fill(0);
  for (const foot of stride.feet) foot.pitch = 0;
  if (overreach(stepping) > 1) setOff(stepping, catchingFoot(stepping), true);
  else if (Math.abs(turnLeft) > FACING) setOff(stepping, turnLeft > 0 ? 0 : 1, false);
  else if (wanted > 0) setOff(stepping, forward(between, heading) > 0 ? 0 : 1, false);
}

/** Stands, if both feet are down, it has nowhere to go, and they can hold it. */
export function stopIfAble(stepping: Stepping): void {
  const { walker, stride, gait, heading, turnLeft, touches } = stepping;
  const [left, right] = stride.feet;
  if (stride.pace > 0 || Math.abs(turnLeft) > FACING / 2 || touches[0] * touches[1] < 0.5) return;
  measure(stepping);
  const misplaced = Math.hypot(leftward(between, heading) + walker.size * gait.width, forward(between, heading));
  const isTidy = misplaced < TIDY.place && Math.abs(left.print.yaw - right.print.yaw) < TIDY.yaw;
  const isUncrossed = leftward(between, heading) < -TIDY.place;
  if (!(isTidy || (stride.idleSteps > TIDY.steps && isUncrossed)) || overreach(stepping) > 0.6) return;
  stride.standing = true;
  stride.rate = stride.stood = 0;
}

/** Writes the capture point, the way from the left sole to the right, and the point half-way. */
function measure(stepping: Stepping): void {
  const { walker, stride, centre, velocity } = stepping;
  const [left, right] = stride.feet;
  const along = alongSole(walker.legs[0], STANDING_PRESSURE);
  vec3d.addScaled(centre, velocity, Math.sqrt(pendulumHeight(stepping) / GRAVITY), capturePoint);
  move(vec3d.copy(left.print.place, middle), left.print.yaw, 0, along);
  move(vec3d.copy(right.print.place, between), right.print.yaw, 0, along);
  vec3d.subtract(between, middle, between)[1] = 0;
  vec3d.addScaled(middle, between, 0.5, middle);
}

/** How far the capture point is from the line between the soles, where 1 is as far as the ankles can bring it back from. */
function overreach({ walker, heading }: Stepping): number {
  vec3d.subtract(capturePoint, middle, vector);
  const share = clamp(vec3d.dot(vector, between) / (vec3d.lengthSq(between) + 1e-9), -0.5, 0.5);
  vec3d.addScaled(vector, between, -share, vector);
  const { across, along } = TUNING.stand;
  return Math.hypot(leftward(vector, heading) / across, forward(vector, heading) / along) / walker.size;
}

/** The foot that has the less weight on it, unless the push is so much to one side that the legs would have to cross. */
function catchingFoot({ stride, heading }: Stepping): number {
  const left = leftward(stride.error, heading);
  if (Math.abs(left) > TUNING.stand.sideStep * Math.abs(forward(stride.error, heading))) return left > 0 ? 0 : 1;
  return vec3d.dot(stride.error, between) > 0 ? 0 : 1;
}

/** Takes up the cycle where `foot` is about to lift: at once, or after the weight has been taken off it. */
function setOff({ walker, stride, gait }: Stepping, foot: number, isUrgent: boolean): void {
  stride.standing = false;
  stride.idleSteps = 0;
  stride.haste = isUrgent ? TUNING.haste.most : 1;
  stride.rate = stride.haste / (gait.seconds * Math.sqrt(walker.size));
  stride.phase = (1 - foot) / 2 + (gait.duty - 0.5) * (isUrgent ? 0.8 : 0.1);
  stride.feet[leadOf(stride)].dodge = 0;
}
