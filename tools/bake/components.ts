import { dot } from '../../engine/core/math.ts';

/** Power iteration stops when a round changes the eigenvalue by less than this share, or after so many rounds. */
const [TOLERANCE, MOST_ROUNDS] = [1e-9, 400];

/**
 * The principal components of some vectors, about zero and not about their mean, so that no weights mean no motion.
 * There are few vectors and they are long, so this works on their products with each other (Sirovich 1987).
 * @param residual It stops once the mean squared length of what is left unexplained is below this.
 * @returns For each component, the weight of each vector in it. The components are then of unit length.
 */
export function principalComponents(vectors: readonly Float32Array[], most: number, residual: number): number[][] {
  const products = vectors.map(() => new Float64Array(vectors.length));
  for (const [i, vector] of vectors.entries()) {
    for (let j = 0; j <= i; j++) products[i][j] = products[j][i] = dot(vector, vectors[j]);
  }
  const left = () => products.reduce((sum, row, i) => sum + row[i], 0);
  const floor = Math.max(residual * vectors.length, 1e-10 * left());
  const components: number[][] = [];
  while (components.length < most && left() > floor) {
    const { value, vector } = largestEigenpair(products);
    for (const [i, row] of products.entries()) {
      for (let j = 0; j < row.length; j++) row[j] -= value * vector[i] * vector[j];
    }
    components.push(Array.from(vector, (weight) => weight / Math.sqrt(value)));
  }
  return components;
}

function largestEigenpair(matrix: readonly Float64Array[]): { value: number; vector: Float64Array } {
  let vector = matrix.reduce((longest, row) => (dot(row, row) > dot(longest, longest) ? row : longest));
  let value = 0;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const [last, from] = [value, vector];
    const next = Float64Array.from(matrix, (row) => dot(row, from));
    const length = Math.sqrt(dot(next, next));
    value = dot(next, from) / dot(from, from);
    vector = next.map((entry) => entry / length);
    if (Math.abs(value - last) <= TOLERANCE * value) break;
  }
  return { value, vector };
}
