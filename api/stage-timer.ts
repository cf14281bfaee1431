import { sum } from '../engine/core/math.ts';
import type { Profiler } from '../engine/core/profiler.ts';
import { KERNELS, type TissueBackend } from '../engine/simulation/tissue/backend.ts';
import { KERNEL_SYSTEMS } from '../systems/schedule.ts';

/** Takes the solver's kernel times to a profiler, without ever making a frame wait for a GPU or a worker. */
export class StageTimer {
  /** What a GPU took over the last tick that it timed. */
  gpuMs = 0;
  private reading: Promise<void> | undefined;
  private unreadTicks = 0;

  /** Call it after a frame that ran `ticks`, up to and with `lastTick`. */
  sample(backend: TissueBackend, profiler: Profiler | undefined, ticks: number, lastTick: number): void {
    this.unreadTicks += ticks;
    if (this.unreadTicks === 0 || (this.reading && (backend.kind === 'gpu' || backend.inWorker))) return;
    // The back end reports its own failure.
    this.reading = this.read(backend, profiler, this.unreadTicks, lastTick)
      .catch(() => {})
      .finally(() => {
        this.reading = undefined;
      });
    this.unreadTicks = 0;
  }

  /** Drops the time that the back end has counted so far, which belongs to no profiled tick. */
  restart(backend: TissueBackend | undefined): void {
    if (backend?.kind === 'cpu') void backend.finish();
    this.unreadTicks = 0;
  }

  async finish(): Promise<void> {
    await this.reading;
  }

  /** The CPU gives the sum over these ticks. A GPU gives the last one's time, which then stands for each. */
  private async read(
    backend: TissueBackend,
    profiler: Profiler | undefined,
    ticks: number,
    lastTick: number,
  ): Promise<void> {
    const startMs = performance.now();
    const times = await backend.finish();
    const onGpu = backend.kind === 'gpu';
    this.gpuMs = onGpu ? sum(Object.values(times)) : 0;
    for (let tick = lastTick - ticks + 1; tick <= lastTick; tick++) {
      for (const stage of KERNELS) {
        const time = times[stage];
        if (time === undefined) continue;
        const ms = onGpu ? time : time / ticks;
        profiler?.record({ name: KERNEL_SYSTEMS[stage].name, stage, tick, startMs, ms, onGpu });
      }
    }
  }
}
