import { vec3d } from 'wgpu-matrix';
import type { Poses } from '../../core/geometry/poses.ts';
import type { Steps } from '../../core/pause.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { centreOfMass, type Posture, poseFigure, rotationAt } from '../../simulation/skeleton/kinematics.ts';
import {
  anklePosition,
  hipHeadroom,
  hipPosition,
  type Leg,
  legSpan,
  liftFoot,
  soleHeight,
  standLeg,
} from '../../simulation/skeleton/leg.ts';
import { fromRotationVector, rotationVector } from '../../simulation/skeleton/rotations.ts';
import { bounce, swayOverFloor, swingMoments } from './balance.ts';
import { type Key, sampleSpan, slopes } from './curves.ts';
import type { Contact } from './stance.ts';

/** The body is carried as high as leaves every planted knee bent this much, radians. A locked knee would snap. */
const LEAST_FLEXION = 0.09;
/** The legs move the centre of mass that places them, so the two are solved in turn. */
const PASSES = 10;

export interface SteppingLeg {
  readonly leg: Leg;
  readonly contacts: readonly (Contact | undefined)[];
  /** By bone: the rotation vectors that it passes through in the air. */
  readonly swing: ReadonlyMap<number, readonly Key[]>;
}

/** How the body is carried, in metres. */
interface BodyHeight {
  /** The centre of mass's height a frame, up to a constant, on top of what the loads make it do. */
  readonly rise: readonly number[];
  /** How far it stays below the highest that the legs allow. */
  readonly crouch: number;
}

/** Solves the root's path and the legs of one cycle, in place and on the contacts' treadmill. */
export function* plantFeet(
  figure: Figure,
  frames: Posture[],
  legs: SteppingLeg[],
  bodyHeight: BodyHeight,
  frameTime: number,
): Steps<void> {
  const standing = frames.map((_, i) => legs.flatMap(({ contacts }) => contacts[i] ?? []));
  const loads = standing.map((contacts) => contacts.reduce((sum, { load }) => sum + load, 0));
  const pressures = standing.map((contacts, i) =>
    contacts.reduce((sum, { pressure, load }) => vec3d.addScaled(sum, pressure, load / loads[i]), vec3d.create()),
  );
  const poses = frames.map((frame) => poseFigure(figure, frame));
  const findCentres = () =>
    frames.map((frame, i) => centreOfMass(figure, poseFigure(figure, frame, poses[i]), new Float64Array(3)));
  const [[, restHeight]] = findCentres();
  let heights = bounce(loads, frameTime).map((height, i) => restHeight + height + bodyHeight.rise[i]);
  for (let pass = 0; pass < PASSES; pass++) {
    yield;
    const centres = findCentres();
    const moments = pass > 1 ? swingMoments(figure, poses, centres, frameTime) : centres.map(() => vec3d.create());
    const [x, z] = swayOverFloor(heights, pressures, moments, frameTime);
    shiftRoots(figure, frames, poses, (i) => vec3d.subtract([x[i], heights[i], z[i]], centres[i]));
    const lift = Math.min(...legs.map((leg) => headroom(figure, leg, poses))) - bodyHeight.crouch;
    heights = heights.map((height) => height + lift);
    shiftRoots(figure, frames, poses, () => [0, lift, 0]);
    for (const stepping of legs) {
      yield;
      for (const [i, contact] of stepping.contacts.entries()) {
        if (contact) standLeg(figure, stepping.leg, contact, poses[i], frames[i]);
      }
      swingLeg(stepping, frames);
    }
  }
  for (const stepping of legs) clearFloor(figure, stepping, frames);
}

/** Whether the leg was long enough to take its foot to every contact, within a millimetre. */
export function isPlanted(figure: Figure, { leg, contacts }: SteppingLeg, frames: readonly Posture[]): boolean {
  return contacts.every(
    (contact, i) =>
      !contact || vec3d.distance(anklePosition(figure, leg, poseFigure(figure, frames[i])), contact.ankle) < 1e-3,
  );
}

/** Keys that suit one figure can scuff another's foot by a few millimetres. */
function clearFloor(figure: Figure, { leg, contacts }: SteppingLeg, frames: Posture[]): void {
  for (const [i, frame] of frames.entries()) {
    if (contacts[i]) continue;
    const poses = poseFigure(figure, frame);
    const depth = -soleHeight(figure, leg, poses);
    if (depth > 0) liftFoot(figure, leg, depth, poses, frame);
  }
}

function shiftRoots(
  figure: Figure,
  frames: Posture[],
  poses: Poses[],
  shift: (frame: number) => Float64Array | number[],
) {
  for (const [i, frame] of frames.entries()) poseFigure(figure, vec3d.add(frame, shift(i), frame), poses[i]);
}

/** How far the whole cycle can rise before this leg is too straight. */
function headroom(figure: Figure, { leg, contacts }: SteppingLeg, poses: readonly Poses[]): number {
  const reach = vec3d.length(legSpan(figure, leg, LEAST_FLEXION));
  return contacts.reduce((least, contact, i) => {
    if (!contact) return least;
    return Math.min(least, hipHeadroom(hipPosition(figure, leg, poses[i]), contact.ankle, reach));
  }, Number.POSITIVE_INFINITY);
}

/** Takes each joint from lift-off through its keys to landing, with no jump in its speed at either end. */
function swingLeg({ leg, contacts, swing }: SteppingLeg, frames: Posture[]): void {
  const count = frames.length;
  const lift = contacts.findIndex((contact, i) => contact && !contacts[(i + 1) % count]);
  if (lift < 0) return;
  const land = lift + 1 + contacts.filter((contact) => !contact).length;
  for (const bone of [leg.thigh, leg.shank, leg.foot, ...leg.toes.map((toe) => toe.bone)]) {
    const [beforeLift, first, last, afterLanding] = [lift - 1, lift, land, land + 1].map((step) => {
      const key = Float64Array.of(step / count, 0, 0, 0);
      rotationVector(frames[(step + count) % count], rotationAt(bone), key, 1);
      return [...key];
    });
    const between = [0, 1]
      .flatMap((cycles) => (swing.get(bone) ?? []).map((key) => key.with(0, key[0] + cycles)))
      .filter(([phase]) => phase > first[0] && phase < last[0]);
    const [leaving, arriving] = [slopes(beforeLift, first), slopes(last, afterLanding)];
    for (let step = lift + 1; step < land; step++) {
      const turn = sampleSpan([first, ...between, last], leaving, arriving, step / count);
      fromRotationVector(turn, 1, frames[step % count], rotationAt(bone));
    }
  }
}
