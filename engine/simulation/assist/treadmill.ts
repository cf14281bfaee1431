import type { EntityId } from 'bitecs';
import { vec3d } from 'wgpu-matrix';
import { TICK_SECONDS } from '../../core/time.ts';
import type { Stencil } from '../follow/inverse-dynamics.ts';
import { PoseStream } from '../follow/pose-stream.ts';
import { REACH, stillestVelocity } from '../follow/touch.ts';
import { type Clip, clipSeconds } from '../motion/clip.ts';
import type { Figure } from '../skeleton/figure.ts';
import { boxBottom } from '../skeleton/kinematics.ts';
import type { World } from '../world.ts';

// A motion that walks on the spot is on a treadmill. On ground that is still, a real body would be carried along.

/** Soles that slip slower than this are only careless, m/s. */
const LEAST_SPEED = 0.3;
/** No more of a clip than this is looked at, seconds. */
const SAMPLED = 4;

const centre = new Float64Array(3);
const ofClips = new WeakMap<Clip, Float64Array>();

/** Writes the level velocity of the lowest sole. @returns False if none is near the floor. */
export function soleSlip(figure: Figure, stencil: Stencil, belt: Float64Array, out: Float64Array): boolean {
  let [lowest, height] = [-1, REACH];
  for (let bone = 0; bone < figure.bones.length; bone++) {
    const bottom = figure.bones[bone].contact ? boxBottom(figure, stencil.middle, bone) : REACH;
    if (bottom < height) [lowest, height] = [bone, bottom];
  }
  if (lowest < 0) return false;
  centre.set(figure.bones[lowest].box.centre);
  stillestVelocity(stencil, lowest, centre, belt, out);
  out[1] = 0;
  return true;
}

/** The velocity of the ground under a clip, at a heading of 0: the median slip of its soles. */
function treadmillOf(figure: Figure, clip: Clip): Float64Array {
  const known = ofClips.get(clip);
  if (known) return known;
  const stream = new PoseStream(figure);
  const belt = new Float64Array(3);
  // The second pass looks for the slips that are nearest to the first's answer.
  for (let pass = 0; pass < 2; pass++) {
    const slips: Float64Array[] = [];
    for (let time = 0; time < Math.min(clipSeconds(clip), SAMPLED); time += 2 * TICK_SECONDS) {
      const slip = new Float64Array(3);
      stream.readClip(clip, time, 0, true);
      if (soleSlip(figure, stream.stencil, belt, slip)) slips.push(slip);
    }
    for (const k of [0, 2]) belt[k] = Float64Array.from(slips, (slip) => slip[k]).sort()[slips.length >> 1] ?? 0;
  }
  if (vec3d.length(belt) < LEAST_SPEED) belt.fill(0);
  ofClips.set(clip, belt);
  return belt;
}

/** The velocity of the ground under a character's clip, as it is headed. */
export function clipBelt(
  { components: { Playback, Skeleton } }: World,
  character: EntityId,
  out: Float64Array,
): Float64Array {
  const belt = treadmillOf(Skeleton.figure[character], Playback.motion[character].reference);
  return vec3d.rotateY(belt, [0, 0, 0], Playback.course[character].heading, out);
}
