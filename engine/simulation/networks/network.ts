import networkWasm from '../../../shaders/generated/network-wasm.ts';
import { Heap } from '../../core/heap.ts';

type KernelName = 'multiplyAdd' | 'multiplyAddRow' | 'repeatRow' | 'sumRows' | 'rectify' | 'norm' | 'adam';

/** y = x W + b. Plain data. */
export interface Layer {
  /** inputs × outputs. */
  readonly weights: Float32Array;
  readonly biases: Float32Array;
}

/** The width of the input, then of each layer. */
export function layerSizes(layers: readonly Layer[]): number[] {
  return [layers[0].weights.length / layers[0].biases.length, ...layers.map(({ biases }) => biases.length)];
}

/** A multilayer perceptron with ReLU between its layers. Write `inputs`, call `forward`, read `outputs`. */
export class Network {
  /** One view a row of the batch. */
  readonly inputs: readonly Float32Array[];
  readonly outputs: readonly Float32Array[];
  /** Each layer's weights, then its biases, at the padded widths. */
  readonly parameters: Float32Array;
  protected readonly heap: Heap<KernelName>;
  /** `sizes`, padded with zeros to whole pairs of SIMD vectors. */
  protected readonly widths: readonly number[];
  protected readonly layers: readonly Layer[];
  /** The input, then what each layer gives: batch × width. */
  protected readonly signals: readonly Float32Array[];
  protected readonly panel: Float32Array;

  /**
   * @param batch 1, or a multiple of 4.
   * @param copies How many times over the heap should hold the parameters and signals.
   */
  constructor(
    readonly sizes: readonly number[],
    readonly batch = 1,
    copies = 1,
  ) {
    const widths = sizes.map((size) => Math.ceil(size / 8) * 8);
    const parameterCount = widths.slice(1).reduce((sum, width, i) => sum + (widths[i] + 1) * width, 0);
    const signalCount = widths.reduce((sum, width) => sum + batch * width, 0);
    const panelCount = 8 * Math.max(batch, ...widths);
    this.widths = widths;
    this.heap = new Heap(networkWasm, 4 * (copies * (parameterCount + signalCount) + panelCount));
    this.parameters = this.heap.take(Float32Array, parameterCount);
    this.layers = this.splitLayers(this.parameters);
    this.signals = widths.map((width) => this.heap.take(Float32Array, batch * width));
    this.panel = this.heap.take(Float32Array, panelCount);
    this.inputs = this.splitRows(this.signals, 0);
    this.outputs = this.splitRows(this.signals, sizes.length - 1);
  }

  load(layers: readonly Layer[]): void {
    for (const [i, { weights, biases }] of layers.entries()) {
      copyRows(weights, biases.length, this.layers[i].weights, this.widths[i + 1], this.sizes[i]);
      this.layers[i].biases.set(biases);
    }
  }

  save(): Layer[] {
    return this.layers.map(({ weights, biases }, i) => {
      const [inputs, outputs] = this.sizes.slice(i);
      const packed = copyRows(weights, biases.length, new Float32Array(inputs * outputs), outputs, inputs);
      return { weights: packed, biases: biases.slice(0, outputs) };
    });
  }

  forward(): void {
    const { batch, widths, layers, signals, panel } = this;
    const { kernels } = this.heap;
    for (let i = 0; i < layers.length; i++) {
      const x = signals[i].byteOffset;
      const y = signals[i + 1].byteOffset;
      const w = layers[i].weights.byteOffset;
      const k = widths[i];
      const n = widths[i + 1];
      kernels.repeatRow(y, layers[i].biases.byteOffset, batch, n);
      if (batch === 1) kernels.multiplyAddRow(y, x, w, k, n, panel.byteOffset);
      else kernels.multiplyAdd(y, x, k, 1, w, n, 1, batch, k, n, panel.byteOffset);
      if (i < layers.length - 1) kernels.rectify(y, y, batch * n);
    }
  }

  protected splitLayers(parameters: Float32Array): Layer[] {
    let end = 0;
    return this.widths.slice(1).map((width, i) => {
      const start = end;
      end += (this.widths[i] + 1) * width;
      return { weights: parameters.subarray(start, end - width), biases: parameters.subarray(end - width, end) };
    });
  }

  protected splitRows(signals: readonly Float32Array[], i: number): Float32Array[] {
    const starts = Array.from({ length: this.batch }, (_, row) => row * this.widths[i]);
    return starts.map((start) => signals[i].subarray(start, start + this.sizes[i]));
  }
}

function copyRows(from: Float32Array, fromWidth: number, to: Float32Array, toWidth: number, rows: number) {
  const width = Math.min(fromWidth, toWidth);
  for (let row = 0; row < rows; row++) to.set(from.subarray(row * fromWidth, row * fromWidth + width), row * toWidth);
  return to;
}
