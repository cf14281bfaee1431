import { createRequire } from 'node:module';
import type * as Tf from '@tensorflow/tfjs-core';
import { Learner } from '../../engine/simulation/networks/learner.ts';

const GPU_PACKAGE = '@tensorflow/tfjs-node-gpu';

/**
 * A `Learner` whose passes run in TensorFlow.js, forwards and back.
 * The weights and Adam stay where they were, so either learner can resume the other's checkpoint.
 */
export async function loadTfjsLearner(onNotice: (message: string) => void): Promise<typeof Learner> {
  const tf = await loadTfjs(onNotice);

  // tfjs-core registers no gradients by itself, so each of the two operations brings its own.

  /** The WASM back end is ten times slower at a product with a transpose than at the two in turn. */
  const dense = tf.customGrad((...args) => {
    const [x, w, b, save] = args as [Tf.Tensor, Tf.Tensor, Tf.Tensor, Tf.GradSaveFunc];
    save([x, w]);
    return {
      value: tf.add(tf.matMul(x, w), b),
      gradFunc: (dy, saved) => [
        tf.matMul(dy, tf.transpose(saved[1])),
        tf.matMul(tf.transpose(saved[0]), dy),
        tf.sum(dy, 0),
      ],
    };
  });

  const rectify = tf.customGrad((...args) => {
    const [x, save] = args as [Tf.Tensor, Tf.GradSaveFunc];
    save([x]);
    return { value: tf.relu(x), gradFunc: (dy, saved) => tf.mul(dy, tf.step(saved[0])) };
  });

  const perceptron = (input: Tf.Tensor, parameters: Tf.Tensor[]) => {
    let signal = input;
    for (let i = 0; i < parameters.length; i += 2) {
      signal = dense(i > 0 ? rectify(signal) : signal, parameters[i], parameters[i + 1]);
    }
    return signal;
  };

  return class extends Learner {
    override forward(): void {
      tf.tidy(() => this.signals[this.layers.length].set(perceptron(this.input(), this.upload()).dataSync()));
    }

    override backward(): void {
      const last = this.layers.length;
      tf.tidy(() => {
        const dy = tf.tensor(this.signalGradients[last], [this.batch, this.widths[last]]);
        const gradients = tf.grads((...parameters) => perceptron(this.input(), parameters))(this.upload(), dy);
        for (const [i, { weights, biases }] of this.layerGradients.entries()) {
          weights.set(gradients[2 * i].dataSync());
          biases.set(gradients[2 * i + 1].dataSync());
        }
      });
    }

    private input(): Tf.Tensor {
      return tf.tensor(this.signals[0], [this.batch, this.widths[0]]);
    }

    private upload(): Tf.Tensor[] {
      return this.layers.flatMap(({ weights, biases }, i) => [
        tf.tensor(weights, [this.widths[i], biases.length]),
        tf.tensor(biases),
      ]);
    }
  };
}

async function loadTfjs(onNotice: (message: string) => void): Promise<typeof Tf> {
  try {
    return createRequire(import.meta.url)(GPU_PACKAGE);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
  }
  await import('@tensorflow/tfjs-backend-wasm');
  onNotice(
    `${GPU_PACKAGE} is not installed, so TensorFlow.js runs on its WASM back end, which is slower than --learner wasm.`,
  );
  const tf = await import('@tensorflow/tfjs-core');
  await tf.setBackend('wasm');
  return tf;
}
