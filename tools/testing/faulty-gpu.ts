import { type TestContext, vi } from 'vitest';
import { requestAdapter } from '../../api/node/dawn.ts';
import { skipWithout } from './needs.ts';

/** A device with the default limits, which lasts as long as the test. */
export async function openDevice(context: TestContext, options?: GPURequestAdapterOptions): Promise<GPUDevice> {
  const adapter =
    (await requestAdapter(options)) ?? skipWithout(context, 'needs a WebGPU adapter, such as a Vulkan driver');
  const device = await adapter.requestDevice({ requiredFeatures: ['timestamp-query'] });
  context.onTestFinished(() => device.destroy());
  return device;
}

/** Has the device claim lower limits. */
export function lowerLimits(device: GPUDevice, lower: Partial<GPUSupportedLimits>): void {
  const { limits } = device;
  const get = (_: object, name: keyof GPUSupportedLimits) => lower[name] ?? limits[name];
  Object.defineProperty(device, 'limits', { value: new Proxy({}, { get }), configurable: true });
}

/** Has the buffers that `refuses` picks fail as WebGPU says: each is invalid, and the error goes to the innermost scope for it. */
export function runOutOfMemory(device: GPUDevice, refuses: (buffer: GPUBufferDescriptor) => boolean): void {
  const [create, push, pop] = [
    device.createBuffer.bind(device),
    device.pushErrorScope.bind(device),
    device.popErrorScope.bind(device),
  ];
  const scopes: { filter: GPUErrorFilter; error?: GPUError }[] = [];
  vi.spyOn(device, 'pushErrorScope').mockImplementation((filter) => {
    scopes.push({ filter });
    return push(filter);
  });
  vi.spyOn(device, 'popErrorScope').mockImplementation(async () => {
    const error = scopes.pop()?.error;
    return (await pop()) ?? error ?? null;
  });
  vi.spyOn(device, 'createBuffer').mockImplementation((descriptor) => {
    if (!refuses(descriptor)) return create(descriptor);
    const scope = scopes.findLast(({ filter }) => filter === 'out-of-memory');
    if (!scope) throw new Error('No scope would catch this error.');
    scope.error = { message: 'no memory left' } as GPUError;
    push('validation');
    const invalid = create({ ...descriptor, usage: 0 });
    void pop();
    return invalid;
  });
}
