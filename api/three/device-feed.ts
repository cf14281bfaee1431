import type { BufferAttribute, Mesh } from 'three';
import type { Skin } from '../skin.ts';
import { SHADING_ATTRIBUTE } from './shading-model.ts';

/** The part of a `WebGPURenderer` that knows its device, and the buffer that it has made for an attribute. */
interface Backend {
  readonly device?: GPUDevice;
  get(attribute: object): { buffer?: GPUBuffer };
}

const THREADS = 64;
/** Pairs each vertex's effort with its groove, as the shading attribute has them. */
const INTERLEAVE = /* wgsl */ `
  struct Layout { efforts: f32, grooves: f32, strength: f32 }
  @group(0) @binding(0) var<uniform> given: Layout;
  @group(0) @binding(1) var<storage> skin: array<f32>;
  @group(0) @binding(2) var<storage, read_write> pairs: array<vec2f>;
  @compute @workgroup_size(${THREADS}) fn interleave(@builtin(global_invocation_id) v: vec3u) {
    if (v.x >= arrayLength(&pairs)) { return; }
    pairs[v.x] = given.strength * vec2f(skin[u32(given.efforts) + v.x], skin[u32(given.grooves) + v.x]);
  }`;
const pipelines = new WeakMap<GPUDevice, GPUComputePipeline>();

/**
 * Copies a skin from the solver's buffer into the renderer's own vertex buffers, if both are on one device. Materials
 * need to know nothing of it, and skin those vertices as they would any.
 */
export class DeviceFeed {
  /** Set it before each frame. */
  isDue = false;
  private hasOtherRenderer = false;
  private scratch: { readonly given: GPUBuffer; readonly pairs: GPUBuffer } | undefined;
  private readonly unhook: (() => void)[];

  constructor(
    private readonly skin: Skin,
    private readonly meshes: readonly Mesh[],
    private readonly shading: () => number,
  ) {
    this.unhook = meshes.map((mesh) => {
      const { onBeforeRender } = mesh;
      const hook: Mesh['onBeforeRender'] = (renderer, ...rest) => {
        this.feed((renderer as { backend?: Backend }).backend);
        onBeforeRender.call(mesh, renderer, ...rest);
      };
      mesh.onBeforeRender = hook;
      return () => mesh.onBeforeRender === hook && Object.assign(mesh, { onBeforeRender });
    });
  }

  dispose(): void {
    for (const unhook of this.unhook) unhook();
    for (const buffer of Object.values(this.scratch ?? {})) buffer.destroy();
  }

  private feed(backend: Backend | undefined): void {
    const { skin } = this;
    const device = backend?.device;
    this.hasOtherRenderer ||= !device || device !== (skin.rendererDevice ?? device);
    skin.rendererDevice = this.hasOtherRenderer ? undefined : device;
    const source = skin.onDevice;
    if (!this.isDue || !source || !backend || source.device !== device) return;
    this.isDue = false;
    const commands = device.createCommandEncoder();
    const copy = (from: GPUBuffer, at: number, attribute: BufferAttribute | undefined) => {
      const to = attribute && backend.get(attribute).buffer;
      if (to) commands.copyBufferToBuffer(from, at, to, 0, attribute.array.byteLength);
    };
    const offsetOf = ({ byteOffset }: Float32Array) => byteOffset - source.layout[0].positions.byteOffset;
    const [{ effort: efforts, groove: grooves }] = source.layout;
    const pairs = this.interleave(commands, source, [offsetOf(efforts) / 4, offsetOf(grooves) / 4, this.shading()]);
    for (const [index, { positions, normals, effort }] of source.layout.entries()) {
      const attributes = this.meshes[index].geometry.attributes as Record<string, BufferAttribute | undefined>;
      copy(source.buffer, offsetOf(positions), attributes.position);
      if (normals) copy(source.buffer, offsetOf(normals), attributes.normal);
      copy(pairs, 2 * (effort.byteOffset - efforts.byteOffset), attributes[SHADING_ATTRIBUTE]);
    }
    device.queue.submit([commands.finish()]);
  }

  private interleave(commands: GPUCommandEncoder, source: NonNullable<Skin['onDevice']>, values: number[]): GPUBuffer {
    const { device, buffer, layout } = source;
    const count = layout.reduce((sum, { effort }) => sum + effort.length, 0);
    const pipeline =
      pipelines.get(device) ??
      device.createComputePipeline({
        layout: 'auto',
        compute: { module: device.createShaderModule({ code: INTERLEAVE }) },
      });
    pipelines.set(device, pipeline);
    this.scratch ??= {
      given: device.createBuffer({ size: 16, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST }),
      pairs: device.createBuffer({ size: 8 * count, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC }),
    };
    const { given, pairs } = this.scratch;
    device.queue.writeBuffer(given, 0, Float32Array.from(values));
    const entries = [given, buffer, pairs].map((buffer, binding) => ({ binding, resource: { buffer } }));
    const pass = commands.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(Math.ceil(count / THREADS));
    pass.end();
    return pairs;
  }
}
