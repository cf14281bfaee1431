import { expect, test } from 'vitest';
import { largestGap } from '../../../tools/testing/states.ts';
import { Random } from '../../../tools/train/random.ts';
import { Learner } from './learner.ts';
import { Network } from './network.ts';

// No width is a multiple of 8, so the padding is tested too.
const SIZES = [5, 11, 9, 3];
const BATCH = 8;

type PlainLayer = { weights: number[]; biases: number[] };

/** The same network in doubles, with no kernels. */
function evaluate(layers: PlainLayer[], input: Iterable<number>): number[] {
  return layers.reduce(
    (x, { weights, biases }, i) => {
      const y = biases.map((bias, j) =>
        x.reduce((sum, value, k) => sum + value * weights[k * biases.length + j], bias),
      );
      return i < layers.length - 1 ? y.map((value) => Math.max(value, 0)) : y;
    },
    [...input],
  );
}

function setUp() {
  const random = new Random(7);
  const learner = new Learner(SIZES, BATCH).randomise(() => random.normal(), 1, 0.2);
  for (const row of [...learner.inputs, ...learner.outputGradients]) row.set(row.map(() => random.normal()));
  learner.forward();
  learner.backward();
  const layers = learner.save().map(({ weights, biases }) => ({ weights: [...weights], biases: [...biases] }));
  return { learner, layers };
}

test('the batch kernel and the row kernel both give the plain answer', () => {
  const { learner, layers } = setUp();
  const single = new Network(SIZES);
  single.load(learner.save());
  for (const [row, input] of learner.inputs.entries()) {
    single.inputs[0].set(input);
    single.forward();
    expect(largestGap(learner.outputs[row], evaluate(layers, input))).toBeLessThan(1e-5);
    expect(largestGap(single.outputs[0], evaluate(layers, input))).toBeLessThan(1e-5);
  }
});

test('the gradient of every weight and bias matches finite differences', () => {
  const { learner, layers } = setUp();
  const loss = () =>
    learner.inputs
      .flatMap((input, row) => evaluate(layers, input).map((y, j) => y * learner.outputGradients[row][j]))
      .reduce((sum, term) => sum + term);
  learner.parameters.set(learner.gradient);
  for (const [i, gradient] of learner.save().entries()) {
    for (const kind of ['weights', 'biases'] as const) {
      const values = layers[i][kind];
      const slopes = values.map((value, k) => {
        const [low, high] = [-1e-6, 1e-6].map((step) => {
          values[k] = value + step;
          return loss();
        });
        values[k] = value;
        return (high - low) / 2e-6;
      });
      expect(Math.max(...slopes.map(Math.abs))).toBeGreaterThan(0.1);
      expect(largestGap(gradient[kind], slopes)).toBeLessThan(2e-5);
    }
  }
});

test("two steps follow Adam's equations, the second with its gradient clipped", () => {
  const { learner } = setUp();
  const start = learner.parameters.slice();
  learner.descend(0.01);
  learner.descend(0.01, Math.hypot(...learner.gradient) / 2);
  // Gradients g, then g / 2. The first step is the rate itself.
  const second = (0.09 + 0.1 / 2) / (1 - 0.9 ** 2) / Math.sqrt((0.000999 + 0.001 / 4) / (1 - 0.999 ** 2));
  const expected = start.map((value, i) => value - 0.01 * (1 + second) * Math.sign(learner.gradient[i]));
  expect(largestGap(learner.parameters, expected)).toBeLessThan(2e-5);
});
