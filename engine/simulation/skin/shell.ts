import { SHELL_SHAPE, SHELL_STRIDE, SHELL_TAPS } from '../../../shaders/skin-layout.ts';
import { RISE_SATURATION } from '../../../shaders/tuning.ts';
import type { Poses } from '../../core/geometry/poses.ts';
import type { Rig } from '../anatomy/body.ts';
import type { SkinnedSurface } from './skinning.ts';

/** A closed skin around the built-in human, carried by the bones of its body's rig. */
export interface Envelope extends SkinnedSurface {
  readonly rig: Rig;
  /** The pose that it was made in, for the rig's bones and for the figure's. */
  readonly bindPoses: Poses;
  readonly figurePoses: Poses;
}

/**
 * The coarse skin that lies between the flesh and any mesh. Flesh gives each of its vertices a height along its normal,
 * and nothing else, so it slides freely over the muscles.
 */
export interface Shell extends Envelope {
  /** `SHELL_STRIDE` quads for each vertex that can move. Those come first, and head, hands and feet after them. */
  readonly records: Uint32Array;
  /** In the order that `records` count them. */
  readonly muscles: readonly { readonly name: string; readonly lines: readonly string[] }[];
  readonly pads: readonly FatPad[];
}

/** A lump of soft tissue that sways as one. */
export interface FatPad {
  /** The shell's vertex at its middle. */
  readonly vertex: number;
  /** The role of the figure's bone that carries it, and where it is from that bone's joint, in the T-pose. */
  readonly bone: string;
  readonly offset: readonly number[];
}

export const movingCount = ({ records }: Shell): number => records.length / 4 / SHELL_STRIDE;

/** For a skin that lies on the very muscles: it takes the flesh's heights whole, and its relief only to exaggerate. */
export function withWholeHeights(shell: Shell): Shell {
  const floats = new Float32Array(shell.records.slice().buffer);
  for (let at = 0; at < floats.length; at += 4 * SHELL_STRIDE) {
    floats[at + 4 * SHELL_SHAPE + 1] = floats[at + 4 * SHELL_SHAPE];
    floats[at + 4 * SHELL_TAPS + 3] = UNBLURRING;
  }
  return { ...shell, records: new Uint32Array(floats.buffer) };
}

/** Blurring takes about a fifth off a belly's height. */
const UNBLURRING = 1.25;

/** How much of its full change of shape a muscle shows, by the solver's own law. */
export const effortOf = (activation: number): number =>
  (activation * (1 + RISE_SATURATION)) / (activation + RISE_SATURATION);

export const activationFor = (effort: number): number => (effort * RISE_SATURATION) / (1 + RISE_SATURATION - effort);
