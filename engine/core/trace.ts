/** One run of one system, or of one stage of the tissue solver. */
export interface Span {
  /** Of the system. */
  readonly name: string;
  readonly tick: number;
  /** On the clock of `performance.now()`. A stage's start is only when it was reported. */
  readonly startMs: number;
  readonly ms: number;
  /** The solver's kernel. On the CPU its time is a part of its system's; on a GPU it comes on top. */
  readonly stage?: string;
  readonly onGpu?: boolean;
}

/** A span as the Trace Event Format has it. Times are whole microseconds, so that slices nest exactly. */
interface Slice {
  readonly name: string;
  readonly cat: 'system' | 'stage';
  readonly ph: 'X';
  readonly pid: 1;
  readonly tid: number;
  readonly ts: number;
  readonly dur: number;
  readonly args: { readonly tick: number };
}

const TRACKS = { CPU: 1, GPU: 2 };

/**
 * Lays spans out for Perfetto, which drops slices that overlap without nesting.
 * Only the length of a stage is measured, so stages are laid end to end: within their system on the CPU, and on a
 * GPU's own track from when their system asked for them.
 */
export function writeTrace(spans: readonly Span[]): object {
  const slices: Slice[] = [];
  const microseconds = (ms: number) => Math.round(1000 * (ms - spans[0].startMs));
  const add = ({ name, stage, tick }: Span, tid: number, ts: number, end: number) =>
    slices.push({
      name: stage ?? name,
      cat: stage ? 'stage' : 'system',
      ph: 'X',
      pid: 1,
      tid,
      ts,
      dur: end - ts,
      args: { tick },
    });

  /** What is left of each system's slice for its stages. */
  const rooms = new Map<string, { from: number; to: number }>();
  let gpuFreeFrom = 0;
  for (const span of spans) {
    const key = `${span.tick} ${span.name}`;
    const room = rooms.get(key);
    const length = Math.round(1000 * span.ms);
    if (!span.stage) {
      const [from, to] = [microseconds(span.startMs), microseconds(span.startMs + span.ms)];
      rooms.set(key, { from, to });
      add(span, TRACKS.CPU, from, to);
    } else if (span.onGpu) {
      const from = Math.max(room?.to ?? 0, gpuFreeFrom);
      gpuFreeFrom = from + length;
      add(span, TRACKS.GPU, from, gpuFreeFrom);
    } else if (room) {
      const { from } = room;
      room.from = Math.min(from + length, room.to);
      add(span, TRACKS.CPU, from, room.from);
    }
  }
  const names = Object.entries(TRACKS)
    .filter(([, tid]) => slices.some((slice) => slice.tid === tid))
    .map(([name, tid]) => ({ name: 'thread_name', ph: 'M', pid: 1, tid, ts: 0, args: { name } }));
  return { traceEvents: [...slices, ...names], displayTimeUnit: 'ms' };
}
