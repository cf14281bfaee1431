import { blockLattice } from '../../../engine/authoring/meshing/block.ts';
import type { Vec3 } from '../../../engine/core/geometry/vectors.ts';
import { type Bench, percent, tissueBench } from '../bench.ts';
import { attempt, type Problem, type Solver, type Tuning, tune } from './contest.ts';
import { fascicleSolver, inversionMsPerSecond } from './fascicle.ts';
import { type JoltModule, joltSolver, loadJolt } from './jolt.ts';
import { mujocoSolver } from './mujoco.ts';

const SIZE: Vec3 = [0.27, 0.06, 0.06];
/** 5,832 and 46,656 tets. */
const MESHES: readonly Vec3[] = [
  [27, 6, 6],
  [54, 12, 12],
];
const COARSENING = 3;
/** Each deflects about 2 cm. */
export const LOADS = {
  'soft hanging': { shearModulus: 6e3, down: [1, 0, 0] },
  'stiff bending': { shearModulus: 300e3, down: [0, -1, 0] },
} as const;
const CALIBRATIONS = 2;

interface Case extends Record<'fascicle' | 'jolt' | 'mujoco', Tuning> {
  load: string;
  tets: number;
  /** Of our best time. */
  inversionShare: number;
}

export function barProblem(load: keyof typeof LOADS, cells: Vec3): Problem {
  return { ...LOADS[load], lattice: blockLattice(SIZE, cells, COARSENING).lattice, spacing: SIZE[0] / cells[0] };
}

/** Jolt, with its springs scaled until its converged bar deflects by `deflectionMm`. */
export async function matchedJolt(jolt: JoltModule, problem: Problem, deflectionMm: number): Promise<Solver> {
  let springScale = 1;
  for (let round = 0; round < CALIBRATIONS; round++) {
    const { setup, steps } = joltSolver(jolt, springScale).converged(problem);
    springScale *= (await attempt(setup, problem, steps)).deflectionMm / deflectionMm;
  }
  return joltSolver(jolt, springScale);
}

const contest = tissueBench(async (setup, _, progress) => {
  const cases: Case[] = [];
  const [ours, joltModule, mujoco] = [fascicleSolver(setup), await loadJolt(), await mujocoSolver()];
  for (const load of Object.keys(LOADS) as (keyof typeof LOADS)[]) {
    let jolt: Solver | undefined;
    for (const cells of MESHES) {
      const problem = barProblem(load, cells);
      const tets = problem.lattice.fill.length;
      progress(cases.length / (2 * MESHES.length), `${load}, ${tets} tets`);
      const fascicle = await tune(ours, problem);
      jolt ??= await matchedJolt(joltModule, problem, fascicle.converged.deflectionMm);
      const peers = { jolt: await tune(jolt, problem), mujoco: await tune(mujoco, problem) };
      const inversionShare = inversionMsPerSecond(setup, problem) / fascicle.best.msPerSecond;
      cases.push({ load, tets, inversionShare, fascicle, ...peers });
    }
  }
  const ratio = (peer: 'jolt' | 'mujoco'): number =>
    cases.reduce((product, each) => product * (each[peer].best.msPerSecond / each.fascicle.best.msPerSecond), 1) **
    (1 / cases.length);
  const figures = { joltRatio: ratio('jolt'), mujocoRatio: ratio('mujoco'), cases };
  return {
    figures,
    lines: [
      ...cases.flatMap(({ load, tets, inversionShare, ...solvers }) => [
        `${load}, ${tets} tets; inverting the cage is ${percent(inversionShare, 0)} of our time`,
        ...Object.entries(solvers).map(describe),
      ]),
      `joltRatio ${figures.joltRatio.toFixed(1)}, mujocoRatio ${figures.mujocoRatio.toFixed(1)} (geometric means)`,
    ],
  };
});

/** Each solver gets one thread, since that is all that one body can use in ours or in MuJoCo. */
export const benchPeers: Bench = (options) => contest({ ...options, backend: 'cpu', threads: 1 });

function describe([name, { best, converged, convergence }]: [string, Tuning]): string {
  const setting = `${best.steps} steps a tick (${best.setup})`;
  const answer = `${best.deflectionMm.toFixed(2)} mm; converged ${converged.deflectionMm.toFixed(2)} ± ${percent(convergence)}`;
  return `  ${name}: ${best.msPerSecond.toFixed(0)} ms a simulated second at ${setting}: ${answer}`;
}
