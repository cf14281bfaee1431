import { KERNELS, type Kernel } from '../backend.ts';
import { TEAM_WORDS } from './teams.ts';

// A job is one kernel over all muscles, once a substep. Threads take teams of muscles by ticket, biggest first, so a
// thread that has lost its core holds the others up by one team at most. The result is the same whoever takes what.

// The shared control words. Counters only rise, and wrap; each has a cache line to itself.
const NEXT_TICKET = 0;
const FINISHED = 16;
const LAST_TICKET = 32;
const FIRST_TICKET = 33;
const KERNEL = 34;
const TEAM_COUNT = 35;
const QUEUE = 36;
const BUFFERS = 37;
export const CONTROL_BYTES = 192;
export const SCRATCH_BYTES = 8192;

/** Looks for work this many times (some tens of microseconds) before sleeping, since jobs come in quick runs. */
const SPINS = 20_000;

type Kernels = Record<Exclude<Kernel, 'cycle'>, (muscle: number) => void> & {
  cycle(team: number, count: number, substep: number): void;
  bind(model: number, fields: number, inputs: number, state: number): void;
  setScratch(at: number): void;
};

/** All that a thread needs to join in. It can be posted to a worker. */
export interface ThreadContext {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly control: number;
  readonly scratch: number;
}

/** Byte addresses in the shared memory. */
export interface Workload {
  readonly buffers: readonly [model: number, fields: number, inputs: number, state: number];
  /** See `listTeams`. */
  readonly queue: number;
  readonly teamCount: number;
}

export class SolverThread {
  private readonly kernels: Kernels;
  private readonly control: Int32Array;
  private words: Uint32Array;

  constructor(
    instance: WebAssembly.Instance,
    private readonly context: ThreadContext,
  ) {
    this.kernels = instance.exports as unknown as Kernels;
    this.kernels.setScratch(context.scratch);
    this.control = new Int32Array(context.memory.buffer, context.control, CONTROL_BYTES / 4);
    this.words = new Uint32Array(context.memory.buffer);
  }

  static async join(context: ThreadContext): Promise<SolverThread> {
    return new SolverThread(
      await WebAssembly.instantiate(context.module, { env: { memory: context.memory } }),
      context,
    );
  }

  /** Posts a job, works on it, and returns when it is done. It never sleeps, as a page's main thread may not. */
  dispatch(kernel: Kernel, substeps: number, { buffers, queue, teamCount }: Workload): void {
    const { control } = this;
    const last = (control[LAST_TICKET] + substeps * teamCount) | 0;
    control[FIRST_TICKET] = control[LAST_TICKET];
    control[KERNEL] = KERNELS.indexOf(kernel);
    control[TEAM_COUNT] = teamCount;
    control[QUEUE] = queue;
    control.set(buffers, BUFFERS);
    Atomics.store(control, LAST_TICKET, last);
    Atomics.notify(control, LAST_TICKET);
    while (this.workOnce());
    this.awaitFinished(last);
  }

  /** A worker's whole life. */
  serve(): never {
    for (let idle = 0; ; idle++) {
      const last = Atomics.load(this.control, LAST_TICKET);
      if (this.workOnce()) idle = 0;
      else if (idle > SPINS) {
        Atomics.wait(this.control, LAST_TICKET, last);
        idle = 0;
      }
    }
  }

  /** Whether there was a ticket to try for. */
  private workOnce(): boolean {
    const { control, kernels } = this;
    const ticket = Atomics.load(control, NEXT_TICKET);
    if (ticket === Atomics.load(control, LAST_TICKET)) return false;
    if (Atomics.compareExchange(control, NEXT_TICKET, ticket, ticket + 1) !== ticket) return true;

    // The job cannot end without this ticket, so its description now holds still.
    const turn = (ticket - control[FIRST_TICKET]) | 0;
    const place = turn % control[TEAM_COUNT];
    const queued = (control[QUEUE] >>> 2) + place * TEAM_WORDS;
    if (queued + TEAM_WORDS > this.words.length) this.words = new Uint32Array(this.context.memory.buffer);
    // Muscles read their neighbours' predictions, so a substep waits for the whole of the one before.
    this.awaitFinished(ticket - place);
    kernels.bind(control[BUFFERS], control[BUFFERS + 1], control[BUFFERS + 2], control[BUFFERS + 3]);
    const kernel = KERNELS[control[KERNEL]];
    const count = this.words[queued];
    if (kernel === 'cycle') kernels.cycle(4 * (queued + 1), count, (turn - place) / control[TEAM_COUNT]);
    else for (let i = 1; i <= count; i++) kernels[kernel](this.words[queued + i]);
    Atomics.add(control, FINISHED, 1);
    return true;
  }

  private awaitFinished(count: number): void {
    while (((Atomics.load(this.control, FINISHED) - count) | 0) < 0);
  }
}
