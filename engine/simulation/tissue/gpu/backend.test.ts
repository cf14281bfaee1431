import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { barMuscle, specimenModel } from '../../../../tools/bench/specimens.ts';
import { lowerLimits, openDevice, runOutOfMemory } from '../../../../tools/testing/faulty-gpu.ts';
import { restPoses } from '../../../core/geometry/poses.ts';
import { packTissue } from '../packing/pack.ts';
import { tissueSettings } from '../settings.ts';
import { Tissue } from '../tissue.ts';
import { createGpuBackend } from './backend.ts';

const bar = barMuscle({ size: [0.06, 0.03, 0.03], cells: [6, 3, 3], coarsening: 3, clampedEnds: 1 });
const packed = packTissue(specimenModel(bar), tissueSettings('low'));
const SLOT_BYTES = 16 * packed.stateQuads;

/** Tick i adds bar i, so that older bars are carried through each growth. Gives how far each has sagged and shortened. */
async function addBars(backend, count) {
  const bars = [];
  while (bars.length < count) {
    const release = await backend.reserve([packed]);
    bars.push(new Tissue(backend, packed));
    release();
    bars.at(-1).activations[0] = 1 / bars.length;
    for (const tissue of bars) tissue.step(restPoses(2));
  }
  const offsets = await Promise.all(bars.map(async (tissue) => (await tissue.readShape()).offsets));
  const buffers = new Set(bars.map(({ surfaces }) => surfaces.buffer));
  for (const tissue of bars) tissue.dispose();
  return { offsets, pools: buffers.size };
}

test('characters that outgrow a buffer, or the memory to grow it, go in more pools and move just the same', async (context) => {
  const device = await openDevice(context);
  const backend = createGpuBackend(device);
  const slots = Math.ceil(packed.model.length / SLOT_BYTES);
  const { offsets, pools } = await addBars(backend, slots + 2);
  expect(pools).toBe(1);
  expect(new Set(offsets.map(String)).size).toBe(slots + 2);

  for (const limit of ['maxBufferSize', 'maxStorageBufferBindingSize']) {
    lowerLimits(device, { maxBufferSize: 2 ** 27, [limit]: (slots + 1) * SLOT_BYTES });
    expect(await addBars(backend, slots + 2)).toEqual({ offsets, pools: 2 });
  }
  runOutOfMemory(device, ({ size }) => size === 2 * SLOT_BYTES);
  expect(await addBars(backend, slots + 2)).toEqual({ offsets, pools: slots + 2 });
  expect(backend.bytes()).toBe(0);
});

test('in compatibility mode, workgroups are no wider than its 128 threads', async (context) => {
  const device = await openDevice(context, { featureLevel: 'compatibility' });
  expect(device.limits.maxComputeInvocationsPerWorkgroup).toBe(128);
  const backend = createGpuBackend(device);
  const compile = vi.spyOn(device, 'createComputePipelineAsync');
  await backend.prepare({ ...packed, muscles: [{ ...packed.muscles[0], width: 1000 }] });
  await expect(backend.finish()).resolves.toEqual({});
  expect(compile.mock.calls[0][0].compute.constants).toEqual({ THREADS: 128 });
});

test.for([
  [
    'are fine',
    [100, 3_101, 4_000, 4_500, 5_000, 9_003],
    { skinTargets: 0.003001, findContacts: 0.0005, prepareCycle: 0.004003 },
  ],
  ['are coarse', [1e5, 1e5, 1e5, 2e5, 2e5, 9e5], { prepareCycle: 0.7 }],
  ['run backwards', [9_000, 100, 200, 701, 800, 1_800], { findContacts: 0.000501, prepareCycle: 0.001 }],
  [
    'leap ahead',
    [0, 1e15, 1e15, 1e15 + 501, 1e15 + 600, 1e15 + 1_600],
    { findContacts: 0.000501, prepareCycle: 0.001 },
  ],
])('when timestamps %s, only real spans are given as times', async ([, stamps, times], context) => {
  const backend = createGpuBackend(await openDevice(context));
  const forged = new BigUint64Array(10);
  forged.set(stamps.map(BigInt));
  const read = vi.spyOn(GPUBuffer.prototype, 'getMappedRange').mockReturnValue(forged.buffer);
  context.onTestFinished(() => read.mockRestore());
  new Tissue(backend, packed).step(restPoses(2));
  backend.submit();
  // Longer than any of these spans.
  await setTimeout(5);
  expect(await backend.finish()).toEqual(times);
});
