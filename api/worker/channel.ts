import { InputError } from '../../engine/core/errors.ts';
import { buffersOf } from '../../engine/core/transfer.ts';

/** A worker, as each platform can start one. */
export interface WorkerPort {
  post(message: unknown, transfer: ArrayBuffer[]): void;
  /** Whether it is to keep a Node process from ending. */
  hold?(isNeeded: boolean): void;
  stop(): void;
}

export type StartJobWorker = (
  onMessage: (message: never) => void,
  onDeath: (error: Error) => void,
) => Promise<WorkerPort>;

/** What a job can do beside giving its result. */
export interface JobContext {
  /** Calls the caller's `onNews`. */
  tell(news: unknown): void;
  /** Marks the result, or a part of it, as one whose buffers are given away rather than copied. */
  give<Value>(value: Value): Value;
}

export type Jobs = Record<string, (input: never, context: JobContext) => unknown>;

export type Request = { readonly id: number; readonly job: string; readonly input: unknown };
type Reply = { readonly id: number } & ({ result: unknown } | { news: unknown } | { error: string; isInput: boolean });

export interface CallOptions {
  readonly transfer?: ArrayBuffer[];
  onNews?(news: never): void;
}

/** Calls jobs in one worker. */
export class Channel<Served extends Jobs> {
  /** Resolves when the worker dies or is stopped, with the reason, which all calls then reject with. */
  readonly ended: Promise<Error>;
  private announce!: (reason: Error) => void;
  private reason: Error | undefined;
  private port: WorkerPort | undefined;
  private readonly starting: Promise<void>;
  private readonly open = new Map<number, CallOptions & { resolve(result: never): void; reject(error: Error): void }>();
  private callsMade = 0;

  constructor(start: StartJobWorker) {
    this.ended = new Promise((resolve) => {
      this.announce = resolve;
    });
    const stop = (reason: Error) => this.stop(reason);
    this.starting = start((reply: Reply) => this.receive(reply), stop).then((port) => {
      this.port = port;
      if (this.reason) port.stop();
    }, stop);
  }

  /** Once the worker has started, the input is copied at the call. */
  async call<Job extends keyof Served & string>(
    job: Job,
    input: Parameters<Served[Job]>[0],
    options: CallOptions = {},
  ): Promise<Awaited<ReturnType<Served[Job]>>> {
    if (!this.port) await this.starting;
    if (this.reason) throw this.reason;
    return new Promise<never>((resolve, reject) => {
      const id = this.callsMade++;
      this.port?.post({ id, job, input } satisfies Request, options.transfer ?? []);
      this.open.set(id, { ...options, resolve, reject });
      this.port?.hold?.(true);
    });
  }

  stop(reason: Error): void {
    if (this.reason) return;
    this.reason = reason;
    this.port?.stop();
    this.announce(reason);
    for (const { reject } of this.open.values()) reject(reason);
    this.open.clear();
  }

  private receive(reply: Reply): void {
    const call = this.open.get(reply.id);
    if ('news' in reply) {
      call?.onNews?.(reply.news as never);
      return;
    }
    this.open.delete(reply.id);
    this.port?.hold?.(this.open.size > 0);
    if ('result' in reply) call?.resolve(reply.result as never);
    else
      call?.reject(Object.assign(reply.isInput ? new InputError('', '', '') : new Error(), { message: reply.error }));
  }
}

/** The worker's end: answers one request. */
export async function answer(
  jobs: Jobs,
  { id, job, input }: Request,
  post: (reply: Reply, transfer: ArrayBuffer[]) => void,
): Promise<void> {
  const moved: ArrayBuffer[] = [];
  const context: JobContext = {
    tell: (news) => post({ id, news }, []),
    give(value) {
      moved.push(...buffersOf(value));
      return value;
    },
  };
  try {
    post({ id, result: await jobs[job](input as never, context) }, moved);
  } catch (error) {
    post({ id, error: (error as Error).message, isInput: error instanceof InputError }, []);
  }
}
