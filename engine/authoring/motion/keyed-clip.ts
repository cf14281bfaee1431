import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import { runAtOnce, type Steps } from '../../core/pause.ts';
import { type Clip, keepToJoints } from '../../simulation/motion/clip.ts';
import { findBone } from '../../simulation/skeleton/edits.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { type Posture, restPosture, rotationAt } from '../../simulation/skeleton/kinematics.ts';
import { findLeg } from '../../simulation/skeleton/leg.ts';
import { rotationVector } from '../../simulation/skeleton/rotations.ts';
import { bounded, delayKeys, type Key, sampleLoop, vectorKeys } from './curves.ts';
import { fromEuler } from './euler.ts';
import { isPlanted, plantFeet, type SteppingLeg } from './plant.ts';
import { mirrorStance, rollFoot, type Stance, stanceSchema } from './stance.ts';

const FRAMES_PER_SECOND = 120;
const MOST_SOLVED_SECONDS = 30;

/** One cycle of a motion, written by its key poses. */
export const keyedClipSchema = z.strictObject({
  version: z.literal(1),
  seconds: z.number().min(0.1).max(600),
  /** By role: degrees about the T-pose's axes, applied as Z, then X, then Y. */
  joints: z.record(z.string(), vectorKeys),
  /** The root's shift from its place in the T-pose, metres. With `feet`, only its y: that of the centre of mass. */
  root: vectorKeys.default([[0, 0, 0, 0]]),
  /** Metres along +Z in one cycle, on top of `root`. */
  travel: bounded.default(0),
  /** The length from hip to ankle for which the metres are written. They are scaled to the figure's. */
  legLength: z.number().min(0.1).max(10).optional(),
  /** Where the right side is not written, it mirrors the left, this share of a cycle later. */
  mirror: z.number().min(0).lt(1).optional(),
  /** The root's path and the planted legs are solved from these. */
  feet: z
    .strictObject({ left: stanceSchema, right: stanceSchema.optional(), crouch: z.number().min(0).max(1).default(0) })
    .optional(),
  /** There is no floor to stand it on. */
  afloat: z.boolean().default(false),
});

type KeyedClip = z.infer<typeof keyedClipSchema>;
type Tracks = Map<number, readonly Key[]>;

export const clipFromKeys = (figure: Figure, keyed: KeyedClip, file: string): Clip =>
  runAtOnce(solveKeys(figure, keyed, file));

export function* solveKeys(figure: Figure, keyed: KeyedClip, file: string): Steps<Clip> {
  const tracks = jointTracks(figure, keyed, `${file} joints`);
  const scale = keyed.legLength ? legLength(figure, `${file} legLength`) / keyed.legLength : 1;
  const steps = Math.round(keyed.seconds * FRAMES_PER_SECOND);
  const cycle = Array.from({ length: steps }, (_, step) => {
    const posture = restPosture(figure);
    for (const [k, shift] of sampleLoop(keyed.root, step / steps).entries()) posture[k] += scale * shift;
    for (const [bone, keys] of tracks) posture.set(rotation(sampleLoop(keys, step / steps)), rotationAt(bone));
    return keepToJoints(figure, posture);
  });
  const solved = yield* standOnFeet(figure, keyed, { tracks, scale, cycle }, file);
  const frames = [...cycle, cycle[0]].map((frame, step) =>
    keepToJoints(figure, frame.with(2, frame[2] + (scale * keyed.travel * step) / steps)),
  );
  const driven = [...new Set([...tracks.keys(), ...solved])].filter((bone) => bone > 0);
  return { frameTime: keyed.seconds / steps, frames, loop: true, driven, placed: keyed.afloat || solved.length > 0 };
}

/** The keys as played by one figure, before it travels. */
interface Draft {
  readonly tracks: Tracks;
  readonly scale: number;
  readonly cycle: Posture[];
}

/** Solves the draft's cycle for the clip's `feet`, if it has them, and returns the bones of the legs. */
function* standOnFeet(
  figure: Figure,
  keyed: KeyedClip,
  { tracks, scale, cycle }: Draft,
  file: string,
): Steps<number[]> {
  const { feet, mirror, seconds, travel } = keyed;
  if (!feet) return [];
  if (seconds > MOST_SOLVED_SECONDS) {
    throw new InputError(
      `${file} seconds`,
      `${seconds} is too long to solve`,
      `With feet, keep to ${MOST_SOLVED_SECONDS}.`,
    );
  }
  const right = feet.right ?? (mirror === undefined ? undefined : mirrorStance(feet.left, mirror, travel));
  if (!right) throw new InputError(`${file} feet`, 'there is no right foot', 'Give feet.right, or mirror.');
  const legs = Object.entries<Stance>({ left: feet.left, right }).map(([side, stance]): SteppingLeg => {
    const place = `${file} feet.${side}`;
    const leg = findLeg(figure, side, place);
    const contacts = rollFoot(figure, leg, stance, { steps: cycle.length, travel, scale }, place);
    return { leg, contacts, swing: swingTracks(tracks, leg.toes) };
  });
  yield;
  const rise = cycle.map(([, y]) => y - cycle[0][1]);
  yield* plantFeet(figure, cycle, legs, { rise, crouch: scale * feet.crouch }, seconds / cycle.length);
  if (!legs.every((leg) => isPlanted(figure, leg, cycle))) {
    const remedy = 'Shorten `travel`, or bring the feet closer together.';
    throw new InputError(`${file} feet`, "the figure's legs cannot reach them", remedy);
  }
  const start = cycle[0][2] - figure.bones[0].joint.centre[2];
  for (const frame of cycle) frame[2] -= start;
  return legs.flatMap(({ leg }) => [leg.thigh, leg.shank, leg.foot]);
}

function jointTracks(figure: Figure, { joints, mirror }: KeyedClip, place: string): Tracks {
  const written = Object.entries<readonly Key[]>(joints);
  const mirrored = written.flatMap(([name, keys]) => {
    if (mirror === undefined || !name.startsWith('left')) return [];
    const images = keys.map(([phase, x, y, z]) => [phase, x, -y, -z]);
    return [[name.replace('left', 'right'), delayKeys(images, mirror)] as const];
  });
  return new Map([...mirrored, ...written].map(([name, keys]) => [findBone(figure, name, place), keys]));
}

/** The keys as rotation vectors. Toes that stand side by side swing as one. */
function swingTracks(tracks: Tracks, toes: readonly { bone: number }[]): Tracks {
  const toeKeys = toes.map(({ bone }) => tracks.get(bone)).find((keys) => keys) ?? [];
  const all = [...toes.map(({ bone }) => [bone, toeKeys] as const), ...tracks];
  const asVector = ([phase, ...degrees]: Key) => {
    const key = Float64Array.of(phase, 0, 0, 0);
    rotationVector(rotation(degrees), 0, key, 1);
    return [...key];
  };
  return new Map(all.map(([bone, keys]) => [bone, keys.map(asVector)]));
}

function rotation([x, y, z]: readonly number[]): Float64Array {
  return fromEuler('ZXY', [z, x, y]);
}

function legLength(figure: Figure, place: string): number {
  const [hip, ankle] = ['leftUpperLeg', 'leftFoot'].map((role) => figure.bones[findBone(figure, role, place)].joint);
  return hip.centre[1] - ankle.centre[1];
}
