import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fascicle, scratchFolder, writeArmScene } from '../testing/cli.ts';
import { openRuntime, stepFor } from '../testing/runtime.ts';
import { largestGap } from '../testing/states.ts';
import { rmsDistance } from '../testing/three.ts';
import { Random } from '../train/random.ts';
import { fitRegion } from './regression.ts';

test('a map of rank two is found again, with two modes', () => {
  const random = new Random(1);
  const shapes = [(v) => 0.01 * Math.sin(v), (v) => 0.001 * v];
  const heightsOf = (x) => new Float32Array(8).map((_, v) => (x[0] - x[2]) * shapes[0](v) + x[1] * shapes[1](v));
  const draw = () => new Float32Array(4).map(() => random.normal());
  const examples = Array.from({ length: 4000 }, draw).map((features) => ({ features, heights: heightsOf(features) }));
  const vertices = [0, 1, 2, 3, 4, 5, 6, 7];
  const { weights, modes } = fitRegion(
    { name: '', vertices, shares: vertices.map(() => 1), features: [0, 1, 2, 3] },
    examples,
  );
  expect(weights.length).toBe(2 * 4);
  const x = draw();
  const amounts = [0, 1].map((mode) => x.reduce((sum, value, i) => sum + value * weights[4 * mode + i], 0));
  const found = vertices.map((v) =>
    amounts.reduce((sum, amount, mode) => sum + amount * modes[4 * (2 * (v >> 2) + mode) + (v & 3)], 0),
  );
  expect(largestGap(found, heightsOf(x))).toBeLessThan(2e-4);
});

test('an arm is distilled in two sittings, stands in for its solver, and is refused damaged or on another anatomy', async () => {
  const folder = scratchFolder();
  const [scene, file] = [writeArmScene(folder, { skeleton: 'posed' }), join(folder, 'arm.safetensors')];
  const distill = (...more: string[]) =>
    fascicle(['distill', scene, '--out', file, '--backend', 'cpu', '--threads', '1', '--json', ...more]);
  expect(distill('--samples', '20').status).toBe(0);
  expect(distill()).toMatchObject({ status: 2, stderr: expect.stringMatching(/it holds earlier work.*--resume/) });
  const report = JSON.parse(distill('--samples', '80', '--resume').stdout);
  expect([report.samples, report.heldOut]).toEqual([80, 8]);
  expect(report.regions.map(({ name }) => name)).toContain('right upper arm');
  expect(report.whole.errorShare).toBeLessThan(0.5);

  const runtime = await openRuntime();
  const arms = [await runtime.spawn(scene), await runtime.spawn(scene, { quality: 'learned', learnedModel: file })];
  const skins = [await arms[0].addSkin(), await arms[1].addSkin()];
  const shapesAt = (activation: number) => {
    for (const arm of arms) arm.muscle('biceps_brachii_r').override = activation;
    stepFor(runtime, 30);
    return skins.map(({ meshes }) => meshes[0].positions.slice());
  };
  // What effort changes, since the solver's skin is also lifted clear of its drawn muscles.
  const start = await runtime.snapshot();
  const relaxed = shapesAt(0);
  runtime.restore(start);
  const tensed = shapesAt(0.7);
  const [solved, learned] = tensed.map((shape, tier) => shape.map((x, i) => x - relaxed[tier][i]));
  expect(rmsDistance(solved, learned)).toBeLessThan(0.5 * rmsDistance(tensed[0], relaxed[0]));

  const spawn = (name: string, learnedModel?: string) => runtime.spawn(name, { quality: 'learned', learnedModel });
  await expect(spawn('follow', file)).rejects.toThrow(
    /arm.safetensors: it was made for another anatomy.*fascicle distill/,
  );
  await expect(spawn(scene)).rejects.toThrow(/the shipped learned model: it was made for another anatomy/);
  await expect(spawn(scene, 'assets/controllers/walk.safetensors')).rejects.toThrow(/it is not a model file/);
  const damaged = join(folder, 'damaged.safetensors');
  writeFileSync(damaged, readFileSync(file).fill(0, 60_000, 61_000));
  await expect(spawn(scene, damaged)).rejects.toThrow(/damaged.safetensors: it is damaged/);
});
