import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { expect, test, vi } from 'vitest';
import { scratchFolder, writeArmScene } from '../tools/testing/cli.ts';
import { openRuntime, stepFor, worldSurface } from '../tools/testing/runtime.ts';
import { largestGap } from '../tools/testing/states.ts';
import { type Character, type Fault, InputError, type Runtime } from './node/index.ts';

async function stepAndWait(runtimes: readonly Runtime[], ticks: number): Promise<void> {
  for (let tick = 0; tick < ticks; tick++) {
    for (const runtime of runtimes) runtime.step();
    await Promise.all(runtimes.map((runtime) => runtime.finish()));
  }
}

/** The same arm, on this thread and in a worker. */
async function openPair(faults: Fault[] = []): Promise<{ runtimes: Runtime[]; arms: Character[] }> {
  const runtimes = [await openRuntime(), await openRuntime({ worker: true, onFault: (fault) => faults.push(fault) })];
  const arms = await Promise.all(runtimes.map((runtime) => runtime.spawn('curl')));
  for (const arm of arms) arm.drawn = true;
  return { runtimes, arms };
}

const gapOf = ([here, there]: readonly Character[]) => largestGap(worldSurface(here), worldSurface(there));

test('a worker that is waited for gives the very same tissue and skin, and its death leaves plain skinning', async (context) => {
  const posts = vi.spyOn(Worker.prototype, 'postMessage');
  context.onTestFinished(() => posts.mockRestore());
  const faults: Fault[] = [];
  const { runtimes, arms } = await openPair(faults);
  const [here, there] = runtimes;
  const skins = await Promise.all(arms.map((arm) => arm.addSkin()));
  await stepAndWait(runtimes, 12);
  await skins[1].refresh();
  expect(there.backend?.adapter).toBe('WASM SIMD, 1 thread, in a worker');
  expect(gapOf(arms)).toBe(0);
  expect(largestGap(skins[1].meshes[0].positions, skins[1].model.meshes[0].positions)).toBeGreaterThan(0.001);
  expect(largestGap(skins[0].meshes[0].positions, skins[1].meshes[0].positions)).toBe(0);
  expect(await there.stateHash()).toBe(await here.stateHash());

  const snapshot = await here.snapshot();
  stepFor(there, 3);
  there.restore(snapshot);
  const vertices = runtimes.map(({ world: { components } }, i) => {
    const [muscle] = components.Anatomy.muscles[arms[i].entity];
    components.TetVertices.requested[muscle] = true;
    return () => components.TetVertices.positions[muscle];
  });
  await stepAndWait(runtimes, 2);
  expect(await there.stateHash()).toBe(await here.stateHash());
  expect(vertices[1]()).toEqual(vertices[0]() ?? 'none');

  await (posts.mock.contexts.at(-1) as Worker).terminate();
  await there.finish();
  expect(faults).toMatchObject([{ code: 'WORKER_LOST', message: expect.stringContaining('plain skinning') }]);
  arms[0].tissueEnabled = false;
  await stepAndWait(runtimes, 17);
  expect(arms[1].tissueEnabled).toBe(false);
  expect(gapOf(arms)).toBeLessThan(1e-6);
  expect(largestGap(skins[1].meshes[0].positions, skins[1].model.meshes[0].positions)).toBe(0);
});

test('a worker that falls behind skips ticks, and its muscles stay on its bones', async (context) => {
  const { runtimes, arms } = await openPair();
  const [here, there] = runtimes;
  await stepAndWait(runtimes, 10);
  const relative = ({ mesh }: Character) =>
    mesh?.bonePoses.map((x, i) => x - (i % 7 < 3 ? mesh.origin[i % 7] : 0)) ?? [];
  const bones = relative(arms[1]);
  const posts = vi.spyOn(Worker.prototype, 'postMessage');
  context.onTestFinished(() => posts.mockRestore());
  // No answer can come in while this thread is busy, so the bones wait with the muscles.
  for (const runtime of runtimes) stepFor(runtime, 30);
  expect(largestGap(relative(arms[0]), bones)).toBeGreaterThan(0.05);
  expect(largestGap(relative(arms[1]), bones)).toBeLessThan(1e-9);
  await there.finish();
  const calls = posts.mock.calls.flatMap(([{ input }]) => input as unknown[][]);
  expect(calls.filter(([method, , kernel]) => method === 'run' && kernel === 'cycle')).toHaveLength(2);
  expect(largestGap(relative(arms[1]), relative(arms[0]))).toBeLessThan(1e-9);

  // At a third of the rate, it stays near to tissue that has every tick.
  let worst = 0;
  for (let round = 0; round < 12; round++) {
    for (const runtime of runtimes) stepFor(runtime, 6);
    await there.finish();
    if (round > 3) worst = Math.max(worst, gapOf(arms));
  }
  expect(worst).toBeLessThan(0.01);
  expect(here.time).toBe(there.time);
});

test('a worker takes a change of quality, refuses a damaged body, and can be disposed of while it builds', async () => {
  const runtime = await openRuntime({ worker: true });
  const arm = await runtime.spawn('curl', { tissue: false });
  await arm.setQuality('low');
  await stepAndWait([runtime], 2);
  expect(runtime.world.backend?.bytes()).toBeGreaterThan(1e6);
  const folder = scratchFolder();
  writeFileSync(join(folder, 'arm.body'), 'not a body');
  const refusal = await runtime.spawn(writeArmScene(folder, { anatomy: 'arm.body' })).catch((error) => error);
  expect(refusal).toBeInstanceOf(InputError);
  expect(refusal.message).toContain('arm.body');
  const building = arm.setQuality('high');
  await new Promise((resolve) => setTimeout(resolve, 50));
  runtime.dispose();
  await expect(building).rejects.toThrow('disposed of');
});
