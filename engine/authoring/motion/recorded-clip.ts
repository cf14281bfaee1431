import type { Clip } from '../../simulation/motion/clip.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import type { SourceAnimation } from '../rig/source.ts';
import { groundClip } from './ground.ts';
import { copyRotations, ownJoints } from './own-clip.ts';
import { endsAsItBegan } from './prepare.ts';
import { type RetargetOptions, retargetClip } from './retarget-clip.ts';

export interface RecordedOptions extends RetargetOptions {
  readonly loop?: boolean;
  /** Whether to retarget and ground also a clip that is on the figure's own rig, in place of copying it. */
  readonly retarget?: boolean;
  /** False keeps its place, heading and heights as recorded, for a level that is not flat. */
  readonly ground?: boolean;
}

/** The frames of `range` as the figure can play them: within its joints' limits, and on the floor if it has one. */
export function recordedClip(
  figure: Figure,
  source: SourceAnimation,
  range: readonly [number, number],
  place: string,
  options: RecordedOptions = {},
): Clip {
  const own = ownJoints(figure, source);
  const retargets = options.retarget && figure.bones.some(({ role }) => role);
  const clip =
    own && !retargets ? copyRotations(figure, source, own, range) : retargetClip(figure, source, range, place, options);
  const { loop = endsAsItBegan(figure, clip) } = options;
  const stands = figure.bones[0].joint.type === 'free' && !figure.submerged;
  if (options.ground === false) return { ...clip, loop, placed: true, ownHeights: true };
  return stands && (!own || retargets) ? groundClip(figure, clip, loop, place) : { ...clip, loop };
}
