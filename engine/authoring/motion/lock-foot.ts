import { quatn, vec3n } from 'wgpu-matrix';
import { clamp, mean, smoothstep } from '../../core/math.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { type Leg, toeBend } from '../../simulation/skeleton/leg.ts';
import { angleAbout, DEGREE, inFrame, shortestTurn } from '../rig/directions.ts';
import { type Foot, pitchOf, traceFoot } from './foot-contacts.ts';
import { blur, bridge, runningLeast, smoothBelow, stretches } from './series.ts';

/** A planted foot that is pitched or rolled by well under this is laid flat. */
const NEARLY_FLAT = { pitch: 4 * DEGREE, roll: 25 * DEGREE };
/** One that turns by less than the first of these while it stands is held, and by more than the second, pivots. */
const PIVOT = [20 * DEGREE, 40 * DEGREE] as const;
/** A foot is moved no further than this to keep it still: beyond that it really slides. Metres. */
const MOST_SHIFT = 0.2;
/** A swinging foot is kept this far above the floor, metres. */
const CLEARANCE = 0.015;
const EASE_SECONDS = 0.06;
const UP = [0, 1, 0];

/** The same foot, on y = 0 and still wherever it is planted, and eased back to its own path in between. */
export function lockFoot(
  figure: Figure,
  leg: Leg,
  feet: readonly Foot[],
  planted: readonly boolean[],
  frameTime: number,
): Foot[] {
  const reach = EASE_SECONDS / frameTime;
  const aloft = planted.map((is) => Number(!is));
  const nearness = blur(runningLeast(aloft, reach), reach).map((share) => 1 - share);
  const turns = bridge(holdHeading(feet, planted));
  const turned = feet.map(({ ankle, rotation }, i) => {
    const up = inFrame(UP, rotation);
    const [pitch, roll] = [pitchOf(rotation), Math.asin(clamp(up[0], -1, 1))];
    const flatten = (angle: number, within: number) =>
      angle * (1 - nearness[i] * (1 - smoothstep(0, within, Math.abs(angle))));
    const [flatPitch, flatRoll] = [flatten(pitch, NEARLY_FLAT.pitch), flatten(roll, NEARLY_FLAT.roll)];
    const level = Math.cos(flatRoll);
    const flatUp = [Math.sin(flatRoll), level * Math.cos(flatPitch), -level * Math.sin(flatPitch)];
    const flat = quatn.multiply(rotation, shortestTurn(flatUp, up));
    const bend = nearness[i] * toeBend(leg, flatPitch);
    return { ankle, rotation: quatn.multiply(quatn.fromAxisAngle(UP, turns[i]), flat), bend };
  });

  const { heights, slips } = traceFoot(figure, leg, turned);
  const [x, z] = [0, 2].map((k) => {
    const shifts = cancel(planted, (i) => slips[i][k]);
    return bridge(shifts).map((shift) => clamp(shift, -MOST_SHIFT, MOST_SHIFT));
  });
  const y = bridge(heights.map((height, i) => (planted[i] ? -height : undefined)));
  // A leg of other proportions scuffs where the recorded one just cleared the floor.
  const clearances = blur(aloft, 1.5 * reach).map((share, i) => aloft[i] * CLEARANCE * Math.max(2 * share - 1, 0.1));
  const spares = heights.map((height, i) => Math.min(height + y[i] - clearances[i], 0));
  const eased = smoothBelow(spares, reach);
  return turned.map((foot, i) => {
    const lift = Math.max(-spares[i], (-eased[i] * clearances[i]) / CLEARANCE);
    return { ...foot, ankle: vec3n.add(foot.ankle, [x[i], y[i] + lift, z[i]]) };
  });
}

/** Radians about +Y for each planted frame. */
function holdHeading(feet: readonly Foot[], planted: readonly boolean[]): (number | undefined)[] {
  const left = (i: number) => vec3n.transformQuat([1, 0, 0], feet[i].rotation);
  const turns = cancel(planted, (i) => angleAbout(UP, left(i - 1), left(i)));
  for (const [start, end] of stretches(planted)) {
    const own = Float64Array.from(turns.slice(start, end) as number[]).sort();
    const share = 1 - smoothstep(...PIVOT, own[own.length - 1] - own[0]);
    for (let i = start; i < end; i++) turns[i] = share * (turns[i] as number);
  }
  return turns;
}

/** In each contact, what undoes the steps from frame to frame, with a mean of 0. */
function cancel(planted: readonly boolean[], step: (frame: number) => number): (number | undefined)[] {
  const undoing: (number | undefined)[] = planted.map(() => undefined);
  for (const [start, end] of stretches(planted)) {
    const sums = [0];
    for (let i = start + 1; i < end; i++) sums.push(sums[sums.length - 1] + step(i));
    const middle = mean(sums);
    for (const [i, sum] of sums.entries()) undoing[start + i] = middle - sum;
  }
  return undoing;
}
