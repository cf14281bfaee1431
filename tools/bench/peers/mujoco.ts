import { TICK_SECONDS } from '../../../engine/core/time.ts';
import { loadMujoco } from '../../../engine/simulation/skeleton/multibody.ts';
import {
  BULK_RATIO,
  isClamped,
  MOTIONS,
  type Problem,
  type Setup,
  type Solver,
  vertexIndices,
  vertexMasses,
  waveSteps,
} from './contest.ts';

const SLIDERS = ['1 0 0', '0 1 0', '0 0 1'].map((axis) => `<joint type="slide" axis="${axis}"/>`).join('');

/** MuJoCo's flex, under its implicit integrator with more or fewer iterations, and its explicit one. */
export async function mujocoSolver(): Promise<Solver> {
  const mujoco = await loadMujoco();
  const setupOf = (options: string): Setup => ({
    name: options.replaceAll('"', ''),
    start(problem, steps) {
      const model = mujoco.MjModel.from_xml_string(barXml(problem, `timestep="${TICK_SECONDS / steps}" ${options}`));
      const data = new mujoco.MjData(model);
      const retention = Math.exp((-problem.motion.damping * TICK_SECONDS) / steps);
      return {
        tick() {
          for (let step = 0; step < steps; step++) {
            // A flex may not have joint damping, so velocities are scaled between steps, as in the other two.
            const { qvel } = data;
            for (let dof = 0; dof < qvel.length; dof++) qvel[dof] *= retention;
            mujoco.mj_step(model, data);
          }
        },
        async positions() {
          mujoco.mj_kinematics(model, data);
          mujoco.mj_flex(model, data);
          return data.flexvert_xpos;
        },
        dispose() {
          data.delete();
          model.delete();
        },
      };
    },
  });
  const implicit = (iterations: number, tolerance: number): Setup =>
    setupOf(`integrator="discrete" solver="CG" iterations="${iterations}" tolerance="${tolerance}"`);
  const explicit = setupOf('integrator="Euler"');
  return {
    setups: [...[240, 100, 50, 20, 8, 3].map((iterations) => implicit(iterations, 1e-4)), explicit],
    // An implicit step's error dies away with the motion, but a swing keeps it. The explicit one loses no energy.
    converged: (problem) =>
      problem.motion === MOTIONS.settling
        ? { setup: implicit(1000, 1e-8), steps: 2 }
        : { setup: explicit, steps: Math.ceil(4 * waveSteps(problem)) },
  };
}

/** A body with three sliders for each free vertex, as `flexcomp` would make, but with the mesh's own lumped masses. */
function barXml({ lattice, shearModulus, down }: Problem, options: string): string {
  const masses = vertexMasses(lattice);
  const bodies = vertexIndices(lattice).map((vertex) => {
    return `<body name="v${vertex}" pos="${lattice.positions.subarray(3 * vertex, 3 * vertex + 3).join(' ')}">
      <inertial pos="0 0 0" mass="${masses[vertex]}" diaginertia="1e-9 1e-9 1e-9"/>
      ${isClamped(lattice, vertex) ? '' : SLIDERS}</body>`;
  });
  const young = (9 * BULK_RATIO * shearModulus) / (3 * BULK_RATIO + 1);
  return `<mujoco>
  <option ${options} gravity="${down.map((share) => 9.81 * share).join(' ')}">
    <flag contact="disable" eulerdamp="disable" autoreset="disable"/>
  </option>
  <size memory="400M"/>
  <worldbody>${bodies.join('')}</worldbody>
  <deformable>
    <flex name="bar" dim="3" body="${bodies.map((_, vertex) => `v${vertex}`).join(' ')}" element="${lattice.tets.join(' ')}">
      <contact contype="0" conaffinity="0" selfcollide="none"/>
      <elasticity young="${young}" poisson="${young / (2 * shearModulus) - 1}"/>
    </flex>
  </deformable>
</mujoco>`;
}
