import * as L from '../../../../shaders/layout.ts';
import { KERNELS, launchesOf } from '../backend.ts';
import type { PackedTissue } from '../packing/pack.ts';
import { uploadBuffer } from './buffers.ts';
import { KernelTimer } from './timer.ts';

/** WebGPU's coarsest allowed alignment for a dynamic offset. */
const UNIFORM_STRIDE = 256;

interface Pool {
  readonly capacity: number;
  readonly inputs: GPUBuffer;
  readonly state: GPUBuffer;
  readonly group: GPUBindGroup;
  /** The inputs as they will next be uploaded. */
  readonly staged: Float32Array<ArrayBuffer>;
}

/** All the characters of one model on a GPU. Each has a slot in the same buffers, so they share their dispatches. */
export class Crowd {
  readonly timer: KernelTimer | undefined;
  pool: Pool;
  private readonly shared: readonly GPUBuffer[];
  private readonly taken: boolean[] = [];
  /** A bit for each kernel that any character is waiting for. */
  private due = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly packed: PackedTissue,
    private readonly pipelines: readonly GPUComputePipeline[],
  ) {
    const substeps = new Uint32Array((packed.settings.substeps * UNIFORM_STRIDE) / 4);
    for (let substep = 0; substep < packed.settings.substeps; substep++)
      substeps[(substep * UNIFORM_STRIDE) / 4] = substep;
    this.shared = [
      uploadBuffer(device, packed.model, GPUBufferUsage.STORAGE),
      uploadBuffer(device, packed.fields, GPUBufferUsage.STORAGE),
      uploadBuffer(device, new Uint8Array(substeps.buffer), GPUBufferUsage.UNIFORM),
    ];
    this.timer = device.features.has('timestamp-query') ? new KernelTimer(device) : undefined;
    this.pool = this.createPool(1);
  }

  get isDue(): boolean {
    return this.due !== 0;
  }

  get bytes(): number {
    return [...this.shared, this.pool.inputs, this.pool.state].reduce((sum, { size }) => sum + size, 0);
  }

  /** Returns a slot with a zeroed state. */
  join(): number {
    const free = this.taken.indexOf(false);
    const slot = free >= 0 ? free : this.taken.length;
    const encoder = this.device.createCommandEncoder();
    const old = this.pool;
    if (slot === old.capacity) {
      this.pool = this.createPool(slot + 1);
      this.pool.staged.set(old.staged);
      encoder.copyBufferToBuffer(old.state, 0, this.pool.state, 0, old.state.size);
    }
    encoder.clearBuffer(this.pool.state, this.byteOffset(slot, 0), 16 * this.packed.stateQuads);
    this.device.queue.submit([encoder.finish()]);
    if (old !== this.pool) destroyPool(old);
    this.taken[slot] = true;
    return slot;
  }

  leave(slot: number): void {
    this.taken[slot] = false;
    this.pool.staged[this.inputWord(slot, L.INPUT_DUE)] = 0;
  }

  byteOffset(slot: number, quad: number): number {
    return 16 * (slot * this.packed.stateQuads + quad);
  }

  inputWord(slot: number, word: number): number {
    return 4 * slot * this.packed.inputQuads + word;
  }

  /** Whether the slot is still waiting for kernel number `kernel` or a later one. */
  waitsFrom(slot: number, kernel: number): boolean {
    return this.pool.staged[this.inputWord(slot, L.INPUT_DUE)] >> kernel !== 0;
  }

  ask(slot: number, kernel: number): void {
    this.pool.staged[this.inputWord(slot, L.INPUT_DUE)] |= 1 << kernel;
    this.due |= 1 << kernel;
  }

  encode(encoder: GPUCommandEncoder): void {
    const { inputs, staged, group } = this.pool;
    const slots = this.taken.lastIndexOf(true) + 1;
    this.device.queue.writeBuffer(inputs, 0, staged);
    for (const [index, kernel] of KERNELS.entries()) {
      if ((this.due & (1 << index)) === 0) continue;
      const pass = encoder.beginComputePass(this.timer ? { timestampWrites: this.timer.writesFor(kernel) } : {});
      pass.setPipeline(this.pipelines[index]);
      for (let substep = 0; substep < launchesOf(kernel, this.packed); substep++) {
        pass.setBindGroup(0, group, [substep * UNIFORM_STRIDE]);
        pass.dispatchWorkgroups(this.packed.muscles.length, slots);
      }
      pass.end();
    }
    for (let slot = 0; slot < slots; slot++) staged[this.inputWord(slot, L.INPUT_DUE)] = 0;
    this.due = 0;
  }

  dispose(): void {
    for (const buffer of this.shared) buffer.destroy();
    destroyPool(this.pool);
    this.timer?.dispose();
  }

  private createPool(capacity: number): Pool {
    const { device, packed } = this;
    const size = 16 * capacity * packed.stateQuads;
    if (size > device.limits.maxStorageBufferBindingSize) {
      throw new RangeError(
        `${capacity} of this body need a buffer of ${size} bytes. Ask the device for a higher maxStorageBufferBindingSize and maxBufferSize.`,
      );
    }
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
    const inputs = device.createBuffer({ size: 16 * capacity * packed.inputQuads, usage });
    const state = device.createBuffer({ size, usage: usage | GPUBufferUsage.VERTEX });
    const [model, fields, substeps] = this.shared;
    const resources = [...[model, fields, inputs, state].map((buffer) => ({ buffer })), { buffer: substeps, size: 4 }];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const group = device.createBindGroup({ layout: this.pipelines[0].getBindGroupLayout(0), entries });
    return { capacity, inputs, state, group, staged: new Float32Array(inputs.size / 4) };
  }
}

function destroyPool({ inputs, state }: Pool): void {
  inputs.destroy();
  state.destroy();
}
