import {
  Fn,
  int,
  ivec2,
  normalLocal,
  texture,
  textureLoad,
  uniform,
  uv,
  varying,
  vec2,
  vec3,
  vertexIndex,
} from 'three/tsl';
import { ExternalTexture, FloatType, MeshStandardNodeMaterial, NearestFilter } from 'three/webgpu';
import type { ColourRamp } from './colour-ramp.ts';

/** In texels, of which a vertex takes two. */
const WIDTH = 2048;
const ROW_BYTES = 16 * WIDTH;

/**
 * The solver's vertices as a texture on its own device. three.js takes a foreign texture but no foreign buffer,
 * so each frame makes one copy, which never leaves the GPU.
 */
export class SolverTexture {
  private readonly target: GPUTexture;
  private readonly external: ExternalTexture;
  private readonly texels: number;

  constructor(
    private readonly device: GPUDevice,
    vertexCount: number,
  ) {
    this.texels = 2 * vertexCount;
    this.target = device.createTexture({
      size: [WIDTH, Math.floor(this.texels / WIDTH) + 1],
      format: 'rgba32float',
      usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.TEXTURE_BINDING,
    });
    this.external = new ExternalTexture(this.target);
    this.external.type = FloatType;
    this.external.minFilter = this.external.magFilter = NearestFilter;
  }

  createMaterial(ramp: ColourRamp): MeshStandardNodeMaterial {
    const first = int(vertexIndex).mul(2);
    const read = (texel: number) => textureLoad(this.external, ivec2(first.mod(WIDTH).add(texel), first.div(WIDTH)));
    const [positionAndStrain, normalAndActivation] = [read(0), read(1)];
    const level = uniform(ramp.gains).dot(vec3(positionAndStrain.w, normalAndActivation.w, 1));
    const material = new MeshStandardNodeMaterial();
    material.positionNode = Fn(() => {
      normalLocal.assign(normalAndActivation.xyz);
      return positionAndStrain.xyz;
    })();
    material.colorNode = texture(ramp.texture, vec2(varying(level), uv().y));
    return material;
  }

  copy(buffer: GPUBuffer, offset: number): void {
    const wholeRows = Math.floor(this.texels / WIDTH);
    const encoder = this.device.createCommandEncoder();
    const copyRows = (first: number, count: number, width: number) =>
      encoder.copyBufferToTexture(
        { buffer, offset: offset + first * ROW_BYTES, bytesPerRow: ROW_BYTES },
        { texture: this.target, origin: [0, first] },
        [width, count],
      );
    copyRows(0, wholeRows, WIDTH);
    copyRows(wholeRows, 1, this.texels % WIDTH);
    this.device.queue.submit([encoder.finish()]);
  }

  /** Without this, the mistake would show as a flood of WebGPU validation errors. */
  checkRenderer(renderer: object): void {
    if ((renderer as { backend?: { device?: GPUDevice } }).backend?.device === this.device) return;
    throw new Error(
      "The tissue runs on a GPU device that is not this renderer's. " +
        "Give both the same `device`, or give `createRuntime` the option `backend: 'cpu'`.",
    );
  }

  dispose(): void {
    this.external.dispose();
    this.target.destroy();
  }
}
