import { KERNELS, type Kernel, type KernelTimes } from '../backend.ts';
import { readBuffer } from './buffers.ts';

const TIMESTAMP_BYTES = 8;

/** Times the latest pass of each kernel on the GPU's own clock. */
export class KernelTimer {
  private readonly queries: GPUQuerySet;
  private readonly resolved: GPUBuffer;
  private readonly timed = new Set<Kernel>();

  constructor(private readonly device: GPUDevice) {
    const count = 2 * KERNELS.length;
    this.queries = device.createQuerySet({ type: 'timestamp', count });
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    this.resolved = device.createBuffer({ size: count * TIMESTAMP_BYTES, usage });
  }

  writesFor(kernel: Kernel): GPUComputePassTimestampWrites {
    this.timed.add(kernel);
    const index = 2 * KERNELS.indexOf(kernel);
    return { querySet: this.queries, beginningOfPassWriteIndex: index, endOfPassWriteIndex: index + 1 };
  }

  /** Milliseconds, for each kernel that has run since the last call. */
  async take(): Promise<KernelTimes> {
    const kernels = [...this.timed];
    this.timed.clear();
    const encoder = this.device.createCommandEncoder();
    encoder.resolveQuerySet(this.queries, 0, this.queries.count, this.resolved, 0);
    this.device.queue.submit([encoder.finish()]);
    const stamps = new BigInt64Array(await readBuffer(this.device, this.resolved, 0, this.resolved.size));
    const span = (index: number): number => Number(stamps[2 * index + 1] - stamps[2 * index]) / 1e6;
    return Object.fromEntries(kernels.map((kernel) => [kernel, span(KERNELS.indexOf(kernel))]));
  }

  dispose(): void {
    this.queries.destroy();
    this.resolved.destroy();
  }
}
