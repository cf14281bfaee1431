import type { Solver } from '../tissue/backend.ts';
import type { Pass, SkinFrame } from '../tissue/passes.ts';
import type { Kernels, Workspace } from './kernels.ts';

type Numbers = Float32Array | Uint32Array;

/** The skin says what a frame takes once, in these terms, wherever it is then run. Arrays are those of workspaces. */
export interface Passes {
  kernelsOf(space: Workspace<unknown>): Kernels;
  /** Says that the caller has filled it. */
  send(array: Numbers): void;
  /** To the start of `to`, which is in another workspace: WebGPU cannot copy within a buffer. */
  copy(from: Numbers, to: Numbers): void;
  /** Fills `to` from a tissue's state. */
  copyState(from: Solver, firstQuad: number, to: Float32Array): void;
  clear(array: Numbers): void;
}

/** Runs each pass as it is asked for, on this thread. */
export const AT_ONCE: Passes = {
  kernelsOf: ({ kernels }) => kernels,
  send() {},
  copy: (from, to) => to.set(from),
  copyState: ({ floats }, first, to) => to.set((floats as Float32Array).subarray(4 * first, 4 * first + to.length)),
  clear: (array) => void array.fill(0),
};

const memoryNumbers = new WeakMap<ArrayBufferLike, number>();
let memoriesMet = 0;

/** Lists the passes for a `SkinRunner`. */
export class PassRecorder implements Passes {
  private readonly passes: Pass[] = [];
  private readonly memories = new Map<number, ArrayBuffer>();

  kernelsOf({ buffer }: Workspace<unknown>): Kernels {
    const memory = this.numberOf(buffer);
    const record = (kernel: string, ...args: number[]) => this.passes.push({ kernel, memory, args });
    return new Proxy({} as Kernels, { get: (_, kernel: string) => record.bind(undefined, kernel) });
  }

  send(array: Numbers): void {
    const from = new Uint8Array(array.slice().buffer);
    this.passes.push({ from, to: this.addressOf(array), bytes: from.length });
  }

  copy(from: Numbers, to: Numbers): void {
    this.passes.push({ from: this.addressOf(from), to: this.addressOf(to), bytes: from.byteLength });
  }

  copyState(_: Solver, firstQuad: number, to: Float32Array): void {
    this.passes.push({ from: { at: 16 * firstQuad }, to: this.addressOf(to), bytes: to.byteLength });
  }

  clear(array: Numbers): void {
    this.passes.push({ to: this.addressOf(array), bytes: array.byteLength });
  }

  frameFor(output: Numbers): SkinFrame {
    const { passes, memories } = this;
    return { passes, memories, output: { ...this.addressOf(output), bytes: output.byteLength } };
  }

  private addressOf({ buffer, byteOffset }: Numbers) {
    return { memory: this.numberOf(buffer), at: byteOffset };
  }

  private numberOf(buffer: ArrayBufferLike): number {
    const number = memoryNumbers.get(buffer) ?? memoriesMet++;
    memoryNumbers.set(buffer, number);
    this.memories.set(number, buffer as ArrayBuffer);
    return number;
  }
}
