import { clamp, GRAVITY, smoothstep } from '../../core/math.ts';

/** The length from hip to ankle that metres, seconds and speeds here are written for. Other legs go by Froude's scaling. */
export const LEG_LENGTH = 0.83;

/**
 * How it marks time, walks at three speeds, and runs at two. Angles are radians, and a foot's pitch is positive with its heel
 * up. They began from our walk and run clips, and were searched for steadiness on the muscles, as `TUNING` was.
 */
// biome-ignore format: a table
const GAITS = {
  speed:          [     0,    0.5,   1.25,    2.1,    1.8,    3.2],
  /** For two steps. */
  seconds:        [     1,   1.14,  0.974,   0.74,   0.65,   0.62],
  /** The share of that time for which a foot is down. */
  duty:           [  0.66,  0.611,  0.555,   0.55,  0.442,  0.384],
  /** How far the floor's push dips in mid-stance: Alexander's shape factor (J. Biomech. 13, 1980). */
  dip:            [  0.15,   0.28,   0.52,   0.47,   0.16,    0.1],
  /** The hip's height over the ankle in mid-stance, in leg lengths. */
  stature:        [ 0.985,  0.985,  0.977,  0.976,  0.961,   0.94],
  /** Between the ankles. */
  width:          [  0.19,   0.16,   0.15,    0.1,   0.09,   0.08],
  /** A foot lands this far back on its heel, starts to rise at this share of its stance, and leaves at this pitch. */
  heel:           [     0,  0.051,   0.21,   0.33,   0.13,   0.12],
  riseFrom:       [   0.5,   0.31,   0.34,   0.34,   0.47,   0.44],
  riseCurve:      [   2.5,    3.5,    2.7,      3,    1.7,    1.5],
  push:           [  0.15,   0.16,   0.55,   0.47,   0.72,   0.81],
  /** Its heel rises further if need be, for the knee to be bent this much as it leaves. */
  knee:           [  0.35,   0.76,   0.49,   0.53,   0.18,   0.45],
  /** In the air it pitches on by this much, until this share of the swing, and its lowest point is lifted by this much. */
  kick:           [  0.05,  0.078,   0.37,   0.27,   0.41,   0.58],
  kickAt:         [   0.2,   0.14,   0.16,   0.19,   0.19,   0.31],
  clearance:      [ 0.045,  0.032,  0.026,  0.058,   0.11,   0.17],
  /** Where the floor pushes as it lands and as it leaves: 0 at the heel, and 1 at the ball. */
  firstPressure:  [   0.5,   0.54,  0.068,   0.11,   0.51,   0.41],
  lastPressure:   [  0.55,   0.94,      1,   0.88,   0.84,      1],
  /** How far each landing sets the capture point back, and outward, against a pendulum's. */
  drag:           [     0,  0.054,  0.017,  0.036,   0.11,  0.054],
  sideDrag:       [-0.016,   0.01, -0.002,  0.005, -0.019,  0.013],
  /** Its joints' stiffness over the figure's own, and an upward push that makes up for what its muscles fall short by, N/kg. */
  stiffness:      [   0.8,    0.8,    0.8,    0.8,      1,    1.2],
  thrust:         [     0,      0,      0,      0,    0.7,    0.9],
  /** How far the pelvis is tipped forward of its clip's. */
  tip:            [     0,      0,      0,      0,  -0.04,  -0.04],
  /** How much of their clip's motion the trunk and arms have. */
  swing:          [     0,    0.6,    1.5,      2,      1,    1.2],
  /** And how far they are behind it, in cycles. */
  lag:            [     0,  -0.12,  0.007,  -0.01,      0,  0.053],
  /** How far the pelvis, and the trunk on it, are turned to the left as the left heel strikes, and a quarter of a cycle on. */
  pelvisAtStrike: [     0,  0.008, -0.028,  -0.17,  -0.12, -0.085],
  pelvisMidway:   [     0,  0.015, -0.045, -0.026,   0.11,  0.057],
  trunkAtStrike:  [     0, -0.082,  0.076,  0.043, -0.056, -0.075],
  trunkMidway:    [     0,  0.013,   0.01, -0.061,   -0.1,  0.037],
};

export type Gait = Record<keyof typeof GAITS, number>;

const KEYS = Object.keys(GAITS) as (keyof Gait)[];

export const createGait = (column = 0) => Object.fromEntries(KEYS.map((key) => [key, GAITS[key][column]])) as Gait;

export const WALKS = [0, 1, 2, 3].map(createGait);
export const RUNS = [4, 5].map(createGait);

/** The share of a stance in which the sole comes down flat, and that by which the pressure has gone forward. */
const FLAT_BY = 0.18;
const PRESSED_BY = 0.72;

/** @param run From 0 for a walk to 1 for a run. */
export function findGait(speed: number, run: number, out: Gait): void {
  for (const key of KEYS) out[key] = 0;
  addGait(WALKS, speed, 1 - run, out);
  addGait(RUNS, speed, run, out);
}

function addGait(table: readonly Gait[], speed: number, weight: number, out: Gait): void {
  if (weight === 0) return;
  let i = 1;
  while (i < table.length - 1 && table[i].speed < speed) i++;
  const slower = table[i - 1];
  const faster = table[i];
  const share = clamp((speed - slower.speed) / (faster.speed - slower.speed), 0, 1);
  for (const key of KEYS) out[key] += weight * (slower[key] + share * (faster[key] - slower[key]));
}

const loadScale = ({ duty, dip }: Gait): number => Math.PI / (4 * duty * (1 + dip / 3));

/** The floor's upward push on a foot, in body weights, at a share of its stance. Both feet's average 1. */
export function loadAt(gait: Gait, stance: number): number {
  if (stance <= 0 || stance >= 1) return 0;
  const sine = Math.sin(Math.PI * stance);
  return loadScale(gait) * sine * (1 + gait.dip * (3 - 4 * sine * sine));
}

export function pressureAt({ firstPressure, lastPressure }: Gait, stance: number): number {
  const left = 1 - clamp(stance / PRESSED_BY, 0, 1);
  return lastPressure + (firstPressure - lastPressure) * left * Math.sqrt(left);
}

/** The height, over that in mid-stance, to which those loads carry the body in a cycle of `seconds`: two harmonics. */
export function bounceAt(gait: Gait, seconds: number, phase: number): number {
  let height = 0;
  for (let harmonic = 1; harmonic <= 2; harmonic++) {
    const turns = 4 * Math.PI * harmonic;
    const shape = overlap(Math.PI, turns * gait.duty) - gait.dip * overlap(3 * Math.PI, turns * gait.duty);
    const acceleration = GRAVITY * 4 * gait.duty * loadScale(gait) * shape;
    height += acceleration * (seconds / turns) ** 2 * (1 - Math.cos(turns * (phase - gait.duty / 2)));
  }
  return height;
}

/** The integral of cos(a x) cos(b x) from −½ to ½. */
const overlap = (a: number, b: number): number => (sinc((a - b) / 2) + sinc((a + b) / 2)) / 2;
const sinc = (x: number): number => (Math.abs(x) < 1e-6 ? 1 : Math.sin(x) / x);

export function stancePitch({ heel, riseFrom, riseCurve, push }: Gait, stance: number): number {
  if (stance < FLAT_BY) return -heel * (1 - stance / FLAT_BY) ** 2;
  return stance > riseFrom ? push * ((stance - riseFrom) / (1 - riseFrom)) ** riseCurve : 0;
}

/** @param first The pitch at which it left the ground. */
export function swingPitch({ heel, kick, kickAt }: Gait, first: number, swing: number): number {
  if (swing < kickAt) return first + kick * (1 - (1 - swing / kickAt) ** 2);
  const left = 1 - smoothstep(kickAt, 1, swing);
  return -heel + (first + kick + heel) * left ** 1.4;
}
