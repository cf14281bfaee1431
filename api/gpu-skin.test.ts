import { expect, test, vi } from 'vitest';
import { openDevice } from '../tools/testing/faulty-gpu.ts';
import { openRuntime, stepFor } from '../tools/testing/runtime.ts';
import { largestGap } from '../tools/testing/states.ts';

test('a GPU’s kernels move a skin as the CPU’s do, in the frame’s one submit', async (context) => {
  const device = await openDevice(context);
  const runtimes = [await openRuntime(), await openRuntime({ device, backend: 'gpu' })];
  const skins = [];
  for (const runtime of runtimes) {
    const arm = await runtime.spawn('curl', { start: 0.8, tissue: { substeps: 1 } });
    arm.muscle('biceps_brachii_r').override = 1;
    skins.push(await arm.addSkin({ fat: 0.015, gain: 1.5 }));
    stepFor(runtime, 3);
    runtime.advance(0.6 / 60);
    await skins.at(-1)?.refresh();
  }
  const [[ours], [theirs]] = skins.map(({ meshes }) => meshes);
  expect(largestGap(ours.positions, skins[0].model.meshes[0].positions)).toBeGreaterThan(0.003);
  expect(largestGap(ours.positions, theirs.positions)).toBeLessThan(0.0005);
  expect(largestGap(ours.normals ?? [1], theirs.normals ?? [0])).toBeLessThan(0.1);
  expect(Math.max(...ours.effort)).toBeGreaterThan(0.1);
  expect(largestGap([...ours.effort, ...ours.groove], [...theirs.effort, ...theirs.groove])).toBeLessThan(0.001);

  // Unawaited, a frame's arrays show in a later one.
  const before = theirs.positions.slice();
  const submit = vi.spyOn(device.queue, 'submit');
  runtimes[1].step();
  expect(submit).toHaveBeenCalledTimes(1);
  expect(theirs.positions).toEqual(before);
  await runtimes[1].finish();
  runtimes[1].step();
  expect(largestGap(theirs.positions, before)).toBeGreaterThan(0);
  expect(runtimes[1].backend?.kind).toBe('gpu');
});
