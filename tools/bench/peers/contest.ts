import { vec3d } from 'wgpu-matrix';
import type { Lattice } from '../../../engine/core/geometry/lattice.ts';
import { tetVolume } from '../../../engine/core/geometry/tets.ts';
import type { Vec3 } from '../../../engine/core/geometry/vectors.ts';
import { mean, sum } from '../../../engine/core/math.ts';
import { TICK_SECONDS } from '../../../engine/core/time.ts';
import { tipOffset } from '../specimens.ts';

export const DENSITY = 1060;
/** 1/s: about critical for both bars, so that they are at rest when the deflection is read. */
export const DAMPING = 50;
/** The bulk modulus over the shear modulus. */
export const BULK_RATIO = 10;
const TICKS = 18;
export const TOLERANCE = 0.05;
/** Steps a tick, each about √2 times the last. */
const LADDER = Array.from({ length: 26 }, (_, rung) => Math.round(2 ** ((rung + 1) / 2)));

/** A bar along X, clamped at x = 0, that is let go under its own weight. */
export interface Problem {
  readonly lattice: Lattice;
  /** Metres, the edge of a cell. */
  readonly spacing: number;
  /** Pa. */
  readonly shearModulus: number;
  /** A unit vector. */
  readonly down: Vec3;
}

export interface Simulation {
  tick(): void;
  positions(): Promise<ArrayLike<number>>;
  dispose(): void;
}

/** One way to set a solver up, but for its steps a tick. */
export interface Setup {
  readonly name: string;
  start(problem: Problem, steps: number): Simulation;
}

export interface Solver {
  readonly setups: readonly Setup[];
  /** A setting so fine that half the steps hardly change the answer. */
  converged(problem: Problem): { setup: Setup; steps: number };
}

export interface Attempt {
  readonly setup: string;
  readonly steps: number;
  /** NaN if it blew up. */
  readonly deflectionMm: number;
  /** Over the volume at rest. */
  readonly volume: number;
  /** Processor time, which other programs disturb least. */
  readonly msPerSecond: number;
}

export interface Tuning {
  readonly converged: Attempt;
  /** How much the deflection changes from half the converged setting's steps, as a share. */
  readonly convergence: number;
  /** The quickest attempt within `TOLERANCE` of the converged one. */
  readonly best: Attempt;
  readonly attempts: readonly Attempt[];
}

export async function tune(solver: Solver, problem: Problem): Promise<Tuning> {
  const fine = solver.converged(problem);
  const converged = await attempt(fine.setup, problem, fine.steps);
  const attempts = [await attempt(fine.setup, problem, Math.ceil(fine.steps / 2))];
  const isClose = (run: Attempt): boolean =>
    (['deflectionMm', 'volume'] as const).every((key) => Math.abs(run[key] / converged[key] - 1) <= TOLERANCE);
  let best = isClose(attempts[0]) ? attempts[0] : converged;
  for (const setup of solver.setups) {
    for (const steps of LADDER) {
      const run = await attempt(setup, problem, steps, best.msPerSecond);
      attempts.push(run);
      if (run.msPerSecond >= best.msPerSecond) break;
      if (!isClose(run)) continue;
      best = run;
      break;
    }
  }
  return { converged, convergence: Math.abs(attempts[0].deflectionMm / converged.deflectionMm - 1), best, attempts };
}

/** It is given up once it blows up, or has used the time that `toBeat` would. */
export async function attempt(setup: Setup, problem: Problem, steps: number, toBeat = Infinity): Promise<Attempt> {
  const simulation = setup.start(problem, steps);
  const times: number[] = [];
  const msPerSecond = (): number => mean(times) / TICK_SECONDS;
  let shape = { deflectionMm: 0, volume: 1 };
  for (let tick = 0; tick < TICKS && !Number.isNaN(shape.deflectionMm); tick++) {
    // The first tick includes setting up.
    if (tick === 1) times.length = 0;
    times.push(processorMs(() => simulation.tick()));
    shape = measureBar(problem, await simulation.positions());
    if (!(shape.deflectionMm < 1000) || (tick > 0 && sum(times) > toBeat * TICKS * TICK_SECONDS))
      shape.deflectionMm = Number.NaN;
  }
  simulation.dispose();
  return { setup: setup.name, steps, ...shape, msPerSecond: msPerSecond() };
}

export function processorMs(work: () => void): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

function measureBar({ lattice, down }: Problem, places: ArrayLike<number>) {
  const positions = Float32Array.from(places);
  const offsets = positions.map((value, i) => value - lattice.positions[i]);
  return {
    deflectionMm: 1000 * vec3d.dot(tipOffset({ lattice }, offsets), down),
    volume: sum(tetVolumes({ ...lattice, positions })) / sum(tetVolumes(lattice)),
  };
}

export const vertexIndices = ({ positions }: Lattice): number[] => [...new Array(positions.length / 3).keys()];

export const isClamped = ({ positions }: Lattice, vertex: number): boolean => positions[3 * vertex] === 0;

export function tetVolumes({ positions, tets, fill }: Lattice): Float64Array {
  return Float64Array.from(fill, (_, tet) => tetVolume(positions, tets, tet));
}

export function vertexMasses(lattice: Lattice): Float64Array {
  const masses = new Float64Array(lattice.positions.length / 3);
  const volumes = tetVolumes(lattice);
  for (const [corner, vertex] of lattice.tets.entries()) masses[vertex] += (DENSITY * volumes[corner >> 2]) / 4;
  return masses;
}

/** The steps a tick at which a pressure wave crosses one cell a step. */
export function waveSteps({ shearModulus, spacing }: Problem): number {
  return (TICK_SECONDS * Math.sqrt(((BULK_RATIO + 4 / 3) * shearModulus) / DENSITY)) / spacing;
}
