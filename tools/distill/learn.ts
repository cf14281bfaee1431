import { mean, sum } from '../../engine/core/math.ts';
import { Features } from '../../engine/simulation/skin/features.ts';
import type { FleshInputs, LearnedModel } from '../../engine/simulation/skin/learned-model.ts';
import { Predictor } from '../../engine/simulation/skin/predictor.ts';
import { effortOf } from '../../engine/simulation/skin/shell.ts';
import type { Progress } from '../cli/terminal.ts';
import type { Region } from './regions.ts';
import { fitRegion } from './regression.ts';
import type { SampleInput } from './samples.ts';

export interface Sample extends SampleInput {
  /** The solver's label. */
  readonly heights: Float32Array;
}

export function learn(
  { shell, skin, inputs }: Pick<LearnedModel, 'shell' | 'skin'> & { inputs: FleshInputs },
  regions: readonly Region[],
  samples: readonly Sample[],
  progress: Progress,
): LearnedModel {
  const reader = new Features(inputs);
  const examples = samples.map(({ poses, activations, heights }) => ({
    features: reader.measure(poses, activations.map(effortOf)).slice(),
    heights,
  }));
  const extreme = (pick: (a: number, b: number) => number) =>
    reader.values.map((last, i) => examples.reduce((most, { features }) => pick(most, features[i]), last));
  const fitted = regions.map((region, index) => {
    progress(index / regions.length, region.name);
    return fitRegion(region, examples);
  });
  return { shell, skin, inputs, lows: extreme(Math.min), highs: extreme(Math.max), regions: fitted };
}

export interface RegionError {
  readonly name: string;
  readonly modes: number;
  /** Rms, of the shell's heights from those at rest: the solver's, and the model's miss. */
  readonly motionMm: number;
  readonly errorMm: number;
  readonly errorShare: number;
}

/** @param rest Relaxed, in the shell's own pose. Both the solver's heights and the model's count from there. */
export function assess(model: LearnedModel, regions: readonly Region[], rest: Sample, samples: readonly Sample[]) {
  const predictor = new Predictor(model);
  const predict = ({ poses, activations }: Sample) => predictor.predict(poses, activations.map(effortOf)).heights;
  const atRest = predict(rest).slice();
  const [motions, errors] = [0, 1].map(() => new Float64Array(atRest.length));
  for (const sample of samples) {
    for (const [vertex, height] of predict(sample).entries()) {
      const motion = sample.heights[vertex] - rest.heights[vertex];
      motions[vertex] += motion ** 2 / samples.length;
      errors[vertex] += (height - atRest[vertex] - motion) ** 2 / samples.length;
    }
  }
  const describe = (name: string, modes: number, meanOf: (squares: Float64Array) => number): RegionError => {
    const [motionMm, errorMm] = [motions, errors].map((squares) => 1000 * Math.sqrt(meanOf(squares)));
    return { name, modes, motionMm, errorMm, errorShare: errorMm / motionMm };
  };
  const byRegion = regions.map(({ name, vertices, shares }, index) => {
    const { weights, features } = model.regions[index];
    const meanOf = (squares: Float64Array) =>
      sum(vertices.map((vertex, i) => shares[i] * squares[vertex])) / sum(shares);
    return describe(name, weights.length / features.length, meanOf);
  });
  return { regions: byRegion, whole: describe('all', sum(byRegion.map(({ modes }) => modes)), mean) };
}
