import { expect, type TestContext, test, vi } from 'vitest';
import { openDevice, runOutOfMemory } from '../tools/testing/faulty-gpu.ts';
import { openRuntime, stepFor, worldSurface } from '../tools/testing/runtime.ts';
import { largestGap } from '../tools/testing/states.ts';
import type { Character, Fault, Runtime } from './node/index.ts';

const ONE_SUBSTEP = { tissue: { substeps: 1 } };

async function openWatched(context: TestContext) {
  const device = await openDevice(context);
  const faults: Fault[] = [];
  const uncaptured: string[] = [];
  device.addEventListener('uncapturederror', (event) => uncaptured.push(event.error.message));
  const runtime = await openRuntime({ device, backend: 'auto', onFault: (fault) => faults.push(fault) });
  return { device, runtime, faults, uncaptured };
}

async function expectOnCpu(runtime: Runtime, arm: Character, faults: Fault[], cause: RegExp) {
  expect(faults).toEqual([{ code: 'DEVICE_LOST', tick: expect.any(Number), message: expect.stringMatching(cause) }]);
  expect(runtime.backend?.kind).toBe('cpu');
  arm.drawn = true;
  const before = worldSurface(arm);
  stepFor(runtime, 5);
  expect(largestGap(worldSurface(arm), before)).toBeGreaterThan(0.001);
  await runtime.finish();
}

const failReads = () => vi.spyOn(GPUBuffer.prototype, 'mapAsync').mockRejectedValue(new Error('cannot map'));

test.for<[string, (device: GPUDevice) => void, RegExp]>([
  [
    'a shader that does not compile',
    (device) => {
      const create = device.createShaderModule.bind(device);
      device.createShaderModule = ({ code }) => create({ code: `${code} nonsense` });
    },
    /failed .*WGSL/,
  ],
  [
    'a driver that refuses a pipeline',
    (device) => {
      device.createComputePipelineAsync = () => Promise.reject(new Error('too complex'));
    },
    /too complex/,
  ],
  ['no memory for the first body', (device) => runOutOfMemory(device, () => true), /ran out of memory/],
  ['a device that is lost already', (device) => device.destroy(), /was lost/],
])('with %s, the first spawn goes to the CPU', async ([, inject, cause], context) => {
  const { device, runtime, faults, uncaptured } = await openWatched(context);
  inject(device);
  const stall = vi.spyOn(device, 'createComputePipeline');
  await expectOnCpu(runtime, await runtime.spawn('curl', { ...ONE_SUBSTEP, start: 0.5 }), faults, cause);
  expect(stall).not.toHaveBeenCalled();
  expect(uncaptured).toEqual([]);
});

test('the host’s errors are its own, and one of ours moves the tissue to the CPU unasked', async (context) => {
  const { device, runtime, faults, uncaptured } = await openWatched(context);
  const arm = await runtime.spawn('curl', { ...ONE_SUBSTEP, start: 0.5 });
  device.createBuffer({ size: 4, usage: 0 });
  runtime.step();
  await runtime.snapshot();
  expect([faults, runtime.backend?.kind, uncaptured.length]).toEqual([[], 'gpu', 1]);

  const write = device.queue.writeBuffer.bind(device.queue);
  vi.spyOn(device.queue, 'writeBuffer').mockImplementation((buffer, _, data) => write(buffer, buffer.size, data));
  device.pushErrorScope('validation');
  stepFor(runtime, 2);
  expect(await device.popErrorScope()).toBeNull();
  await vi.waitUntil(() => faults.length > 0, 60_000);
  await expectOnCpu(runtime, arm, faults, /the GPU failed/);
  expect(uncaptured).toHaveLength(1);
});

test('a spawn that the GPU has no memory for is refused, and the others go on there as they were', async (context) => {
  const { device, runtime, faults } = await openWatched(context);
  const arm = await runtime.spawn('curl', ONE_SUBSTEP);
  const [hash, bytes] = [await runtime.stateHash(), runtime.world.backend?.bytes()];
  runOutOfMemory(device, ({ usage }) => (usage & GPUBufferUsage.STORAGE) !== 0);
  await expect(runtime.spawn('curl', ONE_SUBSTEP)).rejects.toThrow('no room for more tissue');
  expect([runtime.characters, await runtime.stateHash(), runtime.world.backend?.bytes()]).toEqual([[arm], hash, bytes]);
  runtime.step();
  await runtime.finish();
  expect([faults, runtime.backend?.kind]).toEqual([[], 'gpu']);
});

test('memory that runs out between spawns moves every character to the CPU', async (context) => {
  const { device, runtime, faults } = await openWatched(context);
  const arms = [
    await runtime.spawn('curl', { tissue: false, start: 0.5 }),
    await runtime.spawn('curl', { tissue: false }),
  ];
  await arms[0].setQuality('low');
  runOutOfMemory(device, ({ usage }) => (usage & GPUBufferUsage.STORAGE) !== 0);
  await arms[1].setQuality('low');
  await runtime.finish();
  await expectOnCpu(runtime, arms[0], faults, /ran out of memory/);
  expect(arms.map(({ quality }) => quality)).toEqual(['low', 'low']);
});

test('a skin whose read fails does not freeze: the fault is reported, and it goes on from the CPU', async (context) => {
  const { runtime, faults } = await openWatched(context);
  const arm = await runtime.spawn('curl', { ...ONE_SUBSTEP, start: 0.5 });
  const skin = await arm.addSkin();
  const reads = failReads();
  context.onTestFinished(() => reads.mockRestore());
  runtime.step();
  await skin.refresh();
  const before = skin.meshes[0].positions.slice();
  await expectOnCpu(runtime, arm, faults, /cannot map/);
  expect(largestGap(skin.meshes[0].positions, before)).toBeGreaterThan(0.0001);
});
