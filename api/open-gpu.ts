import { InputError } from '../engine/core/errors.ts';
import type { TissueBackend } from '../engine/simulation/tissue/backend.ts';

export interface GpuBackend extends TissueBackend {
  readonly device: GPUDevice;
}

/** A back end on a device that stays its owner's. */
export async function borrowGpu(device: GPUDevice): Promise<GpuBackend> {
  const { createGpuBackend } = await import('../engine/simulation/tissue/gpu/backend.ts');
  return { ...createGpuBackend(device), device };
}

/** A back end on a device of its own, which it destroys when it is disposed of. */
export async function openGpu(adapter: GPUAdapter | null | undefined): Promise<GpuBackend> {
  if (!adapter) {
    const remedy = 'Install a graphics driver, or use the cpu back end.';
    throw new InputError('backend gpu', 'there is no WebGPU adapter', remedy);
  }
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  const device = await adapter.requestDevice({
    requiredFeatures: adapter.features.has('timestamp-query') ? ['timestamp-query'] : [],
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
  });
  const backend = await borrowGpu(device);
  return {
    ...backend,
    dispose() {
      backend.dispose();
      device.destroy();
    },
  };
}
