import { type KernelTimes, type Solver, sumTimes, type TissueBackend } from '../backend.ts';
import type { PackedTissue } from '../packing/pack.ts';
import { plainPacked } from '../packing/plain.ts';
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

/** Bytes of a model that are copied in one task. */
const PIECE = 4e6;

/** The CPU back end, in a worker. A frame is one message each way, and the next waits for the answer to the last. */
export class WorkerBackend implements TissueBackend, Outbox {
  readonly kind = 'cpu';
  readonly inWorker = true;
  readonly adapter: string;
  private readonly solvers = new Set<WorkerSolver>();
  private readonly models = new Map<PackedTissue, { readonly id: number; bytesSent: number }>();
  private readonly memoryUsers = new Map<number, number>();
  private readonly batch: { call: Call; receive?: (result: never) => void; transfer?: ArrayBuffer }[] = [];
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
    while (this.addPiece(packed)) await this.send().catch(() => {});
  }

  createSolver(packed: PackedTissue): Solver {
    while (this.addPiece(packed));
    const id = this.solversMade++;
    const solver = new WorkerSolver(id, packed, this);
    this.add(['addSolver', id, this.models.get(packed)?.id as number]);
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

  add<Result>(call: Call, receive?: (result: Result) => void, transfer?: ArrayBuffer): void {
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
    return this.send();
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

  private send(): Promise<void> {
    const sent = this.exchange(this.batch.splice(0));
    this.lastBatch = sent.catch(() => {});
    return sent;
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

  /** @returns Whether any of the model was still to send. */
  private addPiece(packed: PackedTissue): boolean {
    const { model, ...rest } = plainPacked(packed);
    const known = this.models.get(packed);
    const entry = known ?? { id: this.models.size, bytesSent: 0 };
    if (!known) this.add(['addModel', entry.id, rest, model.length]);
    this.models.set(packed, entry);
    if (entry.bytesSent === model.length) return false;
    const piece = model.slice(entry.bytesSent, entry.bytesSent + PIECE);
    this.add(['fillModel', entry.id, entry.bytesSent, piece], undefined, piece.buffer);
    entry.bytesSent += piece.length;
    return true;
  }
}
