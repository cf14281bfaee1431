/** Gravest first: a buffer that there was no memory for is also invalid wherever it is used. */
const FILTERS = ['out-of-memory', 'internal', 'validation'] as const;

export interface DeviceError {
  readonly outOfMemory: boolean;
  /** As a clause: "the GPU ran out of memory (…)". */
  readonly cause: string;
}

/**
 * Catches the errors of our own calls to a device. WebGPU reports them late and carries on, which would leave the
 * tissue frozen. Our scopes never span an `await`, so a host that shares the device keeps its errors, and gets none of ours.
 */
export class DeviceMonitor {
  /** Resolves once the device has failed and the handler has dealt with it. */
  recovered: Promise<void> | undefined;
  /** The first failure. Nothing on the device can be trusted after it. */
  private cause: string | undefined;
  private announce: (cause: string) => void = () => {};
  private readonly failed = new Promise<string>((resolve) => {
    this.announce = resolve;
  });
  /** Resolves once all calls so far have been answered. */
  private answered: Promise<unknown> = Promise.resolve();

  constructor(private readonly device: GPUDevice) {
    device.lost.then(({ message, reason }) => this.fail(`the GPU device was lost (${message || reason})`));
  }

  onFailure(recover: (cause: string) => Promise<void>): void {
    this.recovered = this.failed.then(recover);
  }

  fail(cause: string): void {
    this.cause ??= cause;
    this.announce(cause);
  }

  /** Makes calls whose error is the caller's to deal with. */
  attempt<Result>(calls: () => Result): { result: Result; error: Promise<DeviceError | undefined> } {
    for (const filter of FILTERS) this.device.pushErrorScope(filter);
    let result: Result;
    let errors: Promise<GPUError | null>[];
    try {
      result = calls();
    } finally {
      errors = FILTERS.map(() => this.device.popErrorScope().catch((error: Error) => error as GPUError)).reverse();
    }
    return { result, error: Promise.all(errors).then(gravest) };
  }

  /** Makes calls whose error is a failure of the device. */
  run<Result>(calls: () => Result): Result {
    const { result, error } = this.attempt(calls);
    this.track(error.then((found) => found && this.fail(found.cause)));
    return result;
  }

  /** Waits for calls and for all before them. If any failed, it rejects, once the handler has recovered. */
  async wait<Result>(calls: () => Promise<Result>): Promise<Result> {
    const [outcome] = await this.track(this.run(calls));
    if (outcome.status === 'rejected') this.fail(describe('failed', outcome.reason));
    else if (this.cause === undefined) return outcome.value;
    await this.recovered;
    throw new Error(`The tissue cannot be reached: ${this.cause}.`);
  }

  private track<Result>(answer: Promise<Result>): Promise<[PromiseSettledResult<Result>, unknown]> {
    const outcomes = Promise.allSettled([answer, this.answered]);
    this.answered = outcomes.then(() => {});
    return outcomes;
  }
}

function gravest(errors: readonly (GPUError | null)[]): DeviceError | undefined {
  const error = errors.find((found) => found !== null);
  if (!error) return undefined;
  const outOfMemory = error === errors[FILTERS.indexOf('out-of-memory')];
  return { outOfMemory, cause: describe(outOfMemory ? 'ran out of memory' : 'failed', error) };
}

const describe = (what: string, { message }: { message: string }): string =>
  `the GPU ${what} (${message.split('\n')[0]})`;
