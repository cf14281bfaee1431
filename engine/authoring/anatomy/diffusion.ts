import type { EmbeddedPoints, Lattice } from '../../core/geometry/lattice.ts';
import { shapeGradients } from '../../core/geometry/tets.ts';
import { dot } from '../../core/math.ts';

const TOLERANCE = 1e-6;

/** Linear finite elements on a lattice, for spreading values smoothly through a muscle. */
export class Diffusion {
  /** The conducting volume lumped at each vertex, m³. */
  readonly volumes: Float64Array;
  private readonly ends: Uint32Array;
  private readonly conductances: Float64Array;

  /** @param conducting The share of a tet that conducts, given its fill. */
  constructor({ positions, tets, fill }: Lattice, conducting: (fill: number) => number) {
    const vertexCount = positions.length / 3;
    const edges = new Map<number, number>();
    const g = new Float64Array(12);
    this.volumes = new Float64Array(vertexCount);
    for (let tet = 0; tet < fill.length; tet++) {
      const volume = shapeGradients(positions, tets, tet, g) * conducting(fill[tet]);
      for (let a = 0; a < 4; a++) {
        this.volumes[tets[4 * tet + a]] += volume / 4;
        for (let b = 0; b < a; b++) {
          const [i, j] = [tets[4 * tet + a], tets[4 * tet + b]];
          const key = Math.min(i, j) * vertexCount + Math.max(i, j);
          const coupling = g[3 * a] * g[3 * b] + g[3 * a + 1] * g[3 * b + 1] + g[3 * a + 2] * g[3 * b + 2];
          edges.set(key, (edges.get(key) ?? 0) - volume * coupling);
        }
      }
    }
    // Keeping only positive conductances keeps every solution between its sources' values.
    const conductingEdges = [...edges].filter(([, conductance]) => conductance > 1e-9);
    this.ends = Uint32Array.from(
      conductingEdges.flatMap(([key]) => [Math.floor(key / vertexCount), key % vertexCount]),
    );
    this.conductances = Float64Array.from(conductingEdges, ([, conductance]) => conductance);
  }

  /** Solves `(K + diag(sink)) x = source` by conjugate gradients, K being the Laplacian. */
  solve(sink: Float64Array, source: Float64Array): Float64Array {
    const diagonal = sink.slice();
    this.ends.forEach((vertex, i) => {
      diagonal[vertex] += this.conductances[i >> 1];
    });
    // Starting from the sinks' own values leaves a residual that strong sinks do not swamp.
    const x = source.map((value, i) => value / diagonal[i]);
    const product = this.multiply(diagonal, x, new Float64Array(x.length));
    const residual = source.map((value, i) => value - product[i]);
    const step = residual.map((value, i) => value / diagonal[i]);
    let error = dot(residual, step);
    const goal = error * TOLERANCE ** 2;
    for (let iteration = 0; iteration < 2 * x.length && error > goal; iteration++) {
      const length = error / dot(step, this.multiply(diagonal, step, product));
      const previous = error;
      error = 0;
      for (let i = 0; i < x.length; i++) {
        x[i] += length * step[i];
        residual[i] -= length * product[i];
        error += residual[i] ** 2 / diagonal[i];
      }
      for (let i = 0; i < x.length; i++) step[i] = residual[i] / diagonal[i] + (error / previous) * step[i];
    }
    return x;
  }

  private multiply(diagonal: Float64Array, x: Float64Array, out: Float64Array): Float64Array {
    const { ends, conductances } = this;
    for (let i = 0; i < x.length; i++) out[i] = diagonal[i] * x[i];
    for (let edge = 0; edge < conductances.length; edge++) {
      out[ends[2 * edge]] -= conductances[edge] * x[ends[2 * edge + 1]];
      out[ends[2 * edge + 1]] -= conductances[edge] * x[ends[2 * edge]];
    }
    return out;
  }
}

/** Adds `scale` times each point's amount to the vertices of its tet, shared out by its weights. */
export function scatter(
  lattice: Lattice,
  points: EmbeddedPoints,
  amounts: ArrayLike<number>,
  scale: number,
  out: Float64Array,
) {
  points.tets.forEach((tet, point) => {
    for (let corner = 0; corner < 4; corner++) {
      out[lattice.tets[4 * tet + corner]] += scale * amounts[point] * Math.max(0, points.weights[4 * point + corner]);
    }
  });
  return out;
}
