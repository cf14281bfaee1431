/** Dawn crashes the process if this is collected, so it lives as long as the module. */
let dawn: GPU | undefined;

export async function requestAdapter(options?: GPURequestAdapterOptions): Promise<GPUAdapter | null> {
  const webgpu = await import('webgpu');
  Object.assign(globalThis, webgpu.globals);
  dawn ??= webgpu.create(['disable-dawn-features=timestamp_quantization']);
  return dawn.requestAdapter({ powerPreference: 'high-performance', ...options });
}
