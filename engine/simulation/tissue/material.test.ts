import { describe, expect, test } from 'vitest';
import { LOAD_CASES, loadBar, measureBias } from '../../../tools/bench/bias.ts';
import { BARS, forceErrorOf, pullBar } from '../../../tools/bench/hill.ts';
import { barMuscle, pulledPoses, specimenModel } from '../../../tools/bench/specimens.ts';
import { shortening } from '../../../tools/bench/tensile-test.ts';
import { BACKEND_KINDS, sharedBackends } from '../../../tools/testing/backends.ts';
import { restPoses } from '../../core/geometry/poses.ts';
import { packTissue } from './packing/pack.ts';
import { pinReactions } from './reactions.ts';
import { tissueSettings } from './settings.ts';
import { Tissue } from './tissue.ts';

const backendFor = sharedBackends();
const BAR = { size: [0.24, 0.04, 0.04], cells: [12, 2, 2], coarsening: 2, clampedEnds: 1 };

describe.for(BACKEND_KINDS)('on the %s', (kind) => {
  const rigOf = async (context, change) => ({
    backend: await backendFor(context, kind),
    settings: tissueSettings('low', change),
  });

  async function run(context, muscle, change, ticks, poses = restPoses(2), activation = 0) {
    const { backend, settings } = await rigOf(context, change);
    const tissue = new Tissue(backend, packTissue(specimenModel(muscle), settings));
    context.onTestFinished(() => tissue.dispose());
    tissue.activations[0] = activation;
    for (let tick = 0; tick < ticks; tick++) tissue.step(poses);
    return tissue;
  }

  test('an unloaded bar stays at rest', async (context) => {
    const tissue = await run(context, barMuscle(BAR), { gravity: 0 }, 30);
    expect(Math.max(...(await tissue.readShape()).offsets.map(Math.abs))).toBeLessThan(1e-5);
  });

  test('a loose bar falls at g, though its fine level is heavy', async (context) => {
    const tissue = await run(context, barMuscle({ ...BAR, clampedEnds: 0 }), { damping: 0 }, 30);
    const steps = 30 * tissue.packed.settings.substeps;
    expect(tissue.packed.muscles[0].massScale).toBeGreaterThan(100);
    expect((await tissue.readShape()).offsets[1]).toBeCloseTo((-9.81 * 0.5 ** 2 * (1 + 1 / steps)) / 2, 2);
  });

  test('however little its steps damp, a falling bar reaches the speed that its damping allows', async (context) => {
    const loose = barMuscle({ ...BAR, clampedEnds: 0 });
    const tissue = await run(context, loose, { damping: 30, stepDamping: 0.1, substeps: 8 }, 20);
    const before = (await tissue.readShape()).offsets[1];
    tissue.step(restPoses(2));
    expect((60 * ((await tissue.readShape()).offsets[1] - before)) / (-9.81 / 30)).toBeCloseTo(1, 1);
  });

  test("a clamp bears the bar's real weight", async (context) => {
    const hanging = restPoses(2);
    hanging.set([0, 0, -Math.SQRT1_2, Math.SQRT1_2], 3);
    const forces = await pinReactions(await run(context, barMuscle(BAR), {}, 90, hanging));
    expect(forces[1] / (-9.81 * 1060 * 0.24 * 0.04 * 0.04)).toBeCloseTo(1, 2);
  });

  test('a hanging bar stretches by ρ g L² / 2E', async (context) => {
    const material = { shearModulus: 100e3, bulkModulus: 200e3, volumeFeedback: 0, fibres: false };
    const young = (9 * 200e3 * 100e3) / (3 * 200e3 + 100e3);
    const { tipMm } = await loadBar(await rigOf(context), BAR, { material, activation: 0, hangs: true });
    expect(Math.abs(tipMm / ((1000 * 1060 * 9.81 * 0.24 ** 2) / (2 * young)) - 1)).toBeLessThan(0.04);
  });

  test('a held bar pulls within 3 % of the Hill law', async (context) => {
    expect(forceErrorOf(await pullBar(await rigOf(context), BARS[0], [0.7, 1, 1.5], [0, 1]))).toBeLessThan(0.03);
  });

  test('shortening against a load grows with activation, all the way to 1', async (context) => {
    const lifts = [];
    for (const a of [0.25, 0.5, 0.9, 1]) lifts.push(await shortening(await rigOf(context), BAR, 0.15, a));
    for (let i = 1; i < lifts.length; i++) expect(lifts[i]).toBeGreaterThan(lifts[i - 1] + 0.002);
  });

  test('cohesion keeps a belly even on the descending limb, where it would tear', async (context) => {
    async function spread(fibreCohesion) {
      const bar = barMuscle({ ...BAR, clampedEnds: 2 });
      const tissue = await run(
        context,
        { ...bar, restFibreLength: 1.25 },
        { fibreCohesion, gravity: 0 },
        60,
        pulledPoses(0),
        1,
      );
      return Math.max(...(await tissue.readShape()).offsets.filter((_, i) => i % 3 === 0).map(Math.abs));
    }
    // A ratio, since how far a torn belly goes depends on the solver's settings and has no analytic answer.
    const torn = await spread(0);
    expect(torn).toBeGreaterThan(0.01);
    expect(await spread(tissueSettings('low').fibreCohesion)).toBeLessThan(torn / 8);
  });

  test.for(Object.entries(LOAD_CASES))(
    'the V-cycle leaves %s as the plain solver has it',
    async ([, load], context) => {
      // The cells are twice as big as the bench's, so the plain solver converges with half the substeps.
      const { bias, restSeconds } = await measureBias(await rigOf(context), BAR, {
        ...load,
        referenceSubsteps: load.referenceSubsteps / 2,
      });
      expect(bias).toBeLessThan(0.1);
      expect(restSeconds).toBeLessThan(10);
    },
  );
});
