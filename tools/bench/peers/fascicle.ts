import { quatd, vec3d } from 'wgpu-matrix';
import { restPoses } from '../../../engine/core/geometry/poses.ts';
import { packTissue } from '../../../engine/simulation/tissue/packing/pack.ts';
import type { TissueSettings } from '../../../engine/simulation/tissue/settings.ts';
import { Tissue } from '../../../engine/simulation/tissue/tissue.ts';
import type { Rig } from '../bench.ts';
import { clampEnds, looseMuscle, specimenModel } from '../specimens.ts';
import { BULK_RATIO, DAMPING, DENSITY, type Setup, type Solver, waveSteps } from './contest.ts';

/** The fibres are solved for, but start so slack that they add no stiffness which the peers would lack. */
const SLACK = 0.75;
/** `detailStiffness` over the bulk modulus. */
const DETAIL_RATIOS = [1, 3];

export function fascicleSolver(rig: Rig): Solver {
  const plain = setupOf(rig, 'plain', () => ({ multigrid: false }));
  return {
    setups: DETAIL_RATIOS.map((ratio) =>
      setupOf(rig, `V-cycle, detailStiffness ${ratio} κ`, (bulk) => ({ detailStiffness: ratio * bulk })),
    ),
    converged: (problem) => ({ setup: plain, steps: Math.ceil(5 * waveSteps(problem)) }),
  };
}

function setupOf({ backend, settings }: Rig, name: string, change: (bulk: number) => Partial<TissueSettings>): Setup {
  return {
    name,
    start({ lattice, shearModulus, down }, substeps) {
      const bulkModulus = BULK_RATIO * shearModulus;
      const muscle = { ...clampEnds(looseMuscle(lattice), 1), restFibreLength: SLACK };
      const material = { density: DENSITY, damping: DAMPING, shearModulus, bulkModulus, volumeFeedback: 0 };
      const packed = packTissue(specimenModel(muscle), { ...settings, ...material, ...change(bulkModulus), substeps });
      const tissue = new Tissue(backend, packed);
      // Our gravity is along −Y, so it is the bar that turns.
      const poses = restPoses(2);
      const turn = quatd.rotationTo(down, [0, -1, 0]);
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
