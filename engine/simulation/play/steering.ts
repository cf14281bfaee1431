import { clamp, smoothstep } from '../../core/math.ts';
import { TICK_SECONDS } from '../../core/time.ts';
import type { Course } from '../motion/course.ts';
import { findGait } from './gaits.ts';
import { forward, leftward, type Stepping, wrap } from './stride.ts';
import { TUNING } from './tuning.ts';

/** A command is clamped to the first speed, and below the second it is one to stand, m/s. */
export const SPEEDS = { most: 3.2, least: 0.1 };
/** As its load goes between these shares of its own mass, or stills its arms, its best speed falls to a walk's, m/s. */
const LADEN = { from: 0.08, to: 0.27, speed: 1.2 };
/** It breaks into a run above the first speed and drops to a walk below the second (m/s), over this long (s). */
const RUN = { from: 1.72, until: 1.55, seconds: 0.45 };
/** To aim for less than this is to be stopping, m/s. */
const STOPPING = 0.8;
/** Its speed is averaged over about this long, seconds. */
const SPEED_TIME = 0.25;
/** It turns at this many radians a second for each that is left, and takes up that rate in about this long, seconds. */
const TURN = { gain: 5, seconds: 0.08 };
/** It slows down as the way that it is asked to go is between these angles from its heading, radians. */
const SHARP = { from: 0.3, to: 1.6 };

/** Turns a wanted velocity into a heading, a pace and a gait that a body can take up. @returns The speed asked for. */
export function steer(stepping: Stepping, command: Float64Array, course: Course): number {
  const { stride, walker, velocity } = stepping;
  const laden = Math.max(smoothstep(LADEN.from, LADEN.to, stepping.burden), smoothstep(1, 0.5, stepping.armFreedom));
  const best = SPEEDS.most + laden * (LADEN.speed - SPEEDS.most);
  const asked = Math.min(Math.hypot(command[0], command[1]), best);
  const wanted = asked < SPEEDS.least ? 0 : asked;
  if (wanted > 0) course.wanted = Math.atan2(command[0], command[1]);
  turn(stepping, course);

  stride.speed += (TICK_SECONDS / SPEED_TIME) * (forward(velocity, course.heading) - stride.speed);
  const { rise, fall, lead, lag, braking } = TUNING.pace;
  const aim = wanted * smoothstep(SHARP.to, SHARP.from, Math.abs(stepping.turnLeft));
  const change = clamp(aim - stride.pace, -fall * TICK_SECONDS, rise * TICK_SECONDS);
  const most = Math.max(stride.speed, 0) + lead + SPEED_TIME * rise;
  // Thrown forward, it goes along with that, and brakes over several steps. Asked to stop walking, it brakes harder.
  const slack = lag + braking * (1 - stride.run) * smoothstep(STOPPING, 0, aim);
  const least = stride.standing ? 0 : clamp(forward(velocity, course.heading) - slack, 0, most);
  stride.pace = clamp(stride.pace + change, least, most);
  trim(stepping, stride.pace === most || (stride.pace >= aim && stride.pace < aim + lag));

  const speed = Math.max((stride.pace + stride.speed) / 2, 0) / Math.sqrt(walker.size);
  stride.runs = speed > (stride.runs ? RUN.until : RUN.from);
  stride.run = clamp(stride.run + ((stride.runs ? 1 : -1) * TICK_SECONDS) / RUN.seconds, 0, 1);
  findGait(speed, smoothstep(0, 1, stride.run), stepping.gait);
  return wanted;
}

function turn(stepping: Stepping, course: Course): void {
  const { stride } = stepping;
  const { rate, walking, running } = TUNING.turn;
  const sideways = walking + stride.run * (running - walking);
  const ease = stride.standing ? 0 : (1 + stepping.armFreedom) / 2;
  const most = ease * Math.min(rate, sideways / Math.max(stride.speed, 0.1));
  const wanted = clamp(TURN.gain * wrap(course.wanted - course.heading), -most, most);
  stride.turnRate += (TICK_SECONDS / TURN.seconds) * (wanted - stride.turnRate);
  course.heading += TICK_SECONDS * stride.turnRate;
  stepping.heading = course.heading;
  stepping.turnLeft = wrap(course.wanted - course.heading);
}

/** A body is not the pendulum that its steps are planned for, least of all on a slope or under a load. */
function trim({ stride, velocity, heading }: Stepping, isSettled: boolean): void {
  const { rate, most } = TUNING.trim;
  const step = rate * TICK_SECONDS;
  for (let k = 0; k < 2; k++) {
    const error = k === 0 ? -leftward(velocity, heading) / 2 : stride.pace - forward(velocity, heading);
    const change =
      isSettled && stride.pace > 0 ? clamp(error, -TUNING.trim.error, TUNING.trim.error) : -8 * stride.trim[k];
    stride.trim[k] = clamp(stride.trim[k] + step * change, -most, most);
  }
}
