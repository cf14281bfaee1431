const PAGE_BYTES = 65536;

interface ArrayKind<View> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): View;
}

const compiled = new Map<string, WebAssembly.Module>();

/** A module of shaders/wasm with a memory of its own. It never grows, so views of it stay good. */
export class Heap<KernelName extends string> {
  /** An array is passed as its `byteOffset`. */
  readonly kernels: Record<KernelName, (...values: number[]) => number>;
  readonly buffer: ArrayBuffer;
  private used = 0;

  /** @param wasm In base64. */
  constructor(wasm: string, bytes: number) {
    const module =
      compiled.get(wasm) ?? new WebAssembly.Module(Uint8Array.from(atob(wasm), (letter) => letter.charCodeAt(0)));
    compiled.set(wasm, module);
    const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
    this.kernels = new WebAssembly.Instance(module, { env: { memory } }).exports as Heap<KernelName>['kernels'];
    this.buffer = memory.buffer;
  }

  /** Take the widest kinds first, so that each is aligned. */
  take<View>(Kind: ArrayKind<View>, length: number): View {
    const view = new Kind(this.buffer, this.used, length);
    this.used += Kind.BYTES_PER_ELEMENT * length;
    return view;
  }

  /** @returns Where the copy is. */
  keep(array: Float64Array | Int32Array): number {
    const at = this.used;
    this.take(Uint8Array, array.byteLength).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    return at;
  }
}
