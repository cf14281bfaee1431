import {
  KERNELS,
  type Kernel,
  type KernelTimes,
  SharedModels,
  type Solver,
  sumTimes,
  type TissueBackend,
} from '../backend.ts';
import type { PackedTissue } from '../packing/pack.ts';
import type { SkinRunner } from '../passes.ts';
import { readBuffer } from './buffers.ts';
import { GpuModel, poolLimit } from './model.ts';
import { DeviceMonitor } from './monitor.ts';
import { PipelineCache } from './pipelines.ts';
import type { SkinQueue } from './skins.ts';

/** What a GPU adds, because it answers late and can fail. */
export interface GpuBackend extends TissueBackend {
  readonly device: GPUDevice;
  /**
   * `recover` is called once, if the device is lost or fails in any call of ours, with the cause as a clause.
   * `prepare` and `reserve` then wait for it, and so does a read before it rejects.
   */
  onFailure(recover: (cause: string) => Promise<void>): void;
  /** Compiles a model's kernels in the background. It rejects a model that is beyond the device's limits. */
  prepare(packed: PackedTissue): Promise<void>;
  /**
   * Makes room for a solver of each entry, and keeps it until the function that it gives is called.
   * Short of memory, it rejects and leaves its solvers as they were; if it has none, the device has failed.
   */
  reserve(packs: readonly PackedTissue[]): Promise<() => void>;
}

/** WGSL compute on a device that stays the caller's. Kernels wait until `submit`, or until their order requires it. */
export function createGpuBackend(device: GPUDevice): GpuBackend {
  const monitor = new DeviceMonitor(device);
  const pipelines = monitor.run(() => new PipelineCache(device));
  const models = new SharedModels<GpuModel>(
    (packed) => new GpuModel(device, monitor, pipelines, packed),
    (model) => model.dispose(),
  );
  let skins: SkinQueue | undefined;
  const pools = () => [...models].flatMap((model) => model.pools);
  /** Reservations take turns, so that one that is too big fails alone. */
  let lastReservation: Promise<unknown> = Promise.resolve();

  function submit(): void {
    const due = pools().filter(({ isDue }) => isDue);
    if (due.length === 0 && !skins?.isDue) return;
    monitor.run(() => {
      const encoder = device.createCommandEncoder();
      for (const pool of due) pool.encode(encoder);
      const afterSubmit = skins?.encode(encoder);
      device.queue.submit([encoder.finish()]);
      afterSubmit?.();
    });
  }

  async function prepare(packed: PackedTissue): Promise<void> {
    poolLimit(device, packed);
    await monitor.wait(() => pipelines.compile(packed)).catch(() => monitor.recovered);
  }

  async function prepareSkins(): Promise<void> {
    const { SkinQueue } = await import('./skins.ts');
    skins ??= monitor.run(() => new SkinQueue(device, monitor));
    const { encoder } = skins;
    await monitor.wait(() => encoder.compile()).catch(() => monitor.recovered);
  }

  async function reserve(packs: readonly PackedTissue[]): Promise<() => void> {
    const undo: (() => void)[] = [];
    const release = () => {
      for (const step of undo.splice(0).reverse()) step();
    };
    for (const packed of new Set(packs)) {
      const count = packs.filter((other) => other === packed).length;
      const { result: model, error: uploadError } = monitor.attempt(() => models.hold(packed));
      undo.push(() => models.release(packed));
      let error = await uploadError;
      if (!error) {
        undo.push(() => model.unreserve(count));
        error = await model.reserve(count);
      }
      if (!error) continue;
      release();
      if (error.outOfMemory && pools().length > 0) {
        throw new RangeError(`There is no room for more tissue: ${error.cause}. Use a lower quality, or fewer bodies.`);
      }
      monitor.fail(error.cause);
      await monitor.recovered;
      break;
    }
    return release;
  }

  function createSolver(packed: PackedTissue): Solver {
    const model = models.hold(packed);
    const pool = model.poolWithRoom();
    const slot = pool.take();
    const makeWayFor = (kernel: Kernel): void => {
      if (pool.waitsFrom(slot, KERNELS.indexOf(kernel))) submit();
    };
    const stateAt = (quad: number) => ({ device, buffer: pool.buffers.state, byteOffset: pool.byteOffset(slot, quad) });
    const runners = new Set<SkinRunner>();
    return {
      setInputs(kernel, first, values) {
        makeWayFor(kernel);
        pool.setInputs(slot, first, values);
      },
      run(kernel) {
        makeWayFor(kernel);
        pool.ask(slot, KERNELS.indexOf(kernel));
      },
      async read({ first, count }) {
        submit();
        const read = () => readBuffer(device, pool.buffers.state, pool.byteOffset(slot, first), 16 * count);
        return new Float32Array(await monitor.wait(read));
      },
      write(first, quads) {
        submit();
        monitor.run(() => device.queue.writeBuffer(pool.buffers.state, pool.byteOffset(slot, first), quads));
      },
      drawn: () => stateAt(packed.drawn.first),
      createSkinRunner: () => (skins as SkinQueue).createRunner(() => stateAt(0), submit, runners),
      dispose() {
        for (const runner of runners) runner.dispose();
        pool.free(slot);
        model.dropEmptyPools();
        models.release(packed);
      },
    };
  }

  async function finish(): Promise<KernelTimes> {
    submit();
    const [times] = await monitor.wait(() =>
      Promise.all([Promise.all(pools().map(({ timer }) => timer?.take() ?? {})), device.queue.onSubmittedWorkDone()]),
    );
    return sumTimes(times);
  }

  const { description, vendor, architecture, isFallbackAdapter } = device.adapterInfo;
  return {
    kind: 'gpu',
    adapter: `${description || `${vendor} ${architecture}`}${isFallbackAdapter ? ' (software)' : ''}`,
    device,
    onFailure: (recover) => monitor.onFailure(recover),
    prepare,
    prepareSkins,
    reserve(packs) {
      const reservation = lastReservation.then(() => reserve(packs));
      lastReservation = reservation.catch(() => {});
      return reservation;
    },
    createSolver: (packed) => monitor.run(() => createSolver(packed)),
    submit,
    finish,
    bytes: () => [...models].reduce((sum, model) => sum + model.bytes, 0),
    dispose() {},
  };
}
