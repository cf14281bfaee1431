import { InputError } from '../engine/core/errors.ts';
import type { GpuBackend } from '../engine/simulation/tissue/gpu/backend.ts';

/** A back end on a device that stays its owner's. */
export async function borrowGpu(device: GPUDevice): Promise<GpuBackend> {
  const { createGpuBackend } = await import('../engine/simulation/tissue/gpu/backend.ts');
  return createGpuBackend(device);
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
  return { ...(await borrowGpu(device)), dispose: () => device.destroy() };
}
