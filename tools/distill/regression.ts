import { dot, mean } from '../../engine/core/math.ts';
import type { LearnedRegion } from '../../engine/simulation/skin/learned-model.ts';
import { principalComponents } from '../bake/components.ts';
import type { Region } from './regions.ts';

/** Examples' worth of belief that a feature, scaled to unit variance, has no effect. */
const RIDGE = 12;
const MOST_MODES = 32;
/** Metres rms that the modes may leave out of what the regression explains. */
const LEFT_OUT = 0.00012;

export interface Example {
  readonly features: Float32Array;
  readonly heights: Float32Array;
}

/** Reduced-rank ridge regression: the best linear fit, cut down to the principal components of what it predicts. */
export function fitRegion({ name, vertices, shares, features }: Region, examples: readonly Example[]): LearnedRegion {
  const centred = (values: Float32Array) => {
    const middle = mean(values);
    return values.map((value) => value - middle);
  };
  const raw = features.map((feature) => centred(Float32Array.from(examples, (example) => example.features[feature])));
  // A feature that never varies, such as an entry of a hinge's matrix, gets no weight.
  const scales = raw
    .map((column) => Math.sqrt(dot(column, column) / column.length))
    .map((rms) => (rms > 1e-4 ? 1 / rms : 0));
  const columns = raw.map((column, i) => column.map((value) => scales[i] * value));
  const targets = vertices.map((vertex, i) =>
    Float32Array.from(examples, ({ heights }) => shares[i] * heights[vertex]),
  );

  // With L Lᵀ = XᵀX + λ, the rows of L⁻¹XᵀY have the same principal components as the predictions have.
  const lower = cholesky(
    columns.map((a, i) => Float64Array.from(columns, (b, j) => (j > i ? 0 : dot(a, b) + (i === j ? RIDGE : 0)))),
  );
  const rows: Float32Array[] = [];
  for (const [i, column] of columns.entries()) {
    const row = Float64Array.from(targets, (target) => dot(column, target));
    for (let j = 0; j < i; j++) for (let v = 0; v < row.length; v++) row[v] -= lower[i][j] * rows[j][v];
    rows.push(Float32Array.from(row, (value) => value / lower[i][i]));
  }
  const residual = (LEFT_OUT ** 2 * examples.length * vertices.length) / rows.length;
  const modes = principalComponents(rows, MOST_MODES, residual).map((mixture) => {
    const mode = new Float32Array(vertices.length);
    for (const [i, row] of rows.entries()) for (let v = 0; v < mode.length; v++) mode[v] += mixture[i] * row[v];
    return mode;
  });

  const [width, size] = [features.length, vertices.length].map((count) => 4 * Math.ceil(count / 4));
  const packed = { weights: new Float32Array(width * modes.length), modes: new Int8Array(size * modes.length) };
  for (const [index, mode] of modes.entries()) {
    const step = Math.max(...mode.map(Math.abs)) / 127;
    for (const [v, height] of mode.entries())
      packed.modes[4 * ((v >> 2) * modes.length + index) + (v & 3)] = Math.round(height / step);
    const weights = rows.map((row) => dot(row, mode));
    for (let i = weights.length - 1; i >= 0; i--) {
      for (let j = i + 1; j < weights.length; j++) weights[i] -= lower[j][i] * weights[j];
      weights[i] /= lower[i][i];
      packed.weights[width * index + i] = weights[i] * scales[i] * step;
    }
  }
  const padded = (values: readonly number[], length: number) =>
    new Uint32Array(length).map((_, i) => values[i] ?? values[0]);
  return { name, vertices: padded(vertices, size), features: padded(features, width), ...packed };
}

/** Factors a positive definite matrix, of which it reads the lower half, in place. */
function cholesky(matrix: Float64Array[]): Float64Array[] {
  for (const [i, row] of matrix.entries()) {
    for (let j = 0; j <= i; j++) {
      for (let k = 0; k < j; k++) row[j] -= row[k] * matrix[j][k];
      row[j] = j < i ? row[j] / matrix[j][j] : Math.sqrt(row[j]);
    }
  }
  return matrix;
}
