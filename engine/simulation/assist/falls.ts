import { type EntityId, hasComponent } from 'bitecs';
import { quatd } from 'wgpu-matrix';
import type { FALL_STATES } from '../../../components/fallen.ts';
import type { Clip } from '../motion/clip.ts';
import { type MotionState, type Posture, rotationAt } from '../skeleton/kinematics.ts';
import { rotate } from '../skeleton/rotations.ts';
import { attach, detach, type World } from '../world.ts';
import { beginHandover } from './handover.ts';

export type CharacterState = 'upright' | (typeof FALL_STATES)[number];

/** A figure has fallen once its root is this far below its reference's (m), or tilted this far from it (rad). */
const FALL = { drop: 0.3, tilt: Math.PI / 3 };
/** Hands go out this fast, seconds. */
const REFLEX_TIME = 0.15;
/** In guessing which way a body will land, a radian of lean counts as this speed, m/s. */
const LEAN_SPEED = 3;

const UP = Float64Array.of(0, 1, 0);
const vector = new Float64Array(3);

export function hasFallen(posture: Posture, reference: Posture): boolean {
  rotate(posture, rotationAt(0), UP, 0, vector);
  const uprightness = rotate(reference, rotationAt(0), vector, 0, vector, -1)[1];
  return reference[1] - posture[1] > FALL.drop || uprightness < Math.cos(FALL.tilt);
}

export function stateOf(world: World, character: EntityId): CharacterState {
  const { Fallen } = world.components;
  return hasComponent(world, character, Fallen) ? Fallen.state[character] : 'upright';
}

/** Also picks the reflex that the state plays, for a character that has them. */
export function enterState(world: World, character: EntityId, state: CharacterState): void {
  const { Fallen, Host, Playback, Reference, Reflexes, Skeleton, Tracker } = world.components;
  const motion = Skeleton.state[character];
  const tracks = hasComponent(world, character, Tracker);
  Reference.offsets[character].fill(0);
  if (tracks) Tracker.missedTicks[character] = 0;
  if (tracks) beginHandover(world, character, state === 'falling' ? REFLEX_TIME : 0);
  if (state === 'upright') {
    // It sets off the way that it has got up, and turns back to its course from there.
    if (tracks && !hasComponent(world, character, Host)) Playback.course[character].heading = Fallen.heading[character];
    detach(world, character, Fallen);
    return;
  }
  const reflex =
    tracks && state === 'rising'
      ? nearestStart(Reflexes.rises[character], motion.posture)
      : { clip: wayOfFall(motion), heading: 0 };
  attach(world, character, Fallen, { state, ticks: 0, stillTicks: 0, ...reflex });
}

/** Forward, backward, left or right, as `Reflexes.falls` counts them. */
function wayOfFall({ posture, velocity }: MotionState): number {
  vector.set([velocity[0], -LEAN_SPEED, velocity[2]]);
  const [left, , forward] = rotate(posture, rotationAt(0), vector, 0, vector, -1);
  const ways = [forward, -forward, left, -left];
  return ways.indexOf(Math.max(...ways));
}

/** The turn from a clip's first root to the body's is split into a heading and a tilt. The least tilt wins. */
function nearestStart(clips: readonly Clip[], posture: Posture): { clip: number; heading: number } {
  const root = (of: Posture) => of.subarray(rotationAt(0), rotationAt(1));
  const turns = clips.map(({ frames }) => quatd.multiply(root(posture), quatd.conjugate(root(frames[0]))));
  const fits = turns.map(([, y, , w]) => y * y + w * w);
  const clip = fits.indexOf(Math.max(...fits));
  return { clip, heading: 2 * Math.atan2(turns[clip][1], turns[clip][3]) };
}
