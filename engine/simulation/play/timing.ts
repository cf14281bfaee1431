import { clamp } from '../../core/math.ts';
import { TICK_SECONDS } from '../../core/time.ts';
import { carryFoot, liftFoot } from './feet.ts';
import { planLandings } from './landings.ts';
import { leadOf, phaseOf, type Stepping } from './stride.ts';
import { TUNING } from './tuning.ts';

/** The cycle waits for a foot that has yet to touch, for this share of its stance. */
const WAIT = 0.15;
const LEAST_HASTE = 0.7;

/** Takes the cycle a tick on. A foot whose time has come counts as planted, whether or not it has met the ground. */
export function advanceCycle(stepping: Stepping): void {
  const { stride, gait } = stepping;
  const lead = leadOf(stride);
  for (let foot = 0; foot < 2; foot++) if (!stride.feet[foot].planted) carryFoot(stepping, foot);
  stride.phase = (stride.phase + TICK_SECONDS * stride.rate) % 1;
  if (leadOf(stride) === lead) return;
  const foot = stride.feet[1 - lead];
  foot.planted = true;
  foot.print.yaw = foot.landing.yaw;
  foot.pitch = -gait.heel;
  stride.idleSteps = stride.pace > 0 ? 0 : stride.idleSteps + 1;
}

/** Plans where the feet land, lifts one that is due, and quickens the steps if the next has far to be moved. */
export function timeSteps(stepping: Stepping): void {
  const { walker, stride, gait, touches, correction } = stepping;
  const { from, gain, most, rate, late, running } = TUNING.haste;
  const lead = leadOf(stride);
  stride.rate = stride.haste / (gait.seconds * Math.sqrt(walker.size));
  planLandings(stepping);
  for (let foot = 0; foot < 2; foot++) {
    if (stride.feet[foot].planted && phaseOf(stride, foot) >= gait.duty) liftFoot(stepping, foot);
  }
  const urge = Math.min(gain * Math.max(Math.hypot(correction[0], correction[1]) - from, 0), most - 1);
  const quickening = (1 - (1 - running) * stride.run) * (urge + TUNING.turn.haste * Math.abs(stride.turnRate));
  const aim = clamp(1 + quickening + stride.nudge[2], LEAST_HASTE, most + 0.2);
  stride.haste += TICK_SECONDS * (aim > stride.haste ? rate : rate / 4) * (aim - stride.haste);
  if (phaseOf(stride, lead) < WAIT * gait.duty) stride.rate *= late + (1 - late) * touches[lead];
}
