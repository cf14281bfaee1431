import type { Channel } from './channels.ts';
import { type EmgReference, type Envelope, overCycle, scaleToPeak } from './envelope.ts';

interface Bursts {
  readonly rest: number;
  /** Bell curves: where each peaks and its standard deviation, in % of the cycle, then its height. */
  readonly bursts: readonly (readonly [at: number, width: number, height: number])[];
  /** The deviation between people is the first of these plus the second times the mean. */
  readonly spread: readonly [number, number];
}

/**
 * Least-squares fits to the first ten of the fifteen walkers of Santuz et al., "Neuromotor Dynamics of Human
 * Locomotion in Challenging Settings", iScience 23, 100796 (2020). The other five are left to test against.
 */
// biome-ignore format: a table
const WALKING = {
  vastusLateralis: { rest: 0.07, bursts: [[7.3, 5.9, 0.58], [97.3, 4.7, 0.1]], spread: [0.05, 0.39] },
  bicepsFemoris: { rest: 0, bursts: [[93.2, 5.7, 0.53], [4.4, 9.4, 0.2], [46, 25, 0.075]], spread: [0.05, 0.43] },
  tibialisAnterior: { rest: 0.085, bursts: [[1.4, 3.8, 0.66], [6.7, 2, 0.22], [76.8, 10.6, 0.17]], spread: [0.06, 0.24] },
  gastrocnemiusLateralis: { rest: 0.04, bursts: [[42.2, 5.7, 0.64], [26, 11.4, 0.12], [0, 3.4, 0.06]], spread: [0.04, 0.38] },
} satisfies Partial<Record<Channel, Bursts>>;

/** The EMG of level walking that a scene gets when it names no file. */
export function walkingEmg(): EmgReference {
  return Object.fromEntries(Object.entries(WALKING).map(([channel, bursts]) => [channel, draw(bursts)]));
}

function draw({ rest, bursts, spread }: Bursts): Envelope {
  const mean = overCycle((share) =>
    bursts.reduce((sum, [at, width, height]) => {
      const away = ((100 * share - at + 150) % 100) - 50;
      return sum + height * Math.exp(-((away / width) ** 2) / 2);
    }, rest),
  );
  return scaleToPeak({ mean, spread: mean.map((value) => spread[0] + spread[1] * value) });
}
