import { InputError } from '../../core/errors.ts';
import { mean } from '../../core/math.ts';
import type { Column } from '../../formats/columns.ts';
import { type Channel, matchChannels } from './channels.ts';
import { type EmgReference, type Envelope, overCycle, scaleToPeak } from './envelope.ts';
import { HIGH_PASS, poolStrides, rectify, seriesAt } from './signal.ts';

/** Seconds: from a sprint to a shuffle. */
const STRIDE = { least: 0.3, most: 4 };
/** A stride this many times another's length means that a heel strike is missing, or is of the other foot. */
const MOST_STRIDE_RATIO = 1.7;
/** The largest share of the cycle that envelopes may leave between two rows. */
const MOST_GAP = 0.11;

export interface RecordingOptions {
  /** The times of one foot's heel strikes, seconds. */
  readonly strikes?: readonly number[];
  readonly channels?: Partial<Record<Channel, string>>;
}

/** Makes envelopes of a table with a column that is either a time or a place in the gait cycle. */
export function referenceFrom(table: Column[], options: RecordingOptions, file: string): EmgReference {
  const isTime = ({ name }: Column) => /^(time|t\b|seconds)/i.test(name);
  // Further along, a % is more likely a muscle's unit.
  const clock = table.find(
    (column, i) => isTime(column) || (i === 0 ? /percent|cycle|%/i : /^percent|cycle/i).test(column.name),
  );
  if (!clock) {
    throw new InputError(file, `its first column is "${table[0].name}"`, 'Give a column named time, or percent.');
  }
  const [timed, columns] = [isTime(clock), table.filter((column) => column !== clock)];
  const matches = matchChannels(columns, options.channels, file);
  const draw = timed ? overStrides(clock, options.strikes, file) : overOneCycle(clock, file);
  return Object.fromEntries(
    matches.map(({ channel, mean, spread }) => {
      const values = mean.read();
      if (values.every((value) => value === values[0])) {
        throw new InputError(file, `"${mean.name}" never changes`, 'Leave a dead channel out.');
      }
      return [channel, draw(values, spread?.read(), mean.name)];
    }),
  );
}

/** The heel strikes in a table of gait events. */
export function strikesFrom(columns: readonly Column[], file: string): number[] {
  const named = columns.filter(({ name }) => /touch.?down|strike|contact/i.test(name));
  if (named.length === 1) return secondsOf(named[0]);
  const remedy = "Give one column of the recorded leg's, named touchdown or heel strike.";
  throw new InputError(file, `it has ${named.length} columns of heel strikes`, remedy);
}

type Draw = (values: number[], spread: number[] | undefined, name: string) => Envelope;

function overStrides(clock: Column, strikes: readonly number[] | undefined, file: string): Draw {
  const times = increasing(secondsOf(clock), clock.name, file);
  if (!strikes || strikes.length < 2) {
    throw new InputError(file, 'a recording over time needs two heel strikes or more', 'Give them in `emg.events`.');
  }
  const [start, end] = [times[0], times[times.length - 1]];
  const strides = gapsOf(strikes).sort((a, b) => a - b);
  const [shortest, longest] = [strides[0], strides[strides.length - 1]];
  if (shortest < STRIDE.least || longest > Math.min(STRIDE.most, MOST_STRIDE_RATIO * shortest)) {
    const problem = `its strides last from ${shortest.toFixed(2)} to ${longest.toFixed(2)} s`;
    throw new InputError(file, problem, 'Give every heel strike of one foot, in order, in seconds.');
  }
  const rate = (times.length - 1) / (end - start);
  if (strikes[0] < start || strikes[strikes.length - 1] > end || rate * shortest < 1 / MOST_GAP) {
    const problem = `its ${times.length} rows, from ${start} to ${end} s, do not cover the heel strikes`;
    throw new InputError(file, problem, 'Give both on one clock, in seconds.');
  }
  return (values, _, name) => {
    if (!isRaw(values)) return poolStrides({ times, values }, strikes);
    if (rate < 4 * HIGH_PASS || gapsOf(times).some((gap) => gap * rate > 3)) {
      const remedy = `Give it without gaps at ${4 * HIGH_PASS} samples a second or more, or give its envelope.`;
      throw new InputError(file, `"${name}" is raw, at ${rate.toFixed(0)} samples a second on average`, remedy);
    }
    return poolStrides({ times, values: rectify(values, rate) }, strikes);
  };
}

function overOneCycle(clock: Column, file: string): Draw {
  const written = increasing(clock.read(), clock.name, file);
  const [first, last] = [written[0], written[written.length - 1]];
  const shares = written.map((value) => (last > 1 ? value / 100 : value));
  // One row more at each end, from the cycles before and after.
  const times = [shares[shares.length - 1] - 1 - 1e-9, ...shares, shares[0] + 1 + 1e-9];
  if (first < 0 || last > 100 || gapsOf(times).some((gap) => gap > MOST_GAP)) {
    const remedy = 'Cover one cycle from heel strike, as 0 to 100 or 0 to 1, in steps of a tenth or less.';
    throw new InputError(file, `"${clock.name}" goes from ${first} to ${last} in ${written.length} rows`, remedy);
  }
  const resample = (rows: number[]) => {
    const values = [rows[rows.length - 1], ...rows, rows[0]];
    return overCycle((share) => seriesAt({ times, values }, share));
  };
  return (values, spread, name) => {
    if (dipsFar(values) || spread?.some((value) => value < 0)) {
      throw new InputError(file, `"${name}" goes well below zero`, 'Give envelopes, or raw EMG with a time column.');
    }
    return scaleToPeak({ mean: resample(values), spread: spread && resample(spread) });
  };
}

/** Raw EMG swings about its offset, crossing it every few samples; an envelope does so a few times a stride. */
function isRaw(values: readonly number[]): boolean {
  const offset = mean(values);
  const crossings = values.filter((value, i) => i > 0 && value > offset !== values[i - 1] > offset).length;
  const skew = mean(values.map((value) => (value - offset) ** 3));
  const symmetric = skew < mean(values.map((value) => (value - offset) ** 2)) ** 1.5;
  return dipsFar(values) || (symmetric && crossings > 0.15 * values.length && values.length > 400);
}

/** Filtering can take an envelope a little below zero. */
function dipsFar(values: readonly number[]): boolean {
  return values.reduce((a, b) => Math.min(a, b)) < -0.2 * values.reduce((a, b) => Math.max(a, b));
}

function secondsOf(column: Column): number[] {
  const perSecond = /[\W_]ms\W?$/i.test(column.name) ? 1000 : 1;
  return column.read().map((value) => value / perSecond);
}

function gapsOf(values: readonly number[]): number[] {
  return values.slice(1).map((value, i) => value - values[i]);
}

function increasing(values: number[], name: string, file: string): number[] {
  const row = gapsOf(values).findIndex((gap) => gap <= 0);
  if (row < 0) return values;
  const problem = `"${name}" goes from ${values[row]} to ${values[row + 1]}`;
  throw new InputError(file, problem, 'Give one trial or one cycle, in order.');
}
