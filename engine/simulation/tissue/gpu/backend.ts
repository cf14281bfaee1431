import { KERNELS, type Kernel, type KernelTimes, SharedModels, type Solver, type TissueBackend } from '../backend.ts';
import type { PackedTissue } from '../packing/pack.ts';
import { readBuffer } from './buffers.ts';
import { Crowd } from './crowd.ts';
import { pipelineCache } from './pipelines.ts';

/** WGSL compute on a device that stays the caller's. Kernels wait until `submit`, or until their order requires it. */
export function createGpuBackend(device: GPUDevice): TissueBackend {
  const pipelinesFor = pipelineCache(device);
  const crowds = new SharedModels<Crowd>(
    (packed) => new Crowd(device, packed, pipelinesFor(packed)),
    (crowd) => crowd.dispose(),
  );

  // WebGPU reports faults out of band and carries on, which would leave the tissue silently frozen.
  let fault: string | undefined;
  const onError = (event: GPUUncapturedErrorEvent): void => {
    fault ??= event.error.message;
  };
  device.addEventListener('uncapturederror', onError);
  function checked<Result>(result: Result): Result {
    if (fault) throw new Error(`The GPU failed: ${fault.split('\n')[0]}`);
    return result;
  }

  function submit(): void {
    let encoder: GPUCommandEncoder | undefined;
    for (const crowd of crowds) {
      if (!crowd.isDue) continue;
      encoder ??= device.createCommandEncoder();
      crowd.encode(encoder);
    }
    if (encoder) device.queue.submit([encoder.finish()]);
  }

  function createSolver(packed: PackedTissue): Solver {
    const crowd = crowds.hold(packed);
    let slot: number;
    try {
      slot = crowd.join();
    } catch (error) {
      crowds.release(packed);
      throw error;
    }
    const makeWayFor = (kernel: Kernel): void => {
      if (crowd.waitsFrom(slot, KERNELS.indexOf(kernel))) submit();
    };
    return {
      setInputs(kernel, first, values) {
        makeWayFor(kernel);
        crowd.pool.staged.set(values, crowd.inputWord(slot, first));
      },
      run(kernel) {
        makeWayFor(kernel);
        crowd.ask(slot, KERNELS.indexOf(kernel));
      },
      async read({ first, count }) {
        submit();
        return checked(
          new Float32Array(await readBuffer(device, crowd.pool.state, crowd.byteOffset(slot, first), 16 * count)),
        );
      },
      write(first, quads) {
        submit();
        device.queue.writeBuffer(crowd.pool.state, crowd.byteOffset(slot, first), quads);
      },
      drawn: () => ({ device, buffer: crowd.pool.state, byteOffset: crowd.byteOffset(slot, packed.drawn.first) }),
      dispose() {
        crowd.leave(slot);
        crowds.release(packed);
      },
    };
  }

  async function finish(): Promise<KernelTimes> {
    submit();
    await device.queue.onSubmittedWorkDone();
    const total: KernelTimes = {};
    for (const { timer } of crowds) {
      const times = (await timer?.take()) ?? {};
      for (const kernel of Object.keys(times) as Kernel[]) total[kernel] = (total[kernel] ?? 0) + (times[kernel] ?? 0);
    }
    return checked(total);
  }

  const { description, vendor, architecture, isFallbackAdapter } = device.adapterInfo;
  return {
    kind: 'gpu',
    adapter: `${description || `${vendor} ${architecture}`}${isFallbackAdapter ? ' (software)' : ''}`,
    createSolver,
    submit,
    finish,
    lost: device.lost.then(({ message, reason }) => message || reason),
    bytes: () => [...crowds].reduce((sum, crowd) => sum + crowd.bytes, 0),
    dispose: () => device.removeEventListener('uncapturederror', onError),
  };
}
