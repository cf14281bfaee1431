import skinWasm from '../../../../shaders/generated/skin-wasm.ts';
import { Heap } from '../../../core/heap.ts';
import type { Kernel, KernelTimes, Solver, TissueBackend } from '../backend.ts';
import type { Range } from '../packing/pack.ts';
import { type PlainPacked, revivePacked } from '../packing/plain.ts';
import type { Address, SkinFrame } from '../passes.ts';

type Methods = Omit<SolverServer, 'runBatch'>;

/** One of the server's methods, and its arguments. */
export type Call = { [Name in keyof Methods]: [Name, ...Parameters<Methods[Name]>] }[keyof Methods];

/** The worker's end of a `WorkerBackend`. Models, solvers and skins' memories go by the numbers that it gives them. */
export class SolverServer {
  private readonly models = new Map<number, ReturnType<typeof revivePacked>>();
  private readonly solvers = new Map<number, Solver>();
  private readonly memories = new Map<number, Heap<string>>();

  constructor(private readonly backend: TissueBackend) {}

  /** @returns What each call gave. */
  runBatch(calls: readonly Call[]): Promise<unknown[]> {
    return Promise.all(calls.map(([name, ...args]) => (this[name] as (...args: unknown[]) => unknown)(...args)));
  }

  addModel(id: number, packed: PlainPacked): void {
    this.models.set(id, revivePacked(packed));
  }

  addSolver(id: number, model: number): void {
    this.solvers.set(id, this.backend.createSolver(known(this.models, model)));
  }

  dropSolver(id: number): void {
    known(this.solvers, id).dispose();
    this.solvers.delete(id);
  }

  setInputs(id: number, kernel: Kernel, first: number, values: Float32Array): void {
    known(this.solvers, id).setInputs(kernel, first, values);
  }

  run(id: number, kernel: Kernel): void {
    known(this.solvers, id).run(kernel);
  }

  /** @param into An array that goes to and fro, which spares both threads' collectors. */
  read(id: number, { first, count }: Range, into: Float32Array = new Float32Array(4 * count)): Float32Array {
    into.set(this.stateOf(id).subarray(4 * first, 4 * (first + count)));
    return into;
  }

  write(id: number, firstQuad: number, quads: Float32Array<ArrayBuffer>): void {
    known(this.solvers, id).write(firstQuad, quads);
  }

  addMemory(id: number, contents: ArrayBuffer): void {
    const heap = new Heap(skinWasm, contents.byteLength);
    new Uint8Array(heap.buffer).set(new Uint8Array(contents));
    this.memories.set(id, heap);
  }

  dropMemory(id: number): void {
    this.memories.delete(id);
  }

  drawSkin(solver: number, { passes, output }: Omit<SkinFrame, 'memories'>): Float32Array {
    const state = this.stateOf(solver);
    const bytesAt = ({ memory, at }: Address, length: number) =>
      memory === undefined
        ? new Uint8Array(state.buffer, state.byteOffset + at, length)
        : new Uint8Array(known(this.memories, memory).buffer, at, length);
    for (const pass of passes) {
      if ('kernel' in pass) known(this.memories, pass.memory).kernels[pass.kernel](...pass.args);
      else if (!pass.from) bytesAt(pass.to, pass.bytes).fill(0);
      else
        bytesAt(pass.to, pass.bytes).set(pass.from instanceof Uint8Array ? pass.from : bytesAt(pass.from, pass.bytes));
    }
    return new Float32Array(bytesAt(output, output.bytes).slice().buffer);
  }

  takeTimes(): Promise<KernelTimes> {
    return this.backend.finish();
  }

  countBytes(): number {
    return this.backend.bytes();
  }

  private stateOf(id: number): Float32Array {
    return known(this.solvers, id).floats as Float32Array;
  }
}

const known = <Value>(values: ReadonlyMap<number, Value>, id: number): Value => values.get(id) as Value;
