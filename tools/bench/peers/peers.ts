import { blockLattice } from '../../../engine/authoring/meshing/block.ts';
import type { Vec3 } from '../../../engine/core/geometry/vectors.ts';
import { sum } from '../../../engine/core/math.ts';
import { type Bench, median, percent, tissueBench } from '../bench.ts';
import {
  type Answer,
  type Attempt,
  attempt,
  MOTIONS,
  type Problem,
  type Solver,
  type Tuning,
  tune,
} from './contest.ts';
import { fascicleSolver } from './fascicle.ts';
import { type JoltModule, joltSolver, loadJolt } from './jolt.ts';
import { mujocoSolver } from './mujoco.ts';

const SIZE: Vec3 = [0.27, 0.06, 0.06];
/** 5,832 and 18,954 tets. The swing takes far longer to converge, so it has only the first. */
const TRIALS: readonly (readonly [keyof typeof MOTIONS, Vec3])[] = [
  ['settling', [27, 6, 6]],
  ['swinging', [27, 6, 6]],
  ['settling', [39, 9, 9]],
];
const COARSENING = 3;
/** Each deflects about 2 cm. */
export const LOADS = {
  'soft hanging': { shearModulus: 6e3, down: [1, 0, 0] },
  'stiff bending': { shearModulus: 300e3, down: [0, -1, 0] },
} as const;
const CALIBRATIONS = 2;
/** Once tuned, the solvers are timed in turn this many times. */
const ROUNDS = 3;
/** A run of a few milliseconds is repeated, until the runs' times for a simulated second add up to this. */
const LEAST_TIMED = 250;
const NAMES = ['fascicle', 'jolt', 'mujoco'] as const;

type Name = (typeof NAMES)[number];

interface Case extends Record<Name, ReturnType<typeof resultOf>> {
  load: string;
  motion: string;
  tets: number;
}

export function barProblem(load: keyof typeof LOADS, cells: Vec3, motion: keyof typeof MOTIONS = 'settling'): Problem {
  const { lattice } = blockLattice(SIZE, cells, COARSENING);
  return { ...LOADS[load], lattice, spacing: SIZE[0] / cells[0], motion: MOTIONS[motion] };
}

/** Jolt, with its springs scaled until its converged bar deflects by `deflectionMm`. */
async function matchedJolt(jolt: JoltModule, problem: Problem, deflectionMm: number): Promise<Solver> {
  let springScale = 1;
  for (let round = 0; round < CALIBRATIONS; round++) {
    const { setup, steps } = joltSolver(jolt, springScale).converged(problem);
    springScale *= ((await attempt(setup, problem, steps)).answer?.deflectionMm ?? Number.NaN) / deflectionMm;
  }
  return joltSolver(jolt, springScale);
}

/** With `times` in milliseconds a simulated second, one a round. */
function resultOf({ best, converged, convergence, attempts }: Tuning, times: readonly number[]) {
  const plain = ({ setup, answer, ...rest }: Attempt) => ({ setup: setup.name, ...answer, ...rest });
  return {
    best: { ...plain(best), msPerSecond: median(times) },
    converged: plain(converged),
    convergence,
    attempts: attempts.map(plain),
    times,
    summary: `${best.steps} steps a tick (${best.setup.name}): ${inWords(best.answer)}; converged ${inWords(converged.answer)} ± ${percent(convergence)}`,
  };
}

const inWords = (answer: Answer = {}): string =>
  Object.entries(answer)
    .map(([key, value]) => `${key} ${value.toFixed(2)}`)
    .join(', ');

async function race(tunings: Record<Name, Tuning>, problem: Problem) {
  const times: Record<Name, number[]> = { fascicle: [], jolt: [], mujoco: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const name of NAMES) {
      const { setup, steps } = tunings[name].best;
      const runs: number[] = [];
      while (sum(runs) < LEAST_TIMED) runs.push((await attempt(setup, problem, steps)).msPerSecond);
      times[name].push(median(runs));
    }
  }
  const [fascicle, jolt, mujoco] = NAMES.map((name) => resultOf(tunings[name], times[name]));
  return { fascicle, jolt, mujoco };
}

/** Of each round's geometric mean over the cases. */
function ratioOf(peer: Name, cases: readonly Case[]): { ratio: number; spread: [number, number] } {
  const ratios = Array.from({ length: ROUNDS }, (_, round) => {
    const product = cases.reduce((all, each) => (all * each[peer].times[round]) / each.fascicle.times[round], 1);
    return product ** (1 / cases.length);
  });
  return { ratio: median(ratios), spread: [Math.min(...ratios), Math.max(...ratios)] };
}

const contest = tissueBench(async (setup, _, progress) => {
  const cases: Case[] = [];
  const [ours, joltModule, mujoco] = [fascicleSolver(setup), await loadJolt(), await mujocoSolver()];
  const loads = Object.keys(LOADS) as (keyof typeof LOADS)[];
  const jolts = new Map<string, Solver>();
  for (const [motion, cells] of TRIALS) {
    for (const load of loads) {
      const problem = barProblem(load, cells, motion);
      const tets = problem.lattice.fill.length;
      progress(cases.length / (loads.length * TRIALS.length), `${load}, ${motion}, ${tets} tets`);
      const fascicle = await tune(ours, problem);
      const jolt =
        jolts.get(load) ??
        (await matchedJolt(joltModule, problem, fascicle.converged.answer?.deflectionMm ?? Number.NaN));
      jolts.set(load, jolt);
      const tunings = { fascicle, jolt: await tune(jolt, problem), mujoco: await tune(mujoco, problem) };
      cases.push({ load, motion, tets, ...(await race(tunings, problem)) });
    }
  }
  const ratios = { jolt: ratioOf('jolt', cases), mujoco: ratioOf('mujoco', cases) };
  return {
    figures: {
      joltRatio: ratios.jolt.ratio,
      joltSpread: ratios.jolt.spread,
      mujocoRatio: ratios.mujoco.ratio,
      mujocoSpread: ratios.mujoco.spread,
      cases,
    },
    lines: [
      ...cases.flatMap((each) => [
        `${each.load}, ${each.motion}, ${each.tets} tets`,
        ...NAMES.map(
          (name) =>
            `  ${name}: ${each[name].best.msPerSecond.toFixed(0)} ms a simulated second at ${each[name].summary}`,
        ),
      ]),
      ...Object.entries(ratios).map(
        ([peer, { ratio, spread }]) =>
          `${peer}Ratio ${ratio.toFixed(1)}, the median of ${ROUNDS} rounds from ${spread.map((end) => end.toFixed(1)).join(' to ')}`,
      ),
    ],
  };
});

/** Each solver gets one thread, since that is all that one body can use in ours or in MuJoCo. */
export const benchPeers: Bench = (options) => contest({ ...options, backend: 'cpu', threads: 1 });
