import type { Channel } from './channels.ts';

/** A curve over the gait cycle has a point for each of 0 to 100 %, from heel strike to the next of the same foot. */
const CYCLE_POINTS = 101;

/** One muscle's activity over the cycle, scaled so that `mean` peaks at 1. */
export interface Envelope {
  readonly mean: readonly number[];
  /** The standard deviation between people or strides, where there are several. */
  readonly spread?: readonly number[];
}

/** Measured activity, by the muscle that the electrodes were over. */
export type EmgReference = Partial<Record<Channel, Envelope>>;

export function overCycle(value: (share: number) => number): number[] {
  return Array.from({ length: CYCLE_POINTS }, (_, point) => value(point / (CYCLE_POINTS - 1)));
}

/** Interpolates evenly spaced points. @param share From 0 at the first to 1 at the last. */
export function curveAt(curve: ArrayLike<number>, share: number): number {
  const position = share * (curve.length - 1);
  const point = Math.min(Math.floor(position), curve.length - 2);
  return curve[point] + (position - point) * (curve[point + 1] - curve[point]);
}

export function scaleToPeak({ mean, spread }: Envelope): Envelope {
  const peak = Math.max(...mean) || 1;
  return { mean: mean.map((value) => value / peak), spread: spread?.map((value) => value / peak) };
}
