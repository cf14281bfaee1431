import { type Layer, Network } from './network.ts';

const BETA_1 = 0.9;
const BETA_2 = 0.999;

/** A network that learns. After `forward`, write `outputGradients`, then call `backward` and `descend`. */
export class Learner extends Network {
  /** ∂loss/∂output, one view a row of the batch. */
  readonly outputGradients: readonly Float32Array[];
  /** ∂loss/∂parameters. */
  readonly gradient: Float32Array;
  /** Adam's running means of the gradient and of its square, and how many steps they have seen. */
  readonly optimiser: { readonly mean: Float32Array; readonly square: Float32Array; steps: number };
  protected readonly layerGradients: readonly Layer[];
  protected readonly signalGradients: readonly Float32Array[];

  constructor(sizes: readonly number[], batch: number) {
    super(sizes, batch, 4);
    const { length } = this.parameters;
    this.gradient = this.heap.take(Float32Array, length);
    this.optimiser = {
      mean: this.heap.take(Float32Array, length),
      square: this.heap.take(Float32Array, length),
      steps: 0,
    };
    this.layerGradients = this.splitLayers(this.gradient);
    this.signalGradients = this.signals.map((signal) => this.heap.take(Float32Array, signal.length));
    this.outputGradients = this.splitRows(this.signalGradients, sizes.length - 1);
  }

  /** He initialisation, with the last layer's weights times `outputScale` and its biases at `outputBias`. */
  randomise(normal: () => number, outputScale: number, outputBias = 0): this {
    const layers = this.sizes.slice(1).map((outputs, i) => {
      const last = i === this.layers.length - 1;
      const spread = Math.sqrt(2 / this.sizes[i]) * (last ? outputScale : 1);
      return {
        weights: Float32Array.from({ length: this.sizes[i] * outputs }, () => spread * normal()),
        biases: new Float32Array(outputs).fill(last ? outputBias : 0),
      };
    });
    this.load(layers);
    return this;
  }

  backward(): void {
    const { batch, widths, signalGradients } = this;
    const { kernels } = this.heap;
    const panel = this.panel.byteOffset;
    this.gradient.fill(0);
    for (let i = this.layers.length - 1; i >= 0; i--) {
      const [k, n] = [widths[i], widths[i + 1]];
      const x = this.signals[i].byteOffset;
      const dy = signalGradients[i + 1].byteOffset;
      // dW = xᵀ dy, db = Σ dy and dx = dy Wᵀ.
      kernels.multiplyAdd(this.layerGradients[i].weights.byteOffset, x, 1, k, dy, n, 1, k, batch, n, panel);
      kernels.sumRows(this.layerGradients[i].biases.byteOffset, dy, batch, n);
      if (i === 0) break;
      const dx = signalGradients[i].fill(0).byteOffset;
      kernels.multiplyAdd(dx, dy, n, 1, this.layers[i].weights.byteOffset, 1, n, batch, n, k, panel);
      kernels.rectify(dx, x, batch * k);
    }
  }

  /** One step of Adam, with the gradient cut down to `maxNorm`. */
  descend(rate: number, maxNorm = Number.POSITIVE_INFINITY): void {
    const { parameters, gradient, optimiser } = this;
    const { kernels } = this.heap;
    const scale = Math.min(1, maxNorm / kernels.norm(gradient.byteOffset, gradient.length));
    optimiser.steps++;
    const corrected = (rate * Math.sqrt(1 - BETA_2 ** optimiser.steps)) / (1 - BETA_1 ** optimiser.steps);
    const pointers = [parameters, gradient, optimiser.mean, optimiser.square].map((array) => array.byteOffset);
    kernels.adam(...pointers, parameters.length, scale, corrected, BETA_1, BETA_2);
  }
}
