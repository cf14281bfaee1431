import code from '../../../../shaders/generated/tissue-wgsl.ts';
import { KERNELS } from '../backend.ts';
import type { PackedTissue } from '../packing/pack.ts';

const WORKGROUP_SIZES = [32, 64, 128, 256];

/** As many lanes as the widest colour has tets, or as the device allows: 128 in compatibility mode. */
export function workgroupSize({ muscles }: PackedTissue, limit = Infinity): number {
  const allowed = WORKGROUP_SIZES.filter((size) => size <= limit);
  const width = Math.max(...muscles.map((muscle) => muscle.width));
  return allowed.find((size) => size >= width) ?? Math.max(...allowed);
}

/** Each model's pipelines, one a kernel. Models with the same size of workgroup share theirs. */
export class PipelineCache {
  readonly groupLayout: GPUBindGroupLayout;
  private readonly layout: GPUPipelineLayout;
  private readonly module: GPUShaderModule;
  private readonly compiling = new Map<number, Promise<unknown>>();
  private readonly compiled = new Map<number, readonly GPUComputePipeline[]>();

  constructor(private readonly device: GPUDevice) {
    const readOnly: GPUBufferBindingLayout = { type: 'read-only-storage' };
    const bindings: GPUBufferBindingLayout[] = [
      readOnly,
      readOnly,
      readOnly,
      { type: 'storage' },
      { type: 'uniform', hasDynamicOffset: true },
      readOnly,
    ];
    const entries = bindings.map((buffer, binding) => ({ binding, visibility: GPUShaderStage.COMPUTE, buffer }));
    this.groupLayout = device.createBindGroupLayout({ entries });
    this.layout = device.createPipelineLayout({ bindGroupLayouts: [this.groupLayout] });
    this.module = device.createShaderModule({ code });
  }

  /** Compiles in the background, so that `get` does not stall the device. */
  async compile(packed: PackedTissue): Promise<void> {
    const threads = this.threadsFor(packed);
    if (!this.compiling.has(threads)) {
      const pipelines = this.describe(threads).map((kernel) => this.device.createComputePipelineAsync(kernel));
      this.compiling.set(
        threads,
        Promise.all(pipelines).then((all) => this.compiled.set(threads, all)),
      );
    }
    await this.compiling.get(threads);
  }

  get(packed: PackedTissue): readonly GPUComputePipeline[] {
    const threads = this.threadsFor(packed);
    const pipelines =
      this.compiled.get(threads) ?? this.describe(threads).map((kernel) => this.device.createComputePipeline(kernel));
    this.compiled.set(threads, pipelines);
    return pipelines;
  }

  threadsFor(packed: PackedTissue): number {
    const { maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX } = this.device.limits;
    return workgroupSize(packed, Math.min(maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX));
  }

  private describe(THREADS: number): GPUComputePipelineDescriptor[] {
    const { layout, module } = this;
    return KERNELS.map((entryPoint) => ({ layout, compute: { module, entryPoint, constants: { THREADS } } }));
  }
}
