import type { PackedTissue } from '../packing/pack.ts';
import { uploadBuffer } from './buffers.ts';
import type { DeviceError, DeviceMonitor } from './monitor.ts';
import type { PipelineCache } from './pipelines.ts';
import { destroyBuffers, type PoolBuffers, SolverPool, UNIFORM_STRIDE } from './pool.ts';
import { planTeams } from './teams.ts';

/** How many characters of a model the device's limits allow in one pool. It throws if not even one fits. */
export function poolLimit({ limits }: GPUDevice, { model, fields, inputQuads, stateQuads }: PackedTissue): number {
  const allowed = Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize);
  const slotBytes = 16 * Math.max(inputQuads, stateQuads);
  const needed = Math.max(model.length, fields.length, slotBytes);
  if (needed > allowed) {
    throw new RangeError(
      `This body needs a buffer of ${needed} bytes, and the GPU device allows ${allowed}. ` +
        'Use a lower quality, or ask the device for a higher maxStorageBufferBindingSize and maxBufferSize.',
    );
  }
  return Math.min(Math.floor(allowed / slotBytes), limits.maxComputeWorkgroupsPerDimension);
}

/** One model on a device: the buffers that never change, and as many pools as its characters need. */
export class GpuModel {
  pools: readonly SolverPool[] = [];
  /** Free slots that are promised to spawns under way. */
  private reserved = 0;
  private readonly limit: number;
  private readonly teamCount: number;
  private readonly shared: readonly GPUBuffer[];

  constructor(
    private readonly device: GPUDevice,
    private readonly monitor: DeviceMonitor,
    private readonly pipelines: PipelineCache,
    private readonly packed: PackedTissue,
  ) {
    this.limit = poolLimit(device, packed);
    const substeps = new Uint32Array((packed.settings.substeps * UNIFORM_STRIDE) / 4);
    for (let substep = 0; substep < packed.settings.substeps; substep++)
      substeps[(substep * UNIFORM_STRIDE) / 4] = substep;
    const teams = planTeams(packed, pipelines.threadsFor(packed));
    this.teamCount = teams.count;
    this.shared = [
      uploadBuffer(device, packed.model, GPUBufferUsage.STORAGE),
      uploadBuffer(device, packed.fields, GPUBufferUsage.STORAGE),
      uploadBuffer(device, new Uint8Array(substeps.buffer), GPUBufferUsage.UNIFORM),
      uploadBuffer(device, new Uint8Array(teams.words.buffer), GPUBufferUsage.STORAGE),
    ];
  }

  get bytes(): number {
    const pooled = this.pools.flatMap(({ buffers }) => [buffers.inputs, buffers.state]);
    return [...this.shared, ...pooled].reduce((sum, { size }) => sum + size, 0);
  }

  /** A pool with a free slot. If none was reserved it allocates one on trust, as an error can only come later. */
  poolWithRoom(): SolverPool {
    const roomy = this.pools.find(({ freeSlots }) => freeSlots > 0);
    if (roomy) return roomy;
    const pool = this.growablePool();
    return this.install(pool, this.allocate(pool, 1));
  }

  /**
   * Makes room for more characters, and keeps it until `unreserve`. Those that it has move to new buffers only
   * once those are known to be good, so an error leaves them as they were.
   */
  async reserve(count: number): Promise<DeviceError | undefined> {
    this.reserved += count;
    while (this.missingSlots > 0) {
      const pool = this.growablePool();
      let error = await this.tryToGrow(pool);
      // Growing holds a pool's old and new buffers at once. Another pool takes less memory, for more dispatches.
      if (error?.outOfMemory && pool) error = await this.tryToGrow(undefined);
      if (error) return error;
    }
  }

  unreserve(count: number): void {
    this.reserved -= count;
    this.dropEmptyPools();
  }

  dropEmptyPools(): void {
    if (this.reserved > 0) return;
    for (const pool of this.pools) if (pool.isEmpty) pool.dispose();
    this.pools = this.pools.filter(({ isEmpty }) => !isEmpty);
  }

  dispose(): void {
    for (const buffer of this.shared) buffer.destroy();
  }

  private get missingSlots(): number {
    return this.pools.reduce((missing, { freeSlots }) => missing - freeSlots, this.reserved);
  }

  private growablePool(): SolverPool | undefined {
    return this.pools.findLast(({ buffers }) => buffers.capacity < this.limit);
  }

  private async tryToGrow(pool: SolverPool | undefined): Promise<DeviceError | undefined> {
    const attempt = this.monitor.attempt(() => this.allocate(pool, Math.max(this.missingSlots, 1)));
    const error = await attempt.error;
    const overtaken = pool && pool.buffers.capacity >= attempt.result.capacity;
    if (error || overtaken) destroyBuffers(attempt.result);
    else this.monitor.run(() => this.install(pool, attempt.result));
    return error;
  }

  /** Buffers for a pool with up to `more` slots added, or for a new one. */
  private allocate(pool: SolverPool | undefined, more: number): PoolBuffers {
    const { device, packed } = this;
    const capacity = Math.min((pool?.buffers.capacity ?? 0) + more, this.limit);
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
    const inputs = device.createBuffer({ size: 16 * capacity * packed.inputQuads, usage });
    const state = device.createBuffer({
      size: 16 * capacity * packed.stateQuads,
      usage: usage | GPUBufferUsage.VERTEX,
    });
    const [model, fields, substeps, jobs] = this.shared;
    const resources = [
      ...[model, fields, inputs, state].map((buffer) => ({ buffer })),
      { buffer: substeps, size: 4 },
      { buffer: jobs },
    ];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    return { capacity, inputs, state, group: device.createBindGroup({ layout: this.pipelines.groupLayout, entries }) };
  }

  private install(pool: SolverPool | undefined, buffers: PoolBuffers): SolverPool {
    if (pool) {
      pool.grow(buffers);
      return pool;
    }
    const added = new SolverPool(this.device, this.packed, this.pipelines.get(this.packed), this.teamCount, buffers);
    this.pools = [...this.pools, added];
    return added;
  }
}
