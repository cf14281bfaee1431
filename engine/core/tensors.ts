export interface Tensor {
  readonly shape: readonly number[];
  readonly data: Float32Array | Uint32Array | Uint8Array | Int8Array;
}

/** What a safetensors file holds. */
export interface TensorFile {
  readonly tensors: Readonly<Record<string, Tensor>>;
  readonly metadata: Readonly<Record<string, string>>;
}
