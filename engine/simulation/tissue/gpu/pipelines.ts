import code from '../../../../shaders/generated/tissue-wgsl.ts';
import { KERNELS } from '../backend.ts';
import type { PackedTissue } from '../packing/pack.ts';

const WORKGROUP_SIZES = [32, 64, 128, 256];

/** Returns a function that gives a model's pipelines, one a kernel, with workgroups as wide as its widest colour. */
export function pipelineCache(device: GPUDevice): (packed: PackedTissue) => readonly GPUComputePipeline[] {
  const module = device.createShaderModule({ code });
  const readOnly: GPUBufferBindingLayout = { type: 'read-only-storage' };
  const bindings: GPUBufferBindingLayout[] = [
    readOnly,
    readOnly,
    readOnly,
    { type: 'storage' },
    { type: 'uniform', hasDynamicOffset: true },
  ];
  const entries = bindings.map((buffer, binding) => ({ binding, visibility: GPUShaderStage.COMPUTE, buffer }));
  const layout = device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] });
  const bySize = new Map<number, GPUComputePipeline[]>();
  return ({ muscles }) => {
    const width = Math.max(...muscles.map((muscle) => muscle.width));
    const THREADS = WORKGROUP_SIZES.find((size) => size >= width) ?? Math.max(...WORKGROUP_SIZES);
    const compile = (entryPoint: string) =>
      device.createComputePipeline({ layout, compute: { module, entryPoint, constants: { THREADS } } });
    const pipelines = bySize.get(THREADS) ?? KERNELS.map(compile);
    bySize.set(THREADS, pipelines);
    return pipelines;
  };
}
