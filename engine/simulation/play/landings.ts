import { vec3d } from 'wgpu-matrix';
import { clamp, smoothstep } from '../../core/math.ts';
import { TICK_SECONDS } from '../../core/time.ts';
import { swingOf } from './feet.ts';
import { previewSteps } from './preview.ts';
import { forward, leadOf, leftward, move, type Stepping, timeLeft } from './stride.ts';
import { TUNING } from './tuning.ts';

/** Ground is looked for from this far above the foot that stands, and is too far down at this depth, metres. */
const SIGHT = { above: 0.36, below: 0.45 };
/** Ground is an edge if it bends by this over a sole that has this much room behind and ahead, metres. */
const EDGE = { bend: 0.035, behind: 0.03, ahead: 0.05 };
/** A landing is moved off an edge in steps of this length (m), this many each way, until this share of its swing. */
const DODGE = { step: 0.04, tries: 4, until: 0.7 };
/** The ground under a swing is tried at this many places, and what stands up from it is cleared by this much more, metres. */
const PATH = { samples: 6, room: 0.04 };
/** A surface whose normal rises by less than this is too steep to lay a foot along. */
const STEEPEST = 0.85;

const [target, arrival, vector, probe] = Array.from({ length: 4 }, () => new Float64Array(3));

/** Measures the capture point's error, and moves the next landing to where that is undone. */
export function planLandings(stepping: Stepping): void {
  const { walker, stride, centre, velocity, correction, heading } = stepping;
  const { steps, capturePoint, frequency, future } = previewSteps(stepping);
  const { across, along, gainIn, gainOut, gainAlong, reach } = TUNING.step;
  const { error, nudge } = stride;
  vec3d.subtract(vec3d.addScaled(centre, velocity, 1 / frequency, error), capturePoint, error);
  error[1] = 0;
  const next = 1 - leadOf(stride);
  const aside = beyond(leftward(error, heading), across * (1 - future)) / future;
  correction[0] = aside * (aside * walker.legs[next].side > 0 ? gainOut : gainIn);
  correction[1] = (gainAlong * beyond(forward(error, heading), along * (1 - future))) / future;

  move(vec3d.copy(steps[2].place, target), heading, correction[0] + nudge[0], correction[1] + nudge[1]);
  vec3d.subtract(target, findArrival(stepping, next, arrival), vector);
  const excess = 1 - (reach * walker.size) / Math.hypot(vector[0], vector[2]);
  if (excess > 0) vec3d.addScaled(target, vector, -excess, target);
  aim(stepping, next, steps[2].yaw);
  vec3d.add(stride.feet[next].landing.place, vec3d.subtract(steps[3].place, steps[2].place, vector), target);
  aim(stepping, 1 - next, steps[3].yaw);
}

/** Where the centre of mass will be as a foot strikes. */
export function findArrival({ stride, centre, velocity, acceleration }: Stepping, foot: number, out: Float64Array) {
  const seconds = timeLeft(stride, foot);
  vec3d.addScaled(centre, velocity, seconds, out);
  return vec3d.addScaled(out, acceleration, (1 - stride.run) * Math.min(seconds, 0.15) ** 2, out);
}

const beyond = (value: number, allowed: number): number => value - clamp(value, -allowed, allowed);

/** Moves a landing towards `target`, by less the less time that its foot has left to get there. */
function aim(stepping: Stepping, foot: number, yaw: number): void {
  const { stride } = stepping;
  const own = stride.feet[foot];
  const { landing } = own;
  if (own.planted) {
    landing.place.set(target);
    landing.yaw = yaw;
    own.dodge = own.obstacle = 0;
    return;
  }
  const seconds = timeLeft(stride, foot);
  const most = TUNING.step.agility * seconds * seconds;
  const swing = swingOf(stepping, foot);
  const dodge = findDodge(stepping, foot, yaw);
  if (swing < DODGE.until) own.dodge = clamp(own.dodge + dodge / 4, -0.15, 0.15);
  vec3d.subtract(move(target, yaw, 0, dodge), landing.place, vector);
  vec3d.addScaled(landing.place, vector, Math.min(most / (Math.hypot(vector[0], vector[2]) + 1e-9), 1), probe);
  landing.yaw += clamp(yaw - landing.yaw, -most, most);
  const height = heightAt(stepping, probe, landing.yaw, 0);
  landing.place[0] = probe[0];
  landing.place[2] = probe[2];
  if (stepping.ground.normal[1] > STEEPEST) landing.normal.set(stepping.ground.normal);
  landing.place[1] += clamp(height - landing.place[1], -most - TICK_SECONDS / 2, most + TICK_SECONDS / 2);
  if (swing < DODGE.until) own.obstacle += (findObstacle(stepping, foot) - own.obstacle) / 2;
}

/** Of the ground this far ahead of a place. Where there is none in sight, it is taken to go on as it is. */
function heightAt({ stride, ground }: Stepping, place: Float64Array, yaw: number, ahead: number): number {
  const level = stride.feet[leadOf(stride)].print.place[1];
  const height = ground.heightAt(
    place[0] + ahead * Math.sin(yaw),
    level + SIGHT.above,
    place[2] + ahead * Math.cos(yaw),
  );
  return height > level - SIGHT.below ? height : level;
}

/** The least that `target` must go along the foot for the sole to lie on even ground, the side that it is already on first. */
function findDodge(stepping: Stepping, foot: number, yaw: number): number {
  const { sole } = stepping.walker.legs[foot];
  const back = sole.heel - EDGE.behind;
  const front = sole.tip + EDGE.ahead;
  const isEven = (shift: number) => {
    const ends = heightAt(stepping, target, yaw, shift + back) + heightAt(stepping, target, yaw, shift + front);
    return Math.abs(ends - 2 * heightAt(stepping, target, yaw, shift + (back + front) / 2)) < EDGE.bend;
  };
  if (isEven(0)) return 0;
  const { landing } = stepping.stride.feet[foot];
  const side = forward(vec3d.subtract(landing.place, target, vector), yaw) < 0 ? -1 : 1;
  for (let i = 1; i <= DODGE.tries + 2; i++) {
    if (isEven(side * i * DODGE.step)) return side * i * DODGE.step;
    if (i > 2 && isEven(-side * (i - 2) * DODGE.step)) return -side * (i - 2) * DODGE.step;
  }
  return 0;
}

/** How far the ground that a swing passes over stands above the line from its print to its landing. */
function findObstacle(stepping: Stepping, foot: number): number {
  const { print, landing } = stepping.stride.feet[foot];
  let highest = 0;
  for (let i = 1; i <= PATH.samples; i++) {
    vec3d.lerp(print.place, landing.place, i / (PATH.samples + 1), probe);
    highest = Math.max(highest, heightAt(stepping, probe, 0, 0) - probe[1]);
  }
  return highest + PATH.room * smoothstep(0.005, 0.03, highest);
}
