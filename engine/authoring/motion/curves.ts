import { z } from 'zod';

/** A phase of the cycle, then the values at it. */
export type Key = readonly number[];

const phase = z.number().min(0).lt(1);

/** Keys whose phases rise from 0 up to but not including 1. */
function keysOf<Row extends z.ZodType<Key>>(row: Row) {
  const rising = (keys: Key[]) => keys.every(([at], i) => i === 0 || at > keys[i - 1][0]);
  return z.array(row).min(1).refine(rising, 'the phases must rise');
}

/** Degrees or metres. */
export const bounded = z.number().min(-10_000).max(10_000);
export const vectorKeys = keysOf(z.tuple([phase, bounded, bounded, bounded]));
export const numberKeys = (least: number, most: number) => keysOf(z.tuple([phase, z.number().min(least).max(most)]));

/** The same keys, later in the cycle. */
export function delayKeys(keys: readonly Key[], delay: number): Key[] {
  return keys.map(([at, ...values]) => [(at + delay) % 1, ...values]).sort(([a], [b]) => a - b);
}

/** The values at `at` of a curve through the keys and round to the first. */
export function sampleLoop(keys: readonly Key[], at: number): number[] {
  const before = keys.findLastIndex((key) => key[0] <= at);
  const from = keyOfLoop(keys, before);
  const to = keyOfLoop(keys, before + 1);
  const start = tangents(keyOfLoop(keys, before - 1), from, to);
  return cubic(from, to, start, tangents(from, to, keyOfLoop(keys, before + 2)), at);
}

/** An index past either end is of another cycle, and so is the phase that it gives. */
function keyOfLoop(keys: readonly Key[], index: number): Key {
  const cycles = Math.floor(index / keys.length);
  const key = keys[index - cycles * keys.length];
  return cycles === 0 ? key : key.with(0, key[0] + cycles);
}

/** The values at `at` of a curve from the first key to the last, which leaves and arrives with the given slopes. */
export function sampleSpan(keys: readonly Key[], leaving: number[], arriving: number[], at: number): number[] {
  const i = keys.findLastIndex((key) => key[0] < at);
  const start = i === 0 ? leaving : tangents(keys[i - 1], keys[i], keys[i + 1]);
  const end = i === keys.length - 2 ? arriving : tangents(keys[i], keys[i + 1], keys[i + 2]);
  return cubic(keys[i], keys[i + 1], start, end, at);
}

export function slopes(from: Key, to: Key): number[] {
  const each: number[] = [];
  for (let k = 1; k < from.length; k++) each.push((to[k] - from[k]) / (to[0] - from[0]));
  return each;
}

/** With these the curve never overshoots a key (Fritsch and Butland 1984). */
function tangents(before: Key, key: Key, after: Key): number[] {
  const later = slopes(key, after);
  return slopes(before, key).map((slope, k) =>
    slope * later[k] > 0 ? (2 * slope * later[k]) / (slope + later[k]) : 0,
  );
}

function cubic(from: Key, to: Key, start: number[], end: number[], at: number): number[] {
  const width = to[0] - from[0];
  const u = (at - from[0]) / width;
  return slopes(from, to).map((slope, k) => {
    const rise = slope * u * u * (3 - 2 * u) + u * (1 - u) * (start[k] * (1 - u) - end[k] * u);
    return from[k + 1] + width * rise;
  });
}
