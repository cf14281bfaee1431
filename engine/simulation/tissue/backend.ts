import type { Poses } from '../../core/geometry/poses.ts';
import type { PackedTissue, Range } from './packing/pack.ts';
import type { SkinRunner } from './passes.ts';

/** In the order of a frame, as shaders/layout.ts numbers them. `cycle` runs once a substep. */
export const KERNELS = ['skinTargets', 'findContacts', 'prepareCycle', 'cycle', 'deformSurfaces'] as const;

export type Kernel = (typeof KERNELS)[number];

/** Milliseconds. */
export type KernelTimes = Partial<Record<Kernel, number>>;

/** Each kernel's time over all pools. One that any pool could not time is left out, as a part would pass for the whole. */
export function sumTimes(pools: readonly KernelTimes[]): KernelTimes {
  const sums = KERNELS.map((kernel) => [kernel, pools.reduce((sum, times) => sum + (times[kernel] ?? 0), 0)] as const);
  return Object.fromEntries(sums.filter(([, ms]) => ms > 0));
}

/** Deformed surfaces where the solver left them: `DRAWN_STRIDE` quads a point. A GPU's buffer changes as crowds grow. */
export type DrawnSurfaces =
  | { readonly floats: Float32Array }
  | { readonly device: GPUDevice; readonly buffer: GPUBuffer; readonly byteOffset: number };

/** `auto` takes a hardware WebGPU adapter if there is one; `gpu` takes a software one too. */
export const BACKEND_CHOICES = ['auto', 'gpu', 'cpu'] as const;

export type BackendChoice = (typeof BACKEND_CHOICES)[number];

/** Somewhere to run the kernels: WebGPU, or WASM SIMD. */
export interface TissueBackend {
  readonly kind: 'cpu' | 'gpu';
  /** The hardware, in words. */
  readonly adapter: string;
  /** A worker answers late, as a GPU does. */
  readonly inWorker?: boolean;
  /** On a back end that can fail, `recover` is called once, with the cause as a clause. A read waits for it before it rejects. */
  onFailure?(recover: (cause: string) => Promise<void>): void;
  /** Does in the background what `createSolver` would otherwise do at once. */
  prepare?(packed: PackedTissue): Promise<void>;
  /** Where it has this, it must be awaited before any `createSkinRunner`. */
  prepareSkins?(): Promise<void>;
  /** Solvers of one `packed` share its model and fields. */
  createSolver(packed: PackedTissue): Solver;
  /** Sends a GPU or a worker the kernels that all characters have asked for, as one submit. Call it once a frame. */
  submit(): void;
  /**
   * Waits for the work so far, and gives each kernel's time since the last call: on a GPU, in its last submit, and only
   * if the GPU's clock could measure it.
   */
  finish(): Promise<KernelTimes>;
  /** The memory that its models and characters hold. */
  bytes(): number;
  dispose(): void;
}

/** One character's state on a back end. Calls take effect in order, though a GPU's return before they are done. */
export interface Solver {
  /** Copies `values` into the inputs, from word `first` on. `kernel` is the first that will read them. */
  setInputs(kernel: Kernel, first: number, values: Float32Array): void;
  run(kernel: Kernel): void;
  /** The whole state, live, where it is in this thread's memory. */
  readonly floats?: Float32Array;
  /** Copies quads out of the state. */
  read(range: Range): Promise<Float32Array<ArrayBuffer>>;
  write(firstQuad: number, quads: Float32Array<ArrayBuffer>): void;
  drawn(): DrawnSurfaces;
  /**
   * Where `drawn` comes late, it keeps `poses`, which are the bones' for the last `deformSurfaces`, as late as that.
   * Both are then carried along with `origin`.
   */
  delayBones?(poses: Poses, origin: Float64Array): void;
  /** Where there are no `floats`, a skin's passes come to the tissue. */
  createSkinRunner?(): SkinRunner;
  dispose(): void;
}

export const launchesOf = (kernel: Kernel, packed: PackedTissue): number =>
  kernel === 'cycle' ? packed.settings.substeps : 1;

/** Makes one `Value` for each packed model, or other key, for as long as anything holds it. */
export class SharedModels<Value, Key = PackedTissue> {
  private readonly entries = new Map<Key, { value: Value; users: number }>();

  constructor(
    private readonly create: (key: Key) => Value,
    private readonly destroy: (value: Value) => void,
  ) {}

  *[Symbol.iterator](): Iterator<Value> {
    for (const { value } of this.entries.values()) yield value;
  }

  hold(key: Key): Value {
    const entry = this.entries.get(key) ?? { value: this.create(key), users: 0 };
    this.entries.set(key, entry);
    entry.users++;
    return entry.value;
  }

  release(key: Key): void {
    const entry = this.entries.get(key);
    if (!entry || --entry.users > 0) return;
    this.entries.delete(key);
    this.destroy(entry.value);
  }
}
