import { vec3d } from 'wgpu-matrix';
import type { Lattice } from '../../../engine/core/geometry/lattice.ts';
import { tetVolume } from '../../../engine/core/geometry/tets.ts';
import type { Vec3 } from '../../../engine/core/geometry/vectors.ts';
import { mean, sum } from '../../../engine/core/math.ts';
import { TICK_SECONDS } from '../../../engine/core/time.ts';
import { tipOffset } from '../specimens.ts';
import { measureSwing } from './swing.ts';

export const DENSITY = 1060;
/** The bulk modulus over the shear modulus. */
export const BULK_RATIO = 10;
/** Steps a tick, each about √2 times the last. */
const LADDER = Array.from({ length: 26 }, (_, rung) => Math.round(2 ** ((rung + 1) / 2)));

/** How a bar moves, and what of that a solver must get right. */
export interface Motion {
  /** 1/s. */
  readonly damping: number;
  readonly ticks: number;
  read(deflectionsMm: readonly number[], volume: number): Answer;
  /** For each part of the answer, the share by which it may miss the converged one. */
  readonly tolerances: Answer;
}

export type Answer = Readonly<Record<string, number>>;

export const MOTIONS = {
  /** Damping is about critical for both bars. They are read twice, lest one pass as it swings by. The volume is over that at rest. */
  settling: {
    damping: 50,
    ticks: 18,
    read: (deflectionsMm, volume) => ({ deflectionMm: deflectionsMm[17], earlierMm: deflectionsMm[14], volume }),
    tolerances: { deflectionMm: 0.05, earlierMm: 0.05, volume: 0.05 },
  },
  /** A damping ratio of 0.02, for two periods. */
  swinging: {
    damping: 1,
    ticks: 32,
    read(deflectionsMm) {
      const { hertz, amplitude } = measureSwing(deflectionsMm);
      return { hertz, amplitudeMm: amplitude };
    },
    tolerances: { hertz: 0.05, amplitudeMm: 0.15 },
  },
} as const satisfies Record<string, Motion>;

/** A bar along X, clamped at x = 0, that is let go under its own weight. */
export interface Problem {
  readonly lattice: Lattice;
  /** Metres, the edge of a cell. */
  readonly spacing: number;
  /** Pa. */
  readonly shearModulus: number;
  /** A unit vector. */
  readonly down: Vec3;
  readonly motion: Motion;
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
  readonly setup: Setup;
  readonly steps: number;
  /** Undefined if it blew up, or was given up. */
  readonly answer: Answer | undefined;
  /** Processor time, which other programs disturb least. */
  readonly msPerSecond: number;
}

export interface Tuning {
  readonly converged: Attempt;
  /** The most that any part of the answer changes from half the converged setting's steps, as a share. */
  readonly convergence: number;
  /** The quickest attempt that is within the tolerances of the converged one. */
  readonly best: Attempt;
  readonly attempts: readonly Attempt[];
}

export async function tune(solver: Solver, problem: Problem): Promise<Tuning> {
  const fine = solver.converged(problem);
  const converged = await attempt(fine.setup, problem, fine.steps);
  const attempts = [await attempt(fine.setup, problem, Math.ceil(fine.steps / 2))];
  const tolerances = Object.entries(problem.motion.tolerances);
  const miss = ({ answer }: Attempt, key: string): number =>
    answer && converged.answer ? Math.abs(answer[key] / converged.answer[key] - 1) : Infinity;
  const isClose = (run: Attempt): boolean => tolerances.every(([key, tolerance]) => miss(run, key) <= tolerance);
  let best = isClose(attempts[0]) ? attempts[0] : converged;
  let firstRung = 0;
  for (const setup of solver.setups) {
    // Each starts a rung below the best so far, and climbs until it is close or too slow; or descends while it is close.
    for (let rung = firstRung, way = 0; rung >= 0 && rung < LADDER.length; rung += way) {
      const run = await attempt(setup, problem, LADDER[rung], best.msPerSecond);
      attempts.push(run);
      const isQuicker = run.msPerSecond < best.msPerSecond;
      const wins = isQuicker && isClose(run);
      if (wins) [best, firstRung] = [run, Math.max(rung - 1, 0)];
      way ||= isQuicker && !wins ? 1 : -1;
      if (way > 0 ? wins || !isQuicker : isQuicker && !wins) break;
    }
  }
  return { converged, convergence: Math.max(...tolerances.map(([key]) => miss(attempts[0], key))), best, attempts };
}

/** It is given up once it blows up, or has used the time that `toBeat` would. */
export async function attempt(setup: Setup, problem: Problem, steps: number, toBeat = Infinity): Promise<Attempt> {
  const { ticks, read } = problem.motion;
  const simulation = setup.start(problem, steps);
  const times: number[] = [];
  const deflectionsMm: number[] = [];
  let failed = false;
  for (let tick = 0; tick < ticks && !failed; tick++) {
    // The first tick includes setting up.
    if (tick === 1) times.length = 0;
    times.push(processorMs(() => simulation.tick()));
    deflectionsMm.push(deflectionOf(problem, await simulation.positions()));
    failed = !(Math.abs(deflectionsMm[tick]) < 1000) || (tick > 0 && sum(times) > toBeat * ticks * TICK_SECONDS);
  }
  const answer = failed ? undefined : read(deflectionsMm, volumeOf(problem, await simulation.positions()));
  simulation.dispose();
  return { setup, steps, answer, msPerSecond: mean(times) / TICK_SECONDS };
}

function processorMs(work: () => void): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

function deflectionOf({ lattice, down }: Problem, places: ArrayLike<number>): number {
  const offsets = Float32Array.from(places).map((value, i) => value - lattice.positions[i]);
  return 1000 * vec3d.dot(tipOffset({ lattice }, offsets), down);
}

const volumeOf = ({ lattice }: Problem, places: ArrayLike<number>): number =>
  sum(tetVolumes({ ...lattice, positions: Float32Array.from(places) })) / sum(tetVolumes(lattice));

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
