import type { Channel } from '../../engine/authoring/emg/channels.ts';
import { linesOn, type Site } from '../../engine/authoring/emg/sites.ts';
import type { Figure } from '../../engine/simulation/skeleton/figure.ts';

/** A line that has no EMG of its own to follow, and shares the drive of a group that has. */
export interface Companion {
  readonly line: number;
  /** Its peak, over the group's. */
  readonly share: number;
  /** How many times less it is trimmed. Only a muscle whose work others can take is held. */
  readonly hold: number;
}

/**
 * After the modules that walking's EMG falls into (Clark et al., J. Neurophysiol. 103, 2010): the hip's muscles accept
 * weight with the quadriceps. The long fibularis pushes off with the calf.
 */
const COMPANIONS: Partial<Record<Channel, readonly (Omit<Companion, 'line'> & { lines: RegExp })[]>> = {
  vastusLateralis: [
    { lines: /gluteus.medius/i, share: 1.6, hold: 1 },
    { lines: /gluteus.maximus/i, share: 1, hold: 3 },
    { lines: /tensor.fascia/i, share: 1, hold: 6 },
  ],
  gastrocnemiusLateralis: [{ lines: /(peroneus|fibularis).longus/i, share: 1.3, hold: 1 }],
};

export function companionsOf(figure: Figure, { channel, side }: Site): Companion[] {
  return (COMPANIONS[channel] ?? []).flatMap(({ lines, share, hold }) =>
    linesOn(figure, side, lines).map((line) => ({ line, share, hold })),
  );
}
