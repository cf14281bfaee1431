import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  MeshStandardMaterial,
  Sphere,
  Vector3,
} from 'three';
import type { MeshStandardNodeMaterial } from 'three/webgpu';
import type { CharacterMesh } from '../character-mesh.ts';
import { type Colouring, ColourRamp, rampRow } from './colour-ramp.ts';
import { SolverTexture } from './solver-texture.ts';

/** Where `CharacterMesh.vertices` keeps each thing, in floats. */
export const VERTEX = { position: 0, strain: 3, normal: 4, activation: 7, stride: 8 };
const ROUGHNESS = 0.42;

/** All of a character's muscles in one draw call. */
export class MuscleMesh extends Mesh<BufferGeometry, MeshStandardMaterial | MeshStandardNodeMaterial> {
  private readonly ramp = new ColourRamp();
  /** The solver's own memory on the CPU. On a GPU it is all zeros, and the material reads `onGpu` instead. */
  private readonly vertices: InterleavedBuffer;
  private readonly onGpu: SolverTexture | undefined;
  private readonly uv: BufferAttribute;
  private highlighted: string | undefined;

  constructor(private readonly source: CharacterMesh) {
    const { vertices, vertexCount } = source;
    super(new BufferGeometry(), new MeshStandardMaterial());
    const length = VERTEX.stride * vertexCount;
    const floats = 'floats' in vertices ? vertices.floats.subarray(0, length) : new Float32Array(length);
    this.vertices = new InterleavedBuffer(floats, VERTEX.stride);
    this.uv = new BufferAttribute(new Float32Array(2 * vertexCount), 2);
    this.geometry
      .setIndex(joinTriangles(source))
      .setAttribute('position', new InterleavedBufferAttribute(this.vertices, 3, VERTEX.position))
      .setAttribute('normal', new InterleavedBufferAttribute(this.vertices, 3, VERTEX.normal))
      .setAttribute('uv', this.uv);
    this.geometry.boundingSphere = reach(source);
    if ('floats' in vertices) {
      this.material.map = this.ramp.texture;
    } else {
      const onGpu = new SolverTexture(vertices.device, vertexCount);
      this.onGpu = onGpu;
      this.material = onGpu.createMaterial(this.ramp);
      this.onBeforeRender = this.onBeforeShadow = (renderer) => onGpu.checkRenderer(renderer);
    }
    this.material.roughness = ROUGHNESS;
    this.castShadow = this.receiveShadow = true;
    this.writeRows();
  }

  update(colouring: Colouring, highlighted: string | undefined): void {
    const { vertices, origin } = this.source;
    this.position.fromArray(origin);
    this.ramp.paint(colouring);
    if (highlighted !== this.highlighted) {
      this.highlighted = highlighted;
      this.writeRows();
    }
    if ('floats' in vertices) this.upload(vertices.floats);
    else this.onGpu?.copy(vertices.buffer, vertices.byteOffset);
  }

  override dispose(): void {
    for (const owned of [this.geometry, this.material, this.ramp.texture, this.onGpu]) owned?.dispose();
    super.dispose();
  }

  private upload(floats: Float32Array): void {
    const { x, y, z } = this.ramp.gains;
    const { array, count } = this.uv;
    for (let vertex = 0, at = 0; vertex < count; vertex++, at += VERTEX.stride) {
      array[2 * vertex] = x * floats[at + VERTEX.strain] + y * floats[at + VERTEX.activation] + z;
    }
    this.vertices.needsUpdate = this.uv.needsUpdate = true;
  }

  private writeRows(): void {
    for (const { name, first, count, tendon } of this.source.muscles) {
      for (let i = 0; i < count; i++) this.uv.setY(first + i, rampRow(tendon[i], name === this.highlighted));
    }
    this.uv.needsUpdate = true;
  }
}

function joinTriangles({ muscles }: CharacterMesh): BufferAttribute {
  const joined = new Uint32Array(muscles.reduce((sum, { triangles }) => sum + triangles.length, 0));
  let next = 0;
  for (const { first, triangles } of muscles) for (const corner of triangles) joined[next++] = first + corner;
  return new BufferAttribute(joined, 1);
}

/** Holds the muscles in any pose, as none gets further from their origin than the skeleton is long. */
function reach({ bones }: CharacterMesh): Sphere {
  const bounds = new Box3();
  for (const { positions } of bones) bounds.union(new Box3().setFromArray(positions));
  return new Sphere(new Vector3(), bounds.getSize(new Vector3()).length());
}
