import { mean } from './math.ts';
import type { Span } from './trace.ts';
import { writeTrace } from './trace.ts';

/** Of the time taken in a tick. */
export interface Timing {
  readonly meanMs: number;
  readonly p95Ms: number;
  readonly maxMs: number;
}

/** Where a runtime's time goes. */
export class Profiler {
  private kept: Span[] = [];
  private oldestTick = 0;

  /** @param ticks How many of the latest ticks it remembers. */
  constructor(private readonly ticks = 600) {}

  get spans(): readonly Span[] {
    return this.kept;
  }

  /** @internal */
  record(span: Span): void {
    if (span.tick >= this.oldestTick + this.ticks) {
      this.oldestTick = span.tick - this.ticks + 1;
      this.kept = this.kept.filter(({ tick }) => tick >= this.oldestTick);
    }
    if (span.tick >= this.oldestTick) this.kept.push(span);
  }

  /** By name, in the order in which they run, with their time on a GPU. */
  systems(): Record<string, Timing> {
    return timeEach(this.kept.filter(addsTime), ({ name }) => name);
  }

  /** The tissue solver's kernels, on whichever back end they ran. */
  stages(): Record<string, Timing> {
    return timeEach(this.kept, ({ stage }) => stage);
  }

  /** All systems together. */
  frame(): Timing {
    return timePerTick(this.kept.filter(addsTime));
  }

  /** In the Trace Event Format, which Perfetto and chrome://tracing open. */
  trace(): object {
    return writeTrace(this.kept);
  }
}

const addsTime = ({ stage, onGpu }: Span): boolean => stage === undefined || onGpu === true;

function timeEach(spans: readonly Span[], nameOf: (span: Span) => string | undefined): Record<string, Timing> {
  const names = [...new Set(spans.flatMap((span) => nameOf(span) ?? []))];
  return Object.fromEntries(names.map((name) => [name, timePerTick(spans.filter((span) => nameOf(span) === name))]));
}

function timePerTick(spans: readonly Span[]): Timing {
  if (spans.length === 0) return { meanMs: 0, p95Ms: 0, maxMs: 0 };
  const ticks = new Map<number, number>();
  for (const { tick, ms } of spans) ticks.set(tick, (ticks.get(tick) ?? 0) + ms);
  const times = Float64Array.from(ticks.values()).sort();
  return {
    meanMs: mean(times),
    p95Ms: times[Math.ceil(0.95 * times.length) - 1],
    maxMs: times[times.length - 1],
  };
}
