import { vec3d } from 'wgpu-matrix';
import { restPoses } from '../../engine/core/geometry/poses.ts';
import { TICK_SECONDS } from '../../engine/core/time.ts';
import { packTissue } from '../../engine/simulation/tissue/packing/pack.ts';
import type { TissueSettings } from '../../engine/simulation/tissue/settings.ts';
import { Tissue } from '../../engine/simulation/tissue/tissue.ts';
import type { SolverSetup } from './bench.ts';
import { type BarShape, barMuscle, specimenModel, tipOffset } from './specimens.ts';

export const CANTILEVER: BarShape = { size: [0.3, 0.05, 0.05], cells: [30, 6, 6], coarsening: 3, clampedEnds: 1 };

export interface LoadCase {
  readonly material: Partial<TissueSettings>;
  readonly activation: number;
  /** Whether the bar hangs from its clamp, or sticks out from it. */
  readonly hangs: boolean;
  /** Enough for the plain solver to converge. */
  readonly referenceSubsteps: number;
}

export const LOAD_CASES = {
  stretch: {
    material: { shearModulus: 30e3, bulkModulus: 3e6, fibres: false },
    activation: 0,
    hangs: true,
    referenceSubsteps: 300,
  },
  contraction: { material: { gravity: 0 }, activation: 0.3, hangs: false, referenceSubsteps: 200 },
  bending: {
    material: { shearModulus: 1e6, bulkModulus: 10e6, detailStiffness: 20e6, fibres: false },
    activation: 0,
    hangs: false,
    referenceSubsteps: 600,
  },
} as const satisfies Record<string, LoadCase>;

const MAX_TICKS = 600;
const CHECK_TICKS = 6;
/** At rest, the tip has moved under this share of its travel in each of two checks running. */
const STILL = 0.001;

/** How far the tip has gone when the bar comes to rest, and when that is: Infinity if it does not. */
export async function loadBar(
  { backend, settings }: SolverSetup,
  shape: BarShape,
  { material, activation, hangs }: LoadCase,
) {
  const bar = barMuscle(shape);
  const tissue = new Tissue(backend, packTissue(specimenModel(bar), { ...settings, ...material }));
  const poses = restPoses(2);
  if (hangs) poses.set([0, 0, -Math.SQRT1_2, Math.SQRT1_2], 3);
  tissue.activations[0] = activation;
  let tip = [0, 0, 0];
  let stillChecks = 0;
  let ticks = 0;
  for (; ticks < MAX_TICKS && stillChecks < 2; ticks += CHECK_TICKS) {
    for (let tick = 0; tick < CHECK_TICKS; tick++) tissue.step(poses);
    const next = [...tipOffset(bar, (await tissue.readShape()).offsets)];
    stillChecks = vec3d.distance(next, tip) < STILL * vec3d.length(next) ? stillChecks + 1 : 0;
    tip = next;
  }
  tissue.dispose();
  return { tipMm: 1000 * vec3d.length(tip), restSeconds: stillChecks < 2 ? Infinity : ticks * TICK_SECONDS };
}

/** One load case with the V-cycle, against the converged plain solver. */
export async function measureBias(setup: SolverSetup, shape: BarShape, load: LoadCase) {
  const plain = { ...setup.settings, multigrid: false, substeps: load.referenceSubsteps };
  const reference = await loadBar({ ...setup, settings: plain }, shape, load);
  const cycled = await loadBar(setup, shape, load);
  return { bias: Math.abs(cycled.tipMm / reference.tipMm - 1), ...cycled, referenceMm: reference.tipMm };
}
