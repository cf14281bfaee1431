import { KERNELS, type Kernel, type KernelTimes } from '../backend.ts';
import { readBuffer } from './buffers.ts';

const TIMESTAMP_BYTES = 8;
/** A span of this many steps of the clock is right to within a quarter. Browsers may step it by 0.1 ms or more. */
const MIN_STEPS = 4n;

/** Times the latest pass of each kernel on the GPU's own clock. */
export class KernelTimer {
  private readonly queries: GPUQuerySet;
  private readonly resolved: GPUBuffer;
  /** When each pass was encoded, on the clock of `performance.now()`. */
  private readonly encodedAt = new Map<Kernel, number>();
  /** Nanoseconds: the greatest common divisor of the spans so far. */
  private clockStep = 0n;

  constructor(private readonly device: GPUDevice) {
    const count = 2 * KERNELS.length;
    this.queries = device.createQuerySet({ type: 'timestamp', count });
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    this.resolved = device.createBuffer({ size: count * TIMESTAMP_BYTES, usage });
  }

  writesFor(kernel: Kernel): GPUComputePassTimestampWrites {
    this.encodedAt.set(kernel, performance.now());
    const index = 2 * KERNELS.indexOf(kernel);
    return { querySet: this.queries, beginningOfPassWriteIndex: index, endOfPassWriteIndex: index + 1 };
  }

  /**
   * Milliseconds, for each kernel that has run since the last call. It is NaN where the clock was too coarse, ran
   * backwards, or leapt by more than the time that has passed.
   */
  async take(): Promise<KernelTimes> {
    const passes = [...this.encodedAt];
    if (passes.length === 0) return {};
    this.encodedAt.clear();
    const encoder = this.device.createCommandEncoder();
    encoder.resolveQuerySet(this.queries, 0, this.queries.count, this.resolved, 0);
    this.device.queue.submit([encoder.finish()]);
    const stamps = new BigUint64Array(await readBuffer(this.device, this.resolved, 0, this.resolved.size));
    const spans = KERNELS.map((_, index) => stamps[2 * index + 1] - stamps[2 * index]);
    this.clockStep = spans.filter((span) => span > 0n).reduce(greatestCommonDivisor, this.clockStep);
    const times: KernelTimes = {};
    for (const [kernel, encodedAt] of passes) {
      const span = spans[KERNELS.indexOf(kernel)];
      const ms = Number(span) / 1e6;
      const isSound = span > 0n && span >= MIN_STEPS * this.clockStep && ms <= performance.now() - encodedAt;
      times[kernel] = isSound ? ms : Number.NaN;
    }
    return times;
  }

  dispose(): void {
    this.queries.destroy();
    this.resolved.destroy();
  }
}

const greatestCommonDivisor = (a: bigint, b: bigint): bigint => (b === 0n ? a : greatestCommonDivisor(b, a % b));
