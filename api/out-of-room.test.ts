import { expect, onTestFinished, test, vi } from 'vitest';
import { openDevice } from '../tools/testing/faulty-gpu.ts';
import { openRuntime, stepFor } from '../tools/testing/runtime.ts';
import type { Fault } from './node/index.ts';

function refuseMoreMemory(): void {
  const grow = vi.spyOn(WebAssembly.Memory.prototype, 'grow').mockImplementation(() => {
    throw new RangeError('Maximum memory size exceeded');
  });
  onTestFinished(() => grow.mockRestore());
}

test('a change of quality that there is no room for is reported, and the old tissue comes back', async () => {
  const faults: Fault[] = [];
  const runtime = await openRuntime({ onFault: (fault) => faults.push(fault) });
  const arm = await runtime.spawn('curl', { quality: 'low', tissue: { substeps: 1 } });
  await arm.setQuality('medium');
  refuseMoreMemory();
  stepFor(runtime, 34);
  expect(faults).toMatchObject([{ code: 'OUT_OF_MEMORY', message: expect.stringContaining('no room') }]);
  expect(faults[0].character).toBe(arm);
  expect([arm.quality, runtime.world.components.Anatomy.tissue[arm.entity].presence]).toEqual(['low', 1]);
});

test('a lost GPU whose tissue the CPU has no room for is reported, and its character goes on without', async (context) => {
  const [device, faults] = [await openDevice(context), [] as Fault[]];
  const runtime = await openRuntime({ device, backend: 'gpu', onFault: (fault) => faults.push(fault) });
  const arm = await runtime.spawn('curl', { tissue: false });
  await arm.setQuality('low');
  refuseMoreMemory();
  device.destroy();
  await runtime.finish();
  stepFor(runtime, 2);
  expect(faults.map(({ code }) => code)).toEqual(['DEVICE_LOST', 'OUT_OF_MEMORY']);
  expect([arm.alive, arm.quality, arm.mesh]).toEqual([true, undefined, undefined]);
});
