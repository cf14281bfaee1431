import { getAllEntities } from 'bitecs';
import { expect, test, vi } from 'vitest';
import { lowerLimits, openDevice } from '../tools/testing/faulty-gpu.ts';
import { openRuntime, SKELETON_ONLY, stepFor, worldSurface } from '../tools/testing/runtime.ts';
import { largestGap } from '../tools/testing/states.ts';
import { type Fault, Profiler } from './node/index.ts';

const ONE_SUBSTEP = { tissue: { substeps: 1 } };

test('a crowd on a borrowed device shares its dispatches and one submit, is timed, and never destroys it', async (context) => {
  const device = await openDevice(context);
  const runtime = await openRuntime({ device, backend: 'auto' });
  const dispatch = vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups');
  context.onTestFinished(() => dispatch.mockRestore());
  async function dispatchesWithOneMore(): Promise<number> {
    (await runtime.spawn('curl', ONE_SUBSTEP)).drawn = true;
    dispatch.mockClear();
    runtime.step();
    return dispatch.mock.calls.length;
  }
  const alone = await dispatchesWithOneMore();
  expect(alone).toBeGreaterThan(0);
  expect([await dispatchesWithOneMore(), await dispatchesWithOneMore()]).toEqual([alone, alone]);
  expect(runtime.backend?.device).toBe(device);
  expect(runtime.characters[0].mesh?.vertices).toHaveProperty('buffer');
  const submit = vi.spyOn(device.queue, 'submit');
  for (let frame = 0; frame < 3; frame++) runtime.advance(1 / 60);
  expect(submit).toHaveBeenCalledTimes(3);

  runtime.profiler = new Profiler();
  runtime.step();
  await runtime.finish();
  const { meanMs } = runtime.profiler.stages().cycle;
  expect(meanMs).toBeGreaterThan(0);
  expect(runtime.profiler.systems()['solve-tissue'].meanMs).toBeGreaterThan(meanMs);

  runtime.dispose();
  const buffer = device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ });
  await expect(buffer.mapAsync(GPUMapMode.READ)).resolves.toBeUndefined();
});

test('a body that is beyond the device’s limits is refused, and leaves nothing behind', async (context) => {
  const device = await openDevice(context);
  const runtime = await openRuntime({ device, backend: 'auto' });
  const arm = await runtime.spawn('curl', SKELETON_ONLY);
  await arm.setQuality('low');
  const { world } = runtime;
  const [entities, { stateQuads }] = [getAllEntities(world).length, world.components.Anatomy.tissue[arm.entity].packed];
  lowerLimits(device, { maxBufferSize: 16 * stateQuads - 1 });
  await expect(runtime.spawnAll('curl')).rejects.toThrow('higher maxStorageBufferBindingSize');
  expect([runtime.characters, getAllEntities(world).length]).toEqual([[arm], entities]);
  arm.despawn();
  expect(world.backend?.bytes()).toBe(0);
});

test('a lost device is reported, and the tissue goes on from the present pose on the CPU', async (context) => {
  const device = await openDevice(context);
  const faults: Fault[] = [];
  const runtime = await openRuntime({ device, backend: 'auto', onFault: (fault) => faults.push(fault) });
  const control = await openRuntime();
  const arms = [await runtime.spawn('curl', ONE_SUBSTEP), await control.spawn('curl', ONE_SUBSTEP)];
  const stepBoth = (ticks: number) => [runtime, control].map((each) => stepFor(each, ticks));
  for (const arm of arms) arm.drawn = true;
  runtime.profiler = new Profiler();
  stepBoth(20);
  device.destroy();
  stepBoth(2);
  await runtime.finish();
  expect(faults).toMatchObject([{ code: 'DEVICE_LOST', tick: 22 }]);
  expect(runtime.backend).toMatchObject({ kind: 'cpu', device: undefined });
  const gap = () => largestGap(worldSurface(arms[0]), worldSurface(arms[1]));
  expect(gap()).toBeLessThan(0.02);
  stepBoth(30);
  expect(gap()).toBeLessThan(0.005);
  expect(arms[0].poses).toEqual(arms[1].poses);
});
