import { buffersOf, copyPausing } from '../../../core/transfer.ts';
import { type KernelTimes, type Solver, sumTimes, type TissueBackend } from '../backend.ts';
import type { PackedTissue } from '../packing/pack.ts';
import { type PlainPacked, plainPacked } from '../packing/plain.ts';
import type { Call } from './server.ts';
import { type Outbox, WorkerSolver } from './solver.ts';

/** The way to a `SolverServer` on another thread. */
export interface ServerLink {
  readonly adapter: string;
  runBatch(calls: readonly Call[], transfer: ArrayBuffer[]): Promise<unknown[]>;
  /** Resolves when the worker dies or is stopped, with the reason. */
  readonly ended: Promise<Error>;
  stop(reason: Error): void;
}

/** The CPU back end, in a worker. A frame is one message each way, and the next waits for the answer to the last. */
export class WorkerBackend implements TissueBackend, Outbox {
  readonly kind = 'cpu';
  readonly inWorker = true;
  readonly adapter: string;
  private readonly solvers = new Set<WorkerSolver>();
  private readonly models = new Map<PackedTissue, number>();
  private readonly memoryUsers = new Map<number, number>();
  private readonly batch: { call: Call; receive?: (result: never) => void; transfer?: ArrayBuffer[] }[] = [];
  private batchesOut = 0;
  private lastBatch: Promise<void> = Promise.resolve();
  /** The flush that is to follow `lastBatch`. */
  private owed: Promise<void> | undefined;
  private times: KernelTimes = {};
  private solversMade = 0;
  private bytesInUse = 0;
  private isDisposed = false;
  private recovered: Promise<void> | undefined;

  constructor(private readonly link: ServerLink) {
    this.adapter = `${link.adapter}, in a worker`;
  }

  onFailure(recover: (cause: string) => Promise<void>): void {
    this.recovered = this.link.ended.then(({ message }) =>
      this.isDisposed ? undefined : recover(`the tissue's worker failed (${message.replace(/\.$/, '')})`),
    );
  }

  async prepare(packed: PackedTissue): Promise<void> {
    if (this.models.has(packed)) return;
    const copy = await copyPausing(plainPacked(packed));
    this.numberOf(packed, copy, buffersOf(copy));
  }

  createSolver(packed: PackedTissue): Solver {
    const id = this.solversMade++;
    const solver = new WorkerSolver(id, packed, this);
    this.add(['addSolver', id, this.numberOf(packed, plainPacked(packed))]);
    this.solvers.add(solver);
    // The ticks in which it settles come next, and are not to be skipped.
    queueMicrotask(() => this.solvers.has(solver) && solver.seal());
    return solver;
  }

  submit(): void {
    if (this.batchesOut > 0) for (const { backlog } of this.solvers) backlog.markLate();
    void this.flushInTurn();
  }

  /** It waits its turn, so that a profiler does not stop ticks from being skipped. */
  async finish(): Promise<KernelTimes> {
    await this.flushInTurn();
    const { times } = this;
    this.times = {};
    return times;
  }

  bytes(): number {
    return this.bytesInUse;
  }

  dispose(): void {
    this.isDisposed = true;
    this.link.stop(new Error('its runtime was disposed of'));
  }

  add<Result>(call: Call, receive?: (result: Result) => void, transfer?: ArrayBuffer[]): void {
    this.batch.push({ call, receive, transfer });
  }

  flush(): Promise<void> {
    for (const solver of this.solvers) solver.seal();
    this.add(['takeTimes'], (times: KernelTimes) => {
      this.times = sumTimes([this.times, times]);
    });
    this.add(['countBytes'], (bytes: number) => {
      this.bytesInUse = bytes;
    });
    const sent = this.exchange(this.batch.splice(0));
    this.lastBatch = sent.catch(() => {});
    return sent;
  }

  holdMemory(id: number, contents: ArrayBuffer): void {
    const users = this.memoryUsers.get(id) ?? 0;
    if (users === 0) this.add(['addMemory', id, contents]);
    this.memoryUsers.set(id, users + 1);
  }

  releaseMemory(id: number): void {
    const users = (this.memoryUsers.get(id) ?? 1) - 1;
    if (users > 0) this.memoryUsers.set(id, users);
    else if (this.memoryUsers.delete(id)) this.add(['dropMemory', id]);
  }

  forget(solver: WorkerSolver): void {
    this.solvers.delete(solver);
  }

  /** Flushes now if the worker is free, and otherwise once it is. A failure is told through `onFailure`. */
  private flushInTurn(): Promise<void> {
    if (this.batchesOut === 0) return this.flush().catch(() => {});
    this.owed ??= this.lastBatch.then(() => {
      this.owed = undefined;
      return this.flush().catch(() => {});
    });
    return this.owed;
  }

  private async exchange(batch: WorkerBackend['batch']): Promise<void> {
    const [calls, transfer] = [batch.map(({ call }) => call), batch.flatMap(({ transfer }) => transfer ?? [])];
    this.batchesOut++;
    try {
      const results = await this.link.runBatch(calls, transfer);
      for (const [i, { receive }] of batch.entries()) receive?.(results[i] as never);
    } catch (error) {
      // After a call that threw, its state is not to be trusted.
      this.link.stop(error as Error);
      await this.recovered;
      throw new Error(`The tissue's worker cannot be reached: ${(error as Error).message}`);
    } finally {
      this.batchesOut--;
    }
  }

  /** The first time, it also sends the model, which the worker then keeps. */
  private numberOf(packed: PackedTissue, plain: PlainPacked, transfer?: ArrayBuffer[]): number {
    const id = this.models.get(packed) ?? this.models.size;
    if (!this.models.has(packed)) this.add(['addModel', id, plain], undefined, transfer);
    this.models.set(packed, id);
    return id;
  }
}
