import { BufferAttribute, type Material, type Mesh, StreamDrawUsage } from 'three';
import { checkNumber } from '../arguments.ts';
import { patchGlsl } from './shading-glsl.ts';
import { type Patch, SHADING_ATTRIBUTE } from './shading-model.ts';

const MAX_STRENGTH = 4;

export const checkStrength = (strength: number): number => checkNumber('SkinView: shading', strength, 0, MAX_STRENGTH);

/** One number a vertex, from 0 to 1. */
interface ShadingValues {
  readonly effort: Float32Array;
  readonly groove: Float32Array;
}

/** Clones of a model share its materials, so each is patched once and restored by the last to leave. */
const patched = new WeakMap<Material, { users: number; undo: Map<Patch, () => void> }>();

/** Shows effort and grooves on meshes' own materials, and gives those back as they were. */
export class MuscleShading {
  private readonly patches = [patchGlsl];
  private readonly attributes: readonly BufferAttribute[];
  private readonly unhook: (() => void)[];
  private materials = new Set<Material>();
  private loading: Promise<void> | undefined;
  private scale = 1;

  /** The meshes' geometries must be the caller's own, as each gains an attribute. */
  constructor(
    private readonly meshes: readonly Mesh[],
    private readonly values: readonly ShadingValues[],
  ) {
    this.attributes = meshes.map(({ geometry }, index) => {
      const attribute = new BufferAttribute(new Float32Array(2 * values[index].effort.length), 2);
      geometry.setAttribute(SHADING_ATTRIBUTE, attribute.setUsage(StreamDrawUsage));
      return attribute;
    });
    this.unhook = meshes.map((mesh) => {
      const { onBeforeRender } = mesh;
      const hook: Mesh['onBeforeRender'] = (renderer, ...rest) => {
        void this.prepare(renderer);
        onBeforeRender.call(mesh, renderer, ...rest);
      };
      mesh.onBeforeRender = hook;
      return () => mesh.onBeforeRender === hook && Object.assign(mesh, { onBeforeRender });
    });
    this.upload();
    this.patchMaterials();
  }

  get strength(): number {
    return this.scale;
  }

  set strength(strength: number) {
    if (strength === this.scale) return;
    this.scale = strength;
    this.upload();
  }

  /**
   * The code for `WebGPURenderer` is fetched when one first draws the meshes, so that a WebGL page never loads it.
   * Await this beforehand to have the very first frame shaded, and its shaders compiled only once.
   */
  async prepare(renderer: object): Promise<void> {
    if (!('isWebGPURenderer' in renderer)) return;
    this.loading ??= import('./shading-nodes.ts').then(({ patchNodes }) => {
      this.patches.push(patchNodes);
      for (const material of this.materials) this.applyPatches(material);
    });
    await this.loading;
  }

  /** The strength goes into the vertices, so that a shared material knows nothing of one character. */
  upload(): void {
    for (const [index, attribute] of this.attributes.entries()) {
      const { effort, groove } = this.values[index];
      for (let vertex = 0; vertex < effort.length; vertex++) {
        attribute.array[2 * vertex] = this.scale * effort[vertex];
        attribute.array[2 * vertex + 1] = this.scale * groove[vertex];
      }
      attribute.needsUpdate = true;
    }
  }

  /** Follows a game that gives a mesh another material. */
  patchMaterials(wanted = new Set(this.meshes.flatMap(({ material }) => material))): void {
    for (const material of wanted) {
      if (this.materials.has(material)) continue;
      const state = patched.get(material) ?? { users: 0, undo: new Map() };
      state.users++;
      patched.set(material, state);
      this.applyPatches(material);
    }
    for (const material of this.materials) {
      const state = patched.get(material);
      if (wanted.has(material) || !state || --state.users > 0) continue;
      for (const undo of state.undo.values()) undo();
      patched.delete(material);
      material.needsUpdate = true;
    }
    this.materials = wanted;
  }

  dispose(): void {
    for (const unhook of this.unhook) unhook();
    this.patchMaterials(new Set());
  }

  private applyPatches(material: Material): void {
    const undo = patched.get(material)?.undo;
    for (const patch of this.patches) {
      if (!undo || undo.has(patch) || 'isShaderMaterial' in material) continue;
      undo.set(patch, patch(material));
      material.needsUpdate = true;
    }
  }
}
