import { Box3 } from 'three';
import { expect, test, vi } from 'vitest';
import { openDevice } from '../../tools/testing/faulty-gpu.ts';
import { openRuntime, stepFor, worldSurface } from '../../tools/testing/runtime.ts';
import { hitBox } from './hit-box.js';

const BICEPS = 'biceps_brachii_long_head_r';

/** An arm away from the origin, with a box round its biceps. */
async function curl(options) {
  const runtime = await openRuntime(options);
  const arm = await runtime.spawn('curl', { position: [3, -2], start: 0.5, tissue: { substeps: 1 } });
  const system = hitBox(arm, BICEPS);
  return { runtime, arm, box: system.box, remove: runtime.addSystem(system, { after: 'solve-tissue' }) };
}

test('on the CPU, the box holds the drawn muscle in the very tick, with under 2 cm to spare', async () => {
  const { runtime, arm, box } = await curl();
  arm.drawn = true;
  stepFor(runtime, 20);
  const { first, count } = arm.mesh.muscles.find(({ name }) => name === BICEPS);
  const drawn = new Box3().setFromArray(worldSurface(arm).subarray(3 * first, 3 * (first + count)));
  expect(box.containsBox(drawn)).toBe(true);
  expect(drawn.expandByScalar(0.02).containsBox(box)).toBe(true);
});

test('a GPU gives the same box a frame later, and is read only while it is asked', async (context) => {
  const onGpu = async () => curl({ device: await openDevice(context), backend: 'gpu' });
  const [cpu, gpu, waited] = [await curl(), await onGpu(), await onGpu()];
  stepFor(waited.runtime, 2);
  await waited.runtime.finish();
  waited.remove();
  const { Muscle, TetVertices } = waited.runtime.world.components;
  const exact = new Box3().setFromArray(TetVertices.positions[Muscle.name.indexOf(BICEPS)]);
  const reads = vi.spyOn(GPUBuffer.prototype, 'mapAsync');
  context.onTestFinished(() => reads.mockRestore());
  stepFor(cpu.runtime, 2);
  stepFor(gpu.runtime, 4);
  // One read-back, of two arrays, however many ticks run before it is answered.
  expect([gpu.box.isEmpty(), reads.mock.calls.length]).toEqual([true, 2]);
  await gpu.runtime.finish();
  gpu.runtime.step();
  expect(gpu.box).toEqual(exact);
  // The back ends are held to half a millimetre of each other.
  expect(Math.max(gpu.box.min.distanceTo(cpu.box.min), gpu.box.max.distanceTo(cpu.box.max))).toBeLessThan(5e-4);
  expect(gpu.runtime.world.components.TetVertices.tick.filter(Number.isFinite)).toEqual([1]);

  gpu.remove();
  await gpu.runtime.finish();
  gpu.runtime.step();
  await gpu.runtime.finish();
  reads.mockClear();
  stepFor(gpu.runtime, 2);
  expect(reads).not.toHaveBeenCalled();
});

test('a read-back that outlives its character is given to no other', async (context) => {
  const { runtime, arm, remove } = await curl({ device: await openDevice(context), backend: 'gpu' });
  const heir = await runtime.spawn('curl', { tissue: false });
  stepFor(runtime, 2);
  remove();
  arm.despawn();
  await heir.setQuality('low');
  await runtime.finish();
  expect(runtime.backend.kind).toBe('gpu');
  expect(runtime.world.components.TetVertices.positions.filter(Boolean)).toEqual([]);
});
