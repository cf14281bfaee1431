import { clamp, GRAVITY, smoothstep } from '../../core/math.ts';

/** The length from hip to ankle that metres, seconds and speeds here are written for. Other legs go by Froude's scaling. */
export const LEG_LENGTH = 0.83;

/** How a person walks or runs at one speed. Angles are radians, and a foot's pitch is positive with its heel up. */
export const createGait = () => ({
  speed: 0,
  /** For two steps. */
  seconds: 1,
  /** The share of that time for which a foot is down. */
  duty: 0.66,
  /** How far the floor's push dips in mid-stance: Alexander's shape factor (J. Biomech. 13, 1980). */
  dip: 0.15,
  /** The hip's height over the ankle in mid-stance, in leg lengths. */
  stature: 0.985,
  /** Between the ankles. */
  width: 0.19,
  /** A foot lands this far back on its heel, starts to rise at this share of its stance, and leaves at this pitch. */
  heel: 0,
  riseFrom: 0.5,
  riseCurve: 2.5,
  push: 0.15,
  /** Its heel rises further if need be, for the knee to be bent this much as it leaves. */
  knee: 0.35,
  /** In the air it pitches on by this much, until this share of the swing, and its lowest point is lifted by this much. */
  kick: 0.05,
  kickAt: 0.2,
  clearance: 0.045,
  /** Where the floor pushes as it lands and as it leaves: 0 at the heel, and 1 at the ball. */
  firstPressure: 0.5,
  lastPressure: 0.55,
  /** How far each landing sets the capture point back, and outward, against a pendulum's. */
  drag: 0,
  sideDrag: 0,
  /** How much of their clip's motion the trunk and arms have. */
  swing: 0,
});

export type Gait = ReturnType<typeof createGait>;

const KEYS = Object.keys(createGait()) as (keyof Gait)[];
const row = (values: Partial<Gait>): Gait => ({ ...createGait(), ...values });

// The timings follow our walk and run clips, and the rest was found by a search for steadiness on the muscles.

// biome-ignore format: a table
export const WALKS = [
  row({ sideDrag: -0.015 }),
  row({ speed: 0.5, seconds: 1.13, duty: 0.64, dip: 0.2, width: 0.17, heel: 0.17, push: 0.35, knee: 0.57, kick: 0.02, clearance: 0.033, firstPressure: 0.46, lastPressure: 0.9, swing: 0.96, stature: 0.984, drag: 0.036, sideDrag: -0.023, riseFrom: 0.39, riseCurve: 3.4, kickAt: 0.18 }),
  row({ speed: 1.25, seconds: 0.99, duty: 0.57, dip: 0.46, width: 0.1, heel: 0.3, push: 0.58, knee: 0.78, kick: 0.095, kickAt: 0.12, clearance: 0.033, firstPressure: 0.13, lastPressure: 1, swing: 2.1, stature: 0.981, drag: 0.04, sideDrag: -0.024, riseFrom: 0.36, riseCurve: 1.6 }),
  row({ speed: 2.1, seconds: 0.8, duty: 0.554, dip: 0.56, stature: 0.983, width: 0.095, heel: 0.37, riseFrom: 0.47, push: 0.55, knee: 0.5, kick: 0.15, kickAt: 0.23, clearance: 0.038, firstPressure: 0.13, lastPressure: 0.86, swing: 2.2, drag: 0.065, sideDrag: -0.027, riseCurve: 2.5 }),
];
// biome-ignore format: a table
export const RUNS = [
  row({ speed: 1.8, seconds: 0.72, duty: 0.44, dip: 0, stature: 0.945, width: 0.11, heel: 0.12, riseFrom: 0.45, riseCurve: 1.8, push: 0.8, kick: 0.35, kickAt: 0.25, clearance: 0.07, firstPressure: 0.4, lastPressure: 1, swing: 0.6, drag: 0.02, sideDrag: -0.015 }),
  row({ speed: 3.2, seconds: 0.68, duty: 0.36, dip: 0, stature: 0.935, width: 0.09, heel: 0.1, riseFrom: 0.42, riseCurve: 1.7, push: 0.9, kick: 0.65, kickAt: 0.3, clearance: 0.16, firstPressure: 0.45, lastPressure: 1, swing: 1, drag: 0.02, sideDrag: -0.015 }),
];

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
