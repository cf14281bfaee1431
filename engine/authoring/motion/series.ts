import { clamp } from '../../core/math.ts';

// Filters for one number a frame. Reaches and widths are in frames, and the ends are held.

export function quantile(values: ArrayLike<number>, share: number): number {
  return Float64Array.from(values).sort()[Math.round(share * (values.length - 1))];
}

/** A bell of weights that ends `reach` frames away on either side. */
export function blur(values: readonly number[], reach: number): number[] {
  const half = Math.floor(reach);
  const bell = Array.from({ length: 2 * half + 1 }, (_, k) => 1 + Math.cos((Math.PI * (k - half)) / (half + 1)));
  const last = values.length - 1;
  return values.map(
    (_, i) => bell.reduce((sum, weight, k) => sum + weight * values[clamp(i + k - half, 0, last)], 0) / (2 * half + 2),
  );
}

export function runningLeast(values: readonly number[], reach: number): number[] {
  const half = Math.floor(reach);
  return values.map((_, i) => Math.min(...values.slice(Math.max(i - half, 0), i + half + 1)));
}

/** A smooth curve that is nowhere above the values. */
export function smoothBelow(values: readonly number[], reach: number): number[] {
  return blur(runningLeast(values, reach), reach);
}

/** Each stretch of true values, as its first index and the one after its last. */
export function stretches(flags: readonly boolean[]): [number, number][] {
  const found: [number, number][] = [];
  for (const [i, flag] of flags.entries()) {
    if (!flag) continue;
    if (flags[i - 1]) found[found.length - 1][1]++;
    else found.push([i, i + 1]);
  }
  return found;
}

/** Eases across each gap from the value before it to the one after it. With no value at all, it gives zeros. */
export function bridge(values: readonly (number | undefined)[]): number[] {
  const filled = values.map((value) => value ?? 0);
  for (const [start, end] of stretches(values.map((value) => value === undefined))) {
    const from = values[start - 1] ?? values[end] ?? 0;
    const to = values[end] ?? from;
    for (let i = start; i < end; i++) {
      filled[i] = from + ((to - from) * (1 - Math.cos((Math.PI * (i - start + 1)) / (end - start + 1)))) / 2;
    }
  }
  return filled;
}

/** Runs one of these filters over a cycle, whose ends join. */
export function roundCycle(values: readonly number[], filter: (values: number[]) => number[]): number[] {
  return filter([...values, ...values, ...values]).slice(values.length, 2 * values.length);
}
