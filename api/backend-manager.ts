import type { BackendChoice, TissueBackend } from '../engine/simulation/tissue/backend.ts';
import type { GpuBackend } from '../engine/simulation/tissue/gpu/backend.ts';
import type { PackedTissue } from '../engine/simulation/tissue/packing/pack.ts';
import type { World } from '../engine/simulation/world.ts';
import { borrowGpu } from './open-gpu.ts';
import type { RuntimeOptions } from './options.ts';
import type { Platform } from './platform.ts';
import type { Scene } from './scene.ts';
import type { Workers } from './worker/workers.ts';

export interface BackendInfo {
  readonly kind: 'cpu' | 'gpu';
  /** The hardware, in words. */
  readonly adapter: string;
  /** The device that holds the buffers of `Character.mesh`. */
  readonly device: GPUDevice | undefined;
}

/** @internal Opens a world's back end on first use, and the CPU's in its place if a GPU or a worker fails. */
export class BackendManager {
  info: BackendInfo | undefined;
  private opening: Promise<void> | undefined;
  private disposed = false;

  /** @param onFallback Must move all tissue to the world's new back end. It is told the cause as a clause, and what failed. */
  constructor(
    private readonly world: World,
    private readonly platform: Platform,
    private readonly options: RuntimeOptions,
    private readonly workers: Workers | undefined,
    private readonly onFallback: (cause: string, failed: TissueBackend) => void,
  ) {}

  /** Gets the back end ready to run a model. The first scene to ask decides which that is. */
  async prepare(scene: Scene, packed: PackedTissue): Promise<void> {
    this.opening ??= this.open(scene).catch((error) => {
      this.opening = undefined;
      throw error;
    });
    await this.opening;
    await this.world.backend?.prepare?.(packed);
  }

  /** Makes room for a character of each prepared model. Call the result once they are spawned. */
  async reserve(packs: readonly PackedTissue[]): Promise<() => void> {
    return (packs.length > 0 && this.gpu?.reserve(packs)) || (() => {});
  }

  /** Waits for the back end's work or, if that fails, for the move to another. */
  async finish(): Promise<void> {
    const { backend } = this.world;
    await backend?.finish().catch((error) => {
      if (backend === this.world.backend) throw error;
    });
  }

  dispose(): void {
    this.disposed = true;
    this.world.backend?.dispose();
    this.world.backend = this.info = undefined;
  }

  private get gpu(): GpuBackend | undefined {
    const { backend } = this.world;
    return backend?.kind === 'gpu' ? (backend as GpuBackend) : undefined;
  }

  private async open(scene: Scene): Promise<void> {
    const { device, threads = scene.threads, backend: choice = device ? 'gpu' : scene.backend } = this.options;
    const opening = device && choice !== 'cpu' ? borrowGpu(device) : this.openOwn(choice, threads, this.workers);
    this.adopt(await opening, threads);
  }

  private openOwn(choice: BackendChoice, threads: number | undefined, workers?: Workers): Promise<TissueBackend> {
    return this.platform.openBackend(choice, threads, workers && ((count) => workers.openBackend(count)));
  }

  private async fallBack(cause: string, threads: number | undefined): Promise<void> {
    const failed = this.world.backend;
    if (!failed) return;
    // What is left of a worker's tissue only follows the bones, for which one thread is enough.
    this.adopt(await (failed.inWorker ? this.openOwn('cpu', 1) : this.openOwn('cpu', threads, this.workers)), threads);
    failed.dispose();
    if (!this.disposed) this.onFallback(cause, failed);
  }

  private adopt(backend: TissueBackend, threads: number | undefined): void {
    if (this.disposed) {
      backend.dispose();
      return;
    }
    this.world.backend = backend;
    this.info = { kind: backend.kind, adapter: backend.adapter, device: this.gpu?.device };
    backend.onFailure?.((cause) => this.fallBack(cause, threads));
  }
}
