import { mean } from '../../core/math.ts';
import { type Envelope, overCycle, scaleToPeak } from './envelope.ts';

/** Hz, as Santuz et al. filter theirs. */
export const HIGH_PASS = 50;
const LOW_PASS = 20;
/** 1 / Q of the two sections of a fourth-order Butterworth filter. */
const DAMPINGS = [2 * Math.cos(Math.PI / 8), 2 * Math.cos((3 * Math.PI) / 8)];

/** Values at increasing times. */
export interface Series {
  readonly times: readonly number[];
  readonly values: readonly number[];
}

/** Interpolates linearly. */
export function seriesAt({ times, values }: Series, time: number): number {
  let [low, high] = [0, times.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle;
  }
  return values[low] + ((values[high] - values[low]) * (time - times[low])) / (times[high] - times[low]);
}

/** High-passes, rectifies and smooths raw EMG. @param rate Samples a second. */
export function rectify(raw: readonly number[], rate: number): number[] {
  const offset = mean(raw);
  const centred = raw.map((value) => value - offset);
  const rectified = filter(centred, 'high', HIGH_PASS / rate).map(Math.abs);
  return filter(rectified, 'low', LOW_PASS / rate).map((value) => Math.max(value, 0));
}

/** Runs forwards and then backwards, so that nothing is delayed. @param cutoff In cycles a sample. */
export function filter(signal: readonly number[], pass: 'high' | 'low', cutoff: number): number[] {
  const k = Math.tan(Math.PI * cutoff);
  const [b0, b1] = pass === 'low' ? [k * k, 2 * k * k] : [1, -2];
  const section = (input: readonly number[], damping: number) => {
    const [a0, a1, a2] = [1 + damping * k + k * k, 2 * (k * k - 1), 1 - damping * k + k * k];
    let [x1, x2, y1, y2] = [0, 0, 0, 0];
    return input.map((x) => {
      [x1, x2, y1, y2] = [x, x1, (b0 * (x + x2) + b1 * x1 - a1 * y1 - a2 * y2) / a0, y1];
      return y1;
    });
  };
  const once = (input: readonly number[]) => DAMPINGS.reduce(section, input).toReversed();
  return once(once(signal));
}

/** The mean of several curves over the cycle, and their sample deviation. */
export function pool(curves: readonly (readonly number[])[]): Envelope {
  const points = curves[0].map((_, point) => curves.map((curve) => curve[point]));
  const means = points.map(mean);
  const squares = points.map((values, point) => values.reduce((sum, value) => sum + (value - means[point]) ** 2, 0));
  const spread = curves.length > 1 ? squares.map((sum) => Math.sqrt(sum / (curves.length - 1))) : undefined;
  return scaleToPeak({ mean: means, spread });
}

/** @param strikes The times of one foot's heel strikes. */
export function poolStrides(series: Series, strikes: readonly number[]): Envelope {
  return pool(
    strikes.slice(1).map((end, i) => overCycle((at) => seriesAt(series, end + (1 - at) * (strikes[i] - end)))),
  );
}
