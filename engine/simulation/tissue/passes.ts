// A frame of a skin as plain data, for a back end that holds its tissue elsewhere: on a GPU, or in a worker.

/** A byte address in one of a frame's memories or, without `memory`, in the tissue's state. */
export interface Address {
  readonly memory?: number;
  readonly at: number;
}

export type Pass =
  /** The first argument is how many elements the kernel runs over. */
  | { readonly kernel: string; readonly memory: number; readonly args: readonly number[] }
  /** Copies or, without `from`, clears. */
  | { readonly from?: Address | Uint8Array; readonly to: Required<Address>; readonly bytes: number };

export interface SkinFrame {
  readonly passes: readonly Pass[];
  /** By number. A back end copies each when it first meets it, and keeps the copy for as long as a runner uses it. */
  readonly memories: ReadonlyMap<number, ArrayBuffer>;
  readonly output: Required<Address> & { readonly bytes: number };
}

/** Runs one skin's frames beside its tissue. */
export interface SkinRunner {
  /** It follows the ticks so far, and takes the place of a frame that has not been sent yet. */
  run(frame: SkinFrame, readBack: boolean): void;
  /** The output of the latest frame that has come back. */
  readonly arrived: Float32Array | undefined;
  /** On a GPU, where the output of the last submitted frame is. */
  readonly onDevice?: { readonly device: GPUDevice; readonly buffer: GPUBuffer };
  /** Waits until the last frame has come back, or the back end has failed. */
  catchUp(): Promise<void>;
  /** It is safe to call twice. */
  dispose(): void;
}
