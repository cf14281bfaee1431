import * as L from '../../../../shaders/layout.ts';
import { KERNELS, launchesOf } from '../backend.ts';
import type { PackedTissue } from '../packing/pack.ts';
import { KernelTimer } from './timer.ts';

/** WebGPU's coarsest allowed alignment for a dynamic offset. */
export const UNIFORM_STRIDE = 256;

export interface PoolBuffers {
  /** In characters. */
  readonly capacity: number;
  readonly inputs: GPUBuffer;
  readonly state: GPUBuffer;
  readonly group: GPUBindGroup;
}

/** Characters of one model that each have a slot in the same buffers, and so share their dispatches. */
export class SolverPool {
  readonly timer: KernelTimer | undefined;
  /** The inputs as they will next be uploaded. */
  private staged: Float32Array<ArrayBuffer>;
  private readonly taken = new Set<number>();
  /** A bit for each kernel that any character is waiting for. */
  private due = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly packed: PackedTissue,
    private readonly pipelines: readonly GPUComputePipeline[],
    private readonly teamCount: number,
    public buffers: PoolBuffers,
  ) {
    this.timer = device.features.has('timestamp-query') ? new KernelTimer(device) : undefined;
    this.staged = new Float32Array(buffers.inputs.size / 4);
  }

  get isDue(): boolean {
    return this.due !== 0;
  }

  get isEmpty(): boolean {
    return this.taken.size === 0;
  }

  get freeSlots(): number {
    return this.buffers.capacity - this.taken.size;
  }

  /** Moves its characters into bigger buffers. */
  grow(buffers: PoolBuffers): void {
    const { state } = this.buffers;
    const encoder = this.device.createCommandEncoder();
    encoder.copyBufferToBuffer(state, 0, buffers.state, 0, state.size);
    this.device.queue.submit([encoder.finish()]);
    const staged = new Float32Array(buffers.inputs.size / 4);
    staged.set(this.staged);
    destroyBuffers(this.buffers);
    this.buffers = buffers;
    this.staged = staged;
  }

  /** Returns a free slot, with a zeroed state. */
  take(): number {
    let slot = 0;
    while (this.taken.has(slot)) slot++;
    this.taken.add(slot);
    const encoder = this.device.createCommandEncoder();
    encoder.clearBuffer(this.buffers.state, this.byteOffset(slot, 0), 16 * this.packed.stateQuads);
    this.device.queue.submit([encoder.finish()]);
    return slot;
  }

  free(slot: number): void {
    this.taken.delete(slot);
    this.staged[this.inputWord(slot, L.INPUT_DUE)] = 0;
  }

  byteOffset(slot: number, quad: number): number {
    return 16 * (slot * this.packed.stateQuads + quad);
  }

  setInputs(slot: number, first: number, values: Float32Array): void {
    this.staged.set(values, this.inputWord(slot, first));
  }

  /** Whether the slot is still waiting for kernel number `kernel` or a later one. */
  waitsFrom(slot: number, kernel: number): boolean {
    return this.staged[this.inputWord(slot, L.INPUT_DUE)] >> kernel !== 0;
  }

  ask(slot: number, kernel: number): void {
    this.staged[this.inputWord(slot, L.INPUT_DUE)] |= 1 << kernel;
    this.due |= 1 << kernel;
  }

  encode(encoder: GPUCommandEncoder): void {
    const { inputs, group } = this.buffers;
    const slots = Math.max(-1, ...this.taken) + 1;
    this.device.queue.writeBuffer(inputs, 0, this.staged);
    for (const [index, kernel] of KERNELS.entries()) {
      if ((this.due & (1 << index)) === 0) continue;
      const pass = encoder.beginComputePass(this.timer ? { timestampWrites: this.timer.writesFor(kernel) } : {});
      pass.setPipeline(this.pipelines[index]);
      for (let substep = 0; substep < launchesOf(kernel, this.packed); substep++) {
        pass.setBindGroup(0, group, [substep * UNIFORM_STRIDE]);
        pass.dispatchWorkgroups(kernel === 'cycle' ? this.teamCount : this.packed.muscles.length, slots);
      }
      pass.end();
    }
    for (const slot of this.taken) this.staged[this.inputWord(slot, L.INPUT_DUE)] = 0;
    this.due = 0;
  }

  dispose(): void {
    destroyBuffers(this.buffers);
    this.timer?.dispose();
  }

  private inputWord(slot: number, word: number): number {
    return 4 * slot * this.packed.inputQuads + word;
  }
}

export function destroyBuffers({ inputs, state }: PoolBuffers): void {
  inputs.destroy();
  state.destroy();
}
