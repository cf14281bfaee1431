import type { World } from '../engine/core/world.ts';
import type { TissueBackend } from '../engine/simulation/tissue/backend.ts';
import { borrowGpu, type GpuBackend } from './open-gpu.ts';
import type { RuntimeOptions } from './options.ts';
import type { Platform } from './platform.ts';
import type { Scene } from './scene.ts';

export interface BackendInfo {
  readonly kind: 'cpu' | 'gpu';
  /** The hardware, in words. */
  readonly adapter: string;
  /** The device that holds the buffers of `Character.mesh`. */
  readonly device: GPUDevice | undefined;
}

/** @internal Opens a world's back end on first use, and the CPU's in its place if a GPU is lost. */
export class BackendKeeper {
  info: BackendInfo | undefined;
  private opening: Promise<void> | undefined;
  private disposed = false;

  /** @param onLost Must move all tissue to the world's new back end. */
  constructor(
    private readonly world: World,
    private readonly platform: Platform,
    private readonly options: RuntimeOptions,
    private readonly onLost: (reason: string) => void,
  ) {}

  open(scene: Scene): Promise<void> {
    this.opening ??= this.openFirst(scene).catch((error) => {
      this.opening = undefined;
      throw error;
    });
    return this.opening;
  }

  /** Waits for a GPU's work or, if that fails because the GPU is lost, for the move to the CPU. */
  async finish(): Promise<void> {
    const { backend } = this.world;
    const [outcome] = await Promise.allSettled([backend?.finish()]);
    await this.opening;
    if (outcome.status === 'rejected' && backend === this.world.backend) throw outcome.reason;
  }

  dispose(): void {
    this.disposed = true;
    this.world.backend?.dispose();
    this.world.backend = this.info = undefined;
  }

  private async openFirst(scene: Scene): Promise<void> {
    const { device, threads = scene.threads, backend: choice = device ? 'gpu' : scene.backend } = this.options;
    const backend = await (device && choice !== 'cpu' ? borrowGpu(device) : this.platform.openBackend(choice, threads));
    if (!this.adopt(backend)) return;
    backend.lost.then((reason) => {
      if (!this.disposed) this.opening = this.fallBack(backend, reason, threads);
    });
  }

  private async fallBack(lost: TissueBackend, reason: string, threads: number | undefined): Promise<void> {
    if (!this.adopt(await this.platform.openBackend('cpu', threads))) return;
    lost.dispose();
    this.onLost(reason);
  }

  /** @returns False if it came too late. */
  private adopt(backend: TissueBackend & Partial<GpuBackend>): boolean {
    if (this.disposed) {
      backend.dispose();
      return false;
    }
    this.world.backend = backend;
    this.info = { kind: backend.kind, adapter: backend.adapter, device: backend.device };
    return true;
  }
}
