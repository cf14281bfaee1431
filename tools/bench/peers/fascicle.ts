import { quatd, vec3d } from 'wgpu-matrix';
import { restPoses } from '../../../engine/core/geometry/poses.ts';
import { packTissue } from '../../../engine/simulation/tissue/packing/pack.ts';
import type { TissueSettings } from '../../../engine/simulation/tissue/settings.ts';
import { Tissue } from '../../../engine/simulation/tissue/tissue.ts';
import type { SolverSetup } from '../bench.ts';
import { clampEnds, looseMuscle, specimenModel } from '../specimens.ts';
import { BULK_RATIO, DENSITY, type Problem, type Setup, type Solver, waveSteps } from './contest.ts';

/** The fibres are solved for, but start so slack that they add no stiffness which the peers would lack. */
const SLACK = 0.75;
/** `detailStiffness` over the bulk modulus. */
const DETAIL_RATIOS = [3, 1];
/** A lone bar needs less of the solver's own damping than a body does. The last is a body's. */
const DAMPINGS = [
  { stepDamping: 0.1, detailDamping: 0.02 },
  { stepDamping: 0.25, detailDamping: 0.15 },
  { stepDamping: 1, detailDamping: 0.15 },
];

export function fascicleSolver(setup: SolverSetup): Solver {
  const plain = setupOf(setup, 'plain', () => ({ multigrid: false }));
  return {
    setups: DAMPINGS.flatMap((dampings) =>
      DETAIL_RATIOS.map((ratio) => {
        const name = `detailStiffness ${ratio} κ, stepDamping ${dampings.stepDamping}, detailDamping ${dampings.detailDamping}`;
        return setupOf(setup, name, (bulk) => ({ detailStiffness: ratio * bulk, ...dampings }));
      }),
    ),
    converged: (problem) => ({ setup: plain, steps: Math.ceil(5 * waveSteps(problem)) }),
  };
}

function barTissue(
  { backend, settings }: SolverSetup,
  { lattice, shearModulus, motion }: Problem,
  change: Partial<TissueSettings>,
): Tissue {
  const bulkModulus = BULK_RATIO * shearModulus;
  const muscle = { ...clampEnds(looseMuscle(lattice), 1), restFibreLength: SLACK };
  const material = { density: DENSITY, damping: motion.damping, shearModulus, bulkModulus, volumeFeedback: 0 };
  return new Tissue(backend, packTissue(specimenModel(muscle), { ...settings, ...material, ...change }));
}

function setupOf(setup: SolverSetup, name: string, change: (bulk: number) => Partial<TissueSettings>): Setup {
  return {
    name,
    start(problem, substeps) {
      const tissue = barTissue(setup, problem, { ...change(BULK_RATIO * problem.shearModulus), substeps });
      // Our gravity is along −Y, so it is the bar that turns.
      const poses = restPoses(2);
      const turn = quatd.rotationTo(problem.down, [0, -1, 0]);
      poses.set(turn, 3);
      return {
        tick: () => tissue.step(poses),
        async positions() {
          const { positions } = await tissue.readShape();
          for (let i = 0; i < positions.length; i += 3) {
            const point = positions.subarray(i, i + 3);
            point.set(vec3d.transformQuat(point, quatd.conjugate(turn)));
          }
          return positions;
        },
        dispose: () => tissue.dispose(),
      };
    },
  };
}
