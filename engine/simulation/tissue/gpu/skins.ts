import { SharedModels } from '../backend.ts';
import type { SkinFrame, SkinRunner } from '../passes.ts';
import { readBuffer } from './buffers.ts';
import type { DeviceMonitor } from './monitor.ts';
import { type DeviceAddress, type Mirror, SkinEncoder } from './skin-encoder.ts';

/** Read-backs of one skin that may be under way. A GPU that is further behind than this skips some. */
const MOST_READS = 3;

/** The skins on a device, whose frames go after the tissue's kernels in the same submit. */
export class SkinQueue {
  readonly due = new Set<GpuSkin>();
  readonly encoder: SkinEncoder;
  readonly mirrors = new SharedModels<Mirror, ArrayBuffer>(
    (memory) => this.encoder.mirror(memory),
    ({ buffer }) => buffer.destroy(),
  );

  constructor(
    readonly device: GPUDevice,
    readonly monitor: DeviceMonitor,
  ) {
    this.encoder = new SkinEncoder(device);
  }

  get isDue(): boolean {
    return this.due.size > 0;
  }

  /** @param siblings It is in this set until it is disposed of. */
  createRunner(state: () => DeviceAddress, submit: () => void, siblings: Set<SkinRunner>): SkinRunner {
    return new GpuSkin(this, state, submit, siblings);
  }

  /** @returns What to call once the commands are submitted. */
  encode(commands: GPUCommandEncoder): () => void {
    const afterwards = [...this.due].map((skin) => skin.encode(commands));
    this.due.clear();
    return () => {
      for (const step of afterwards) step?.();
    };
  }
}

class GpuSkin implements SkinRunner {
  arrived: Float32Array | undefined;
  onDevice: SkinRunner['onDevice'];
  private waiting: { readonly frame: SkinFrame; readonly readBack: boolean } | undefined;
  private readonly mirrors = new Map<number, Mirror>();
  private upload: ReturnType<SkinEncoder['encode']> | undefined;
  private readonly idleStaging: GPUBuffer[] = [];
  private reads = 0;
  /** The read-back of the last frame, if it has one. */
  private reading: Promise<void> | undefined;
  private framesSent = 0;
  private frameArrived = 0;

  constructor(
    private readonly queue: SkinQueue,
    private readonly state: () => DeviceAddress,
    private readonly submit: () => void,
    private readonly siblings: Set<SkinRunner>,
  ) {
    siblings.add(this);
  }

  run(frame: SkinFrame, readBack: boolean): void {
    this.waiting = { frame, readBack };
    this.queue.due.add(this);
    // It would be long out of date by the time that it was next wanted.
    if (!readBack) [this.arrived, this.frameArrived] = [undefined, this.framesSent];
  }

  encode(commands: GPUCommandEncoder): (() => void) | undefined {
    if (!this.waiting) return;
    const { device, encoder, mirrors } = this.queue;
    const { frame, readBack } = this.waiting;
    const { memory, at, bytes: size } = frame.output;
    for (const [number, own] of frame.memories)
      if (!this.mirrors.has(number)) this.mirrors.set(number, mirrors.hold(own));
    this.upload = encoder.encode(commands, frame.passes, this.mirrors, this.state(), this.upload);
    const { COPY_DST, COPY_SRC, MAP_READ, STORAGE } = GPUBufferUsage;
    this.onDevice ??= { device, buffer: device.createBuffer({ size, usage: COPY_DST | COPY_SRC | STORAGE }) };
    commands.copyBufferToBuffer((this.mirrors.get(memory) as Mirror).buffer, at, this.onDevice.buffer, 0, size);
    this.framesSent++;
    this.waiting = this.reading = undefined;
    if (!readBack || this.reads >= MOST_READS) return;
    const staging = this.idleStaging.pop() ?? device.createBuffer({ size, usage: COPY_DST | MAP_READ });
    commands.copyBufferToBuffer(this.onDevice.buffer, 0, staging, 0, size);
    return () => this.receive(() => this.map(staging));
  }

  async catchUp(): Promise<void> {
    this.submit();
    const { onDevice: own } = this;
    if (own && !this.reading) this.receive(() => readBuffer(own.device, own.buffer, 0, own.buffer.size));
    await this.reading;
  }

  dispose(): void {
    if (!this.siblings.delete(this)) return;
    this.queue.due.delete(this);
    for (const { memory } of this.mirrors.values()) this.queue.mirrors.release(memory);
    for (const buffer of [this.onDevice?.buffer, this.upload?.buffer, ...this.idleStaging]) buffer?.destroy();
    this.onDevice = undefined;
  }

  private receive(read: () => Promise<ArrayBuffer>): void {
    const frame = this.framesSent;
    const keep = (bytes: ArrayBuffer) => {
      if (frame > this.frameArrived) [this.arrived, this.frameArrived] = [new Float32Array(bytes), frame];
    };
    // A read that fails is a fault of the back end, which the runtime reports.
    this.reading = this.queue.monitor.wait(read).then(keep, () => {});
  }

  private async map(staging: GPUBuffer): Promise<ArrayBuffer> {
    this.reads++;
    await staging.mapAsync(GPUMapMode.READ);
    const bytes = staging.getMappedRange().slice(0);
    staging.unmap();
    this.reads--;
    if (this.onDevice) this.idleStaging.push(staging);
    else staging.destroy();
    return bytes;
  }
}
