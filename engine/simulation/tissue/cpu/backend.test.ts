import { expect, onTestFinished, test, vi } from 'vitest';
import { barMuscle, specimenModel } from '../../../../tools/bench/specimens.ts';
import { restPoses } from '../../../core/geometry/poses.ts';
import { packTissue } from '../packing/pack.ts';
import { tissueSettings } from '../settings.ts';
import { Tissue } from '../tissue.ts';
import { createCpuBackend } from './backend.ts';

const bar = barMuscle({ size: [0.06, 0.03, 0.03], cells: [6, 3, 3], coarsening: 3, clampedEnds: 1 });
const packed = packTissue(specimenModel(bar), tissueSettings('low'));

test('a device that refuses 4 GiB is asked for less, and a heap that is full keeps what it had', async () => {
  const roomy = new Tissue(await createCpuBackend(), packed);
  const { Memory } = WebAssembly;
  const memory = vi.spyOn(WebAssembly, 'Memory').mockImplementation(function refuseOver20Mb(descriptor) {
    if (65536 * descriptor.maximum > 20e6) throw new RangeError('could not allocate memory');
    return new Memory(descriptor);
  });
  onTestFinished(() => memory.mockRestore());
  const backend = await createCpuBackend();
  const cramped = new Tissue(backend, packed);

  const bytes = backend.bytes();
  const tooBig = Object.assign(Object.create(packed), { stateQuads: 2e6 });
  expect(() => backend.createSolver(tooBig)).toThrow('no room for more tissue');
  expect(backend.bytes()).toBe(bytes);
  for (const tissue of [roomy, cramped]) tissue.settle(restPoses(2));
  expect(await cramped.readShape()).toEqual(await roomy.readShape());
});
