import driveWasm from '../../../shaders/generated/drive-wasm.ts';
import { Heap } from '../../core/heap.ts';
import { sum } from '../../core/math.ts';
import { hillTable } from '../hill/curves.ts';
import { perFigure } from '../skeleton/figure.ts';
import { AXIS_STRIDE, MATRIX_STRIDE } from '../skeleton/placement.ts';
import { routeLines } from './routes.ts';

type Kernel = 'measureSpans' | 'applyHillLaw' | 'addColumns' | 'relax' | 'solveSymmetric';

/**
 * The WASM memory in which a figure's lines are worked on. A browser allows few memories, so all its characters share
 * this one: arrays are copied in and out, and nothing in `scratch` is kept between calls.
 */
export const workspaceOf = perFigure((figure) => {
  const routes = routeLines(figure);
  const { architecture, points, spans, firstEntry, entryDof } = routes;
  const constants = { table: hillTable(), architecture, points, spans, firstEntry, entryDof };
  const [bones, dofs, lines, entries] = [figure.bones, routes.dofs, figure.lines, entryDof].map(({ length }) => length);
  // biome-ignore format: a row for each kernel's arrays
  const lengths = {
    matrices: MATRIX_STRIDE * bones, axes: AXIS_STRIDE * dofs, lengths: lines, momentArms: entries,
    activeForces: lines, passiveForces: lines, L: entries, torques: dofs, activations: lines,
    weights: dofs, efforts: lines, least: lines, stepSizes: lines, weightedL: entries,
    factors: dofs * dofs, solution: dofs,
  };
  // Each array has a spare number before it, for what the partner of an unpaired segment writes: see `routeLines`.
  const bytes = [
    ...Object.values(lengths).map((length) => 8 * (length + 1)),
    ...Object.values(constants).map(({ byteLength }) => byteLength),
  ];
  const heap = new Heap<Kernel>(driveWasm, sum(bytes));
  const scratch = mapValues(lengths, (length) => heap.take(Float64Array, length + 1).subarray(1));
  const at = {
    ...mapValues(scratch, ({ byteOffset }) => byteOffset),
    ...mapValues(constants, (array) => heap.keep(array)),
  };
  return { routes, kernels: heap.kernels, scratch, at };
});

export type Workspace = ReturnType<typeof workspaceOf>;

function mapValues<Key extends string, From, To>(record: Record<Key, From>, map: (value: From) => To): Record<Key, To> {
  return Object.fromEntries(Object.entries<From>(record).map(([key, value]) => [key, map(value)])) as Record<Key, To>;
}
