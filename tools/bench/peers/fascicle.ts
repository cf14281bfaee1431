import { quatd, vec3d } from 'wgpu-matrix';
import { restPoses } from '../../../engine/core/geometry/poses.ts';
import { TICK_SECONDS } from '../../../engine/core/time.ts';
import { packTissue } from '../../../engine/simulation/tissue/packing/pack.ts';
import type { TissueSettings } from '../../../engine/simulation/tissue/settings.ts';
import { Tissue } from '../../../engine/simulation/tissue/tissue.ts';
import { median, type SolverSetup } from '../bench.ts';
import { clampEnds, looseMuscle, specimenModel } from '../specimens.ts';
import {
  BULK_RATIO,
  DAMPING,
  DENSITY,
  type Problem,
  processorMs,
  type Setup,
  type Solver,
  waveSteps,
} from './contest.ts';

/** The fibres are solved for, but start so slack that they add no stiffness which the peers would lack. */
const SLACK = 0.75;
/** `detailStiffness` over the bulk modulus. */
const DETAIL_RATIOS = [1, 3];
const INVERSIONS_TIMED = 15;

export function fascicleSolver(setup: SolverSetup): Solver {
  const plain = setupOf(setup, 'plain', () => ({ multigrid: false }));
  return {
    setups: DETAIL_RATIOS.map((ratio) =>
      setupOf(setup, `V-cycle, detailStiffness ${ratio} κ`, (bulk) => ({ detailStiffness: ratio * bulk })),
    ),
    converged: (problem) => ({ setup: plain, steps: Math.ceil(5 * waveSteps(problem)) }),
  };
}

/** The part of our time that goes to inverting the cage's matrix, in milliseconds a simulated second. */
export function inversionMsPerSecond(setup: SolverSetup, problem: Problem): number {
  const tissue = barTissue(setup, problem, {});
  const prepare = () => processorMs(() => tissue.solver.run('prepareCycle'));
  const times = Array.from({ length: INVERSIONS_TIMED }, () => {
    changeActivation(tissue);
    tissue.pose(restPoses(2));
    // The second finds the inverse already made.
    return prepare() - prepare();
  });
  tissue.dispose();
  return median(times) / TICK_SECONDS;
}

/**
 * The solver keeps its cage's inverse while the activation stays the same. A body's never does, so neither may the
 * bar's, or its time would leave the inversion out. The change is too slight to move it.
 */
function changeActivation({ activations }: Tissue): void {
  activations[0] = activations[0] === 0 ? 1e-6 : 0;
}

function barTissue(
  { backend, settings }: SolverSetup,
  { lattice, shearModulus }: Problem,
  change: Partial<TissueSettings>,
): Tissue {
  const bulkModulus = BULK_RATIO * shearModulus;
  const muscle = { ...clampEnds(looseMuscle(lattice), 1), restFibreLength: SLACK };
  const material = { density: DENSITY, damping: DAMPING, shearModulus, bulkModulus, volumeFeedback: 0 };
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
        tick() {
          changeActivation(tissue);
          tissue.step(poses);
        },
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
