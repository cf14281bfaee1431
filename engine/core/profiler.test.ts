import { expect, test } from 'vitest';
import { Profiler } from './profiler.ts';

/** Two ticks of a system that takes 3 ms and then 1 ms, with two stages that take `stageMs` each. */
function profile(stageMs: number, onGpu: boolean): Profiler {
  const profiler = new Profiler();
  for (const [tick, ms] of [3, 1].entries()) {
    const span = { name: 'solve', tick, startMs: 100 + 4 * tick };
    profiler.record({ ...span, ms });
    for (const stage of ['first', 'second']) profiler.record({ ...span, ms: stageMs, stage, onGpu });
  }
  return profiler;
}

function slicesOf(profiler: Profiler, track: string): string[] {
  type Event = { name: string; ph: string; tid: number; ts: number; dur: number; args: { name?: string } };
  const { traceEvents } = profiler.trace() as { traceEvents: Event[] };
  const thread = traceEvents.find(({ ph, args }) => ph === 'M' && args.name === track)?.tid;
  const slices = traceEvents.filter(({ ph, tid }) => ph === 'X' && tid === thread);
  return slices.map(({ name, ts, dur }) => `${name} ${ts / 1000}–${(ts + dur) / 1000}`);
}

test("on the CPU a stage is a part of its system's time, and nests within it", () => {
  const profiler = profile(0.75, false);
  expect(profiler.systems()).toEqual({ solve: { meanMs: 2, p95Ms: 3, maxMs: 3 } });
  expect(profiler.stages().second.meanMs).toBe(0.75);
  const ticks = ['solve 0–3', 'first 0–0.75', 'second 0.75–1.5', 'solve 4–5', 'first 4–4.75', 'second 4.75–5'];
  expect(slicesOf(profiler, 'CPU')).toEqual(ticks);
});

test('on a GPU it comes on top, and queues on a track of its own', () => {
  const profiler = profile(5, true);
  expect(profiler.frame()).toEqual({ meanMs: 12, p95Ms: 13, maxMs: 13 });
  expect(slicesOf(profiler, 'CPU')).toEqual(['solve 0–3', 'solve 4–5']);
  expect(slicesOf(profiler, 'GPU')).toEqual(['first 3–8', 'second 8–13', 'first 13–18', 'second 18–23']);
});
