import {
  BufferAttribute,
  Group,
  type Material,
  Matrix4,
  type Object3D,
  type SkinnedMesh,
  StreamDrawUsage,
} from 'three';
import { InputError } from '../../engine/core/errors.ts';
import { NodePoser } from '../../engine/simulation/skin/node-poser.ts';
import type { Character } from '../character.ts';
import type { Skin, SkinOptions } from '../skin.ts';
import { DeviceFeed } from './device-feed.ts';
import { checkStrength, MuscleShading } from './muscle-shading.ts';
import { shareGeometry } from './share-geometry.ts';
import { createObjects, findObjects, type Objects, readModel } from './skin-model.ts';

export interface SkinViewOptions extends Omit<SkinOptions, 'model'> {
  /** A rigged humanoid: a `SkinnedMesh`, or anything that holds some, such as a glTF's `scene`. */
  readonly model?: Object3D;
  /** True if the game poses and places the model itself, as for `character.follow`. Only its vertices are then moved. */
  readonly animated?: boolean;
  /** How strongly effort and grooves are shaded: 1 by default, and up to 4. `false` leaves the materials untouched. */
  readonly shading?: number | false;
  /** A `WebGPURenderer`'s shading is fetched when that first draws the view. Name it here to have it in the first frame. */
  readonly renderer?: object;
  /** A renderer on the tissue's own GPU device needs no arrays. True keeps them live all the same, as for ray casts. */
  readonly readBack?: boolean;
}

const local = new Matrix4();
const scratch = new Float64Array(16);

/** The built-in skin, or a model of one's own, over a character's muscles. It keeps itself up to date. */
export class SkinView extends Group {
  /** What is drawn, with its materials. */
  readonly meshes: readonly SkinnedMesh[];
  private readonly poser: NodePoser | undefined;
  /** What `dispose` does, to free what this made and to put back what it changed. */
  private readonly undo: (() => void)[] = [];
  private muscleShading: MuscleShading | undefined;
  private feed: DeviceFeed | undefined;
  private version = -1;
  /** Whether it was this that cleared `skin.drawn`, on being hidden. If the game did, only the game sets it again. */
  private isSuspended = false;

  /** Unless it is `animated`, a model becomes this view's child, in the runtime's world space. */
  static async create(character: Character, options: SkinViewOptions = {}): Promise<SkinView> {
    const { model, animated, shading = 1, renderer, readBack, ...skinOptions } = options;
    if (shading !== false) checkStrength(shading);
    const given = model && findObjects(model);
    const skin = await character.addSkin({ ...skinOptions, model: given && readModel(given) });
    const view = new SkinView(character, skin, given ?? createObjects(skin.model), !given, !!given && !!animated);
    if (!readBack) view.feed = new DeviceFeed(skin, view.meshes, () => view.shading);
    if (shading !== false) view.shading = shading;
    if (renderer) await view.muscleShading?.prepare(renderer);
    return view;
  }

  private constructor(
    readonly character: Character,
    readonly skin: Skin,
    private readonly objects: Objects,
    isOwn: boolean,
    isAnimated: boolean,
  ) {
    super();
    this.name = character.name;
    this.meshes = objects.meshes;
    for (const [index, mesh] of this.meshes.entries()) {
      const { positions, normals } = skin.meshes[index];
      // With `DynamicDrawUsage`, WebGPURenderer would upload them in every frame, changed or not.
      const live = (values: Float32Array) => new BufferAttribute(values, 3).setUsage(StreamDrawUsage);
      const { geometry, frustumCulled } = mesh;
      const own = shareGeometry(geometry).setAttribute('position', live(positions));
      if (normals) own.setAttribute('normal', live(normals));
      mesh.geometry = own;
      // Its bounds are those of the bind pose, which its bones will leave behind.
      mesh.frustumCulled &&= isAnimated;
      this.undo.push(() => {
        for (const made of isOwn ? [own, mesh.material as Material, mesh.skeleton] : [own]) made.dispose();
        Object.assign(mesh, { geometry, frustumCulled });
      });
    }
    if (isAnimated) return;
    this.poser = new NodePoser(skin.boundModel);
    for (const root of objects.roots) {
      const { parent } = root;
      this.undo.push(() => (parent ? parent.add(root) : root.removeFromParent()));
      this.add(root);
    }
    for (const node of this.poser.placed) {
      const { position, quaternion, scale, matrix } = objects.nodes[node];
      const before = matrix.clone();
      this.undo.push(() => matrix.copy(before).decompose(position, quaternion, scale));
      this.pose(this.poser, node);
    }
  }

  /** How strongly effort and grooves are shaded: 0 is not at all, 1 is natural, and up to 4 exaggerates. */
  get shading(): number {
    return this.muscleShading?.strength ?? 0;
  }

  set shading(strength: number) {
    checkStrength(strength);
    if (this.undo.length === 0) return;
    this.muscleShading ??= new MuscleShading(this.meshes, this.skin.meshes);
    this.muscleShading.strength = strength;
  }

  /** A renderer calls this before each frame. */
  override updateMatrixWorld(force?: boolean): void {
    if (this.character.alive && this.undo.length > 0) this.update();
    else this.release();
    super.updateMatrixWorld(force);
  }

  /** A copy of a model that holds one would draw this character's vertices, whatever its own pose. */
  override clone(): never {
    throw new InputError(
      this.name,
      'a model with muscles cannot be cloned',
      'Clone it first, and give each copy its own.',
    );
  }

  /** Takes the skin off, gives a model back as it came, and leaves its scene. The character lives on. */
  override dispose(): void {
    this.release();
    this.removeFromParent();
    super.dispose();
  }

  private update(): void {
    const { skin, poser } = this;
    if (this.visible ? this.isSuspended : skin.drawn) {
      skin.drawn = this.visible;
      this.isSuspended = !this.visible;
    }
    if (!skin.drawn) return;
    if (poser) for (const node of poser.moving) this.pose(poser, node);
    this.muscleShading?.patchMaterials();
    if (this.feed && skin.onDevice) {
      [this.feed.isDue, this.version] = [true, -1];
      return;
    }
    if (skin.version === this.version) return;
    this.version = skin.version;
    this.muscleShading?.upload();
    for (const { geometry } of this.meshes) {
      const { position, normal = position } = geometry.attributes;
      position.needsUpdate = normal.needsUpdate = true;
    }
  }

  private pose(poser: NodePoser, node: number): void {
    const { position, quaternion, scale, matrix } = this.objects.nodes[node];
    matrix.copy(local.fromArray(poser.local(node, this.skin.matrices, scratch))).decompose(position, quaternion, scale);
  }

  private release(): void {
    this.skin.remove();
    this.muscleShading?.dispose();
    this.feed?.dispose();
    this.muscleShading = this.feed = undefined;
    for (const undo of this.undo.splice(0)) undo();
  }
}
