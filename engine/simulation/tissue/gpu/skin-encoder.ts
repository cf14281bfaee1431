import code from '../../../../shaders/generated/skin-wgsl.ts';
import { ARGUMENT_QUADS, THREADS } from '../../../../shaders/skin-layout.ts';
import type { Address, Pass } from '../passes.ts';
import { uploadBuffer } from './buffers.ts';
import { UNIFORM_STRIDE } from './pool.ts';

export interface DeviceAddress {
  readonly buffer: GPUBuffer;
  readonly byteOffset: number;
}

/** A device's copy of one of a skin's memories. */
export interface Mirror {
  readonly memory: ArrayBuffer;
  readonly buffer: GPUBuffer;
  readonly group: GPUBindGroup;
}

/** What the host sends in a frame: each kernel's arguments, and the arrays that it has filled. */
interface Upload {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly buffer: GPUBuffer;
  readonly group: GPUBindGroup;
}

/** Turns a skin's passes into commands for the kernels of shaders/wgsl/skin. */
export class SkinEncoder {
  private readonly layouts: GPUBindGroupLayout[];
  private readonly pipelines = new Map<string, GPUComputePipeline>();
  private compiling: Promise<unknown> | undefined;

  constructor(private readonly device: GPUDevice) {
    const bindings: GPUBufferBindingLayout[] = [{ type: 'storage' }, { type: 'uniform', hasDynamicOffset: true }];
    this.layouts = bindings.map((buffer) =>
      device.createBindGroupLayout({ entries: [{ binding: 0, visibility: GPUShaderStage.COMPUTE, buffer }] }),
    );
  }

  /** Compiles in the background. It must come before `encode`. */
  async compile(): Promise<void> {
    const { device, layouts, pipelines } = this;
    if (!this.compiling) {
      const module = device.createShaderModule({ code });
      const layout = device.createPipelineLayout({ bindGroupLayouts: layouts });
      const compileOne = async ([, entryPoint]: RegExpMatchArray) =>
        pipelines.set(entryPoint, await device.createComputePipelineAsync({ layout, compute: { module, entryPoint } }));
      this.compiling = Promise.all([...code.matchAll(/@compute.*\s+fn (\w+)/g)].map(compileOne));
    }
    await this.compiling;
  }

  mirror(memory: ArrayBuffer): Mirror {
    const buffer = uploadBuffer(this.device, new Uint8Array(memory), GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC);
    return { memory, buffer, group: this.bind(0, { buffer }) };
  }

  /** @param last What this gave for the same skin's last frame, to use again. */
  encode(
    commands: GPUCommandEncoder,
    passes: readonly Pass[],
    mirrors: ReadonlyMap<number, Mirror>,
    state: DeviceAddress,
    last: Upload | undefined,
  ): Upload {
    const size = passes.reduce((sum, pass) => sum + uploadedBytes(pass), 0);
    const upload = last && last.bytes.length >= size ? last : this.createUpload(size);
    if (upload !== last) last?.buffer.destroy();
    const mirrorOf = (memory: number) => mirrors.get(memory) as Mirror;
    const find = ({ memory, at }: Address): [GPUBuffer, number] =>
      memory === undefined ? [state.buffer, state.byteOffset + at] : [mirrorOf(memory).buffer, at];
    let compute: GPUComputePassEncoder | undefined;
    let at = 0;
    for (const pass of passes) {
      if ('kernel' in pass) {
        new Float32Array(upload.bytes.buffer, at).set(pass.args);
        compute ??= commands.beginComputePass();
        compute.setPipeline(this.pipelines.get(pass.kernel) as GPUComputePipeline);
        compute.setBindGroup(0, mirrorOf(pass.memory).group);
        compute.setBindGroup(1, upload.group, [at]);
        if (pass.args[0] > 0) compute.dispatchWorkgroups(Math.ceil(pass.args[0] / THREADS));
      } else {
        compute?.end();
        compute = undefined;
        const { from, to, bytes } = pass;
        if (from instanceof Uint8Array) upload.bytes.set(from, at);
        const source = from instanceof Uint8Array ? ([upload.buffer, at] as const) : from && find(from);
        if (source) commands.copyBufferToBuffer(source[0], source[1], ...find(to), bytes);
        else commands.clearBuffer(...find(to), bytes);
      }
      at += uploadedBytes(pass);
    }
    compute?.end();
    this.device.queue.writeBuffer(upload.buffer, 0, upload.bytes);
    return upload;
  }

  private createUpload(size: number): Upload {
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const buffer = this.device.createBuffer({ size, usage });
    return { bytes: new Uint8Array(size), buffer, group: this.bind(1, { buffer, size: 16 * ARGUMENT_QUADS }) };
  }

  private bind(group: number, resource: GPUBufferBinding): GPUBindGroup {
    return this.device.createBindGroup({ layout: this.layouts[group], entries: [{ binding: 0, resource }] });
  }
}

function uploadedBytes(pass: Pass): number {
  if ('kernel' in pass) return UNIFORM_STRIDE;
  return pass.from instanceof Uint8Array ? UNIFORM_STRIDE * Math.ceil(pass.bytes / UNIFORM_STRIDE) : 0;
}
