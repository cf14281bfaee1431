import { describe, expect, it } from 'vitest';
import { openBackend } from '../../../api/node/backends.ts';
import { tissueSettings } from '../../../engine/simulation/tissue/settings.ts';
import { attempt, BULK_RATIO, DENSITY, MOTIONS, tune } from './contest.ts';
import { fascicleSolver } from './fascicle.ts';
import { joltSolver, loadJolt } from './jolt.ts';
import { mujocoSolver } from './mujoco.ts';
import { barProblem } from './peers.ts';
import { measureSwing } from './swing.ts';

describe('the contest with other solvers', () => {
  // Stiff enough for small strains, where a hanging bar stretches by ρ g L² / 2 E, less a little for the clamp.
  const problem = { ...barProblem('soft hanging', [18, 4, 4]), shearModulus: 60e3 };
  const young = (9 * BULK_RATIO * problem.shearModulus) / (3 * BULK_RATIO + 1);
  const expectedMm = (1000 * DENSITY * 9.81 * 0.27 ** 2) / (2 * young);

  it('gives all three the same material and load', async () => {
    const backend = await openBackend('cpu', 1);
    const solvers = [
      [fascicleSolver({ backend, settings: tissueSettings('low') }), 0.1],
      [await mujocoSolver(), 0.1],
      [joltSolver(await loadJolt(), 1), 0.3],
    ] as const;
    for (const [solver, tolerance] of solvers) {
      const { setup, steps } = solver.converged(problem);
      const { deflectionMm } = (await attempt(setup, problem, steps)).answer;
      expect(Math.abs(deflectionMm / expectedMm - 1), setup.name).toBeLessThan(tolerance);
    }
    backend.dispose();
  });

  it('has our V-cycle swing at the frequency of a rod, and keep swinging', async () => {
    const backend = await openBackend('cpu', 1);
    const [cycled] = fascicleSolver({ backend, settings: tissueSettings('low') }).setups;
    const { hertz, amplitudeMm } = (await attempt(cycled, { ...problem, motion: MOTIONS.swinging }, 32)).answer;
    backend.dispose();
    expect(Math.abs(hertz / (Math.sqrt(young / DENSITY) / (4 * 0.27)) - 1)).toBeLessThan(0.05);
    expect(amplitudeMm / expectedMm).toBeGreaterThan(0.4);
  });

  it("reads a dying swing's frequency, and its last amplitude", () => {
    const readings = Array.from({ length: 40 }, (_, tick) => 5 - 3 * 0.99 ** tick * Math.cos(0.4 * tick));
    const { hertz, amplitude } = measureSwing(readings);
    expect(hertz).toBeCloseTo((0.4 * 60) / (2 * Math.PI), 1);
    expect(amplitude).toBeCloseTo(3 * 0.99 ** 31.5, 1);
  });

  it('refuses settings that are too soft', async () => {
    const { best, converged, attempts } = await tune(joltSolver(await loadJolt(), 1), problem);
    expect(best.answer.deflectionMm / converged.answer.deflectionMm).toBeCloseTo(1, 1);
    expect(attempts.find(({ steps }) => steps === 4).answer.deflectionMm).toBeGreaterThan(
      2 * converged.answer.deflectionMm,
    );
  });
});
