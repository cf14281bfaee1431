import { addComponent, type EntityId } from 'bitecs';
import type { JointMap } from '../engine/authoring/rig/roles.ts';
import { type Poses, restPoses } from '../engine/core/geometry/poses.ts';
import type { Body } from '../engine/simulation/anatomy/body.ts';
import { createRetargeter } from '../engine/simulation/anatomy/retarget.ts';
import type { SkinModel } from '../engine/simulation/skin/model.ts';
import type { Deform, Moment, Outfit, SkinMesh } from '../engine/simulation/skin/outfit.ts';
import { nodePlacer } from '../engine/simulation/skin/place-nodes.ts';
import type { TissueBackend } from '../engine/simulation/tissue/backend.ts';
import { Tissue, type TissueShape } from '../engine/simulation/tissue/tissue.ts';
import { checkNumber } from './arguments.ts';
import type { Character, Keeper } from './character.ts';
import { SKIN_RANGES } from './limits.ts';

export interface SkinOptions {
  /** A rigged humanoid of one's own. Left out, the built-in human gets a skin made to measure. */
  readonly model?: SkinModel;
  /** The model's joint names by VRM role, for those that are not found unaided. */
  readonly map?: JointMap;
  /** Metres of fat on the trunk, which blur the muscles' motion. They also thicken the built-in skin. */
  readonly fat?: number;
  /** 0 is plain skinning, 1 is as simulated, and more exaggerates. */
  readonly gain?: number;
}

/** Ticks for which tissue is held in a character's bind pose, to learn how it lies there. */
const SETTLE_TICKS = 15;

/** Characters with one outfit and one body share what ties the two together. */
const deforms = new WeakMap<Outfit, WeakMap<Body, Promise<Deform>>>();

/** An ordinary skinned model, whose vertices the muscles move before it is skinned. Its arrays are live. */
export class Skin {
  /** What it is in the bind pose. */
  readonly model: SkinModel;
  /** What to skin in place of the positions and normals of each of `model.meshes`. */
  readonly meshes: readonly SkinMesh[];
  /** Where to draw each of `model.nodes`, in the runtime's world. */
  readonly matrices: readonly Float64Array[];
  /** What `matrices` enlarge the model by, so that its legs are the figure's and its feet land where those do. */
  readonly scale: number;
  /** Grows whenever `meshes` change. */
  version = 0;
  /** Whether it is kept up to date. Clear it for a character that is out of sight. */
  drawn = true;
  private readonly entity: EntityId;
  private readonly retarget: (figurePoses: Poses, out: Poses) => void;
  private readonly placeNodes: ReturnType<typeof nodePlacer>;
  private readonly poses: Poses;
  private exaggeration = 1;
  private isPlain = true;
  private bound: { body: Body; deform: Deform; shape: TissueShape; poses: Poses } | undefined;
  /** A new body being bound, or a GPU's tissue being read. */
  private pending: Promise<void> | undefined;

  private constructor(
    private readonly character: Character,
    private readonly keeper: Keeper,
    /** @internal */
    readonly outfit: Outfit,
  ) {
    ({ model: this.model, scale: this.scale } = outfit);
    this.entity = character.entity;
    this.meshes = this.model.meshes.map(({ positions, normals }) => ({
      positions: positions.slice(),
      normals: normals?.slice(),
    }));
    this.matrices = outfit.restMatrices.map((matrix) => matrix.slice());
    this.retarget = createRetargeter(outfit, character.figure);
    this.placeNodes = nodePlacer(outfit);
    this.poses = restPoses(outfit.rig.bones.length);
  }

  /** @internal */
  static async put(character: Character, keeper: Keeper, outfit: Outfit, gain: number): Promise<Skin> {
    const skin = new Skin(character, keeper, outfit);
    skin.gain = gain;
    await skin.bind();
    const { Skins } = keeper.world.components;
    addComponent(keeper.world, character.entity, Skins);
    Skins.layers[skin.entity] = [...(Skins.layers[skin.entity] ?? []), skin];
    await skin.refresh();
    return skin;
  }

  /** 0 is plain skinning, 1 is as simulated, and more exaggerates. It shows from the next frame on. */
  get gain(): number {
    return this.exaggeration;
  }

  set gain(gain: number) {
    this.exaggeration = checkNumber(`${this.character.name}: gain`, gain, 0, SKIN_RANGES.gain.most);
  }

  /** Brings it up to date now: after a change of `gain` while time stands still, or to wait for a GPU's tissue. */
  async refresh(): Promise<void> {
    // The first round may only bind a new body.
    do {
      await this.pending;
      if (!this.character.alive) return;
      this.update();
    } while (this.needsBinding);
    await this.pending;
  }

  /** Takes it off its character. It is safe to call twice. */
  remove(): void {
    this.drawn = false;
    if (!this.character.alive) return;
    const { layers } = this.keeper.world.components.Skins;
    layers[this.entity] = layers[this.entity].filter((skin) => skin !== this);
  }

  /** @internal */
  update(): void {
    if (!this.drawn) return;
    const { components, blend } = this.keeper.world;
    const { Anatomy, Display } = components;
    this.retarget(Display.poses[this.entity], this.poses);
    this.placeNodes(this.poses, this.matrices);
    const tissue = Anatomy.tissue[this.entity];
    const { presence } = tissue;
    if (this.needsBinding) this.wait(() => this.bind());
    if (!this.bound || this.needsBinding || this.gain === 0 || presence === 0) return void this.showPlain();
    const { deform, shape, poses } = this.bound;
    const show = (moment: Moment) => {
      deform(moment, this.gain, this.meshes);
      this.isPlain = false;
      this.version++;
    };
    if (tissue.peekShape(blend, shape)) {
      Anatomy.retarget[this.entity](Display.poses[this.entity], poses);
      show({ shape, poses, presence });
      return;
    }
    this.wait(async () => {
      poses.set(Anatomy.poses[this.entity]);
      // A lost device is the runtime's to report.
      const read = await tissue.readShape().catch(() => undefined);
      if (read && this.gain > 0) show({ shape: read, poses, presence });
    });
  }

  private get needsBinding(): boolean {
    return this.drawn && this.bound?.body !== this.keeper.world.components.Anatomy.body[this.entity];
  }

  /** Does one thing at a time, so that a slow GPU is not asked faster than it answers. */
  private wait(start: () => Promise<void>): void {
    this.pending ??= start()
      .catch((error: Error) => {
        if (this.character.alive)
          this.keeper.warn(`the skin of "${this.character.name}" is taken off: ${error.message}`);
        this.remove();
      })
      .finally(() => {
        this.pending = undefined;
      });
  }

  private async bind(): Promise<void> {
    const { world } = this.keeper;
    const { Anatomy } = world.components;
    const [body, { packed }] = [Anatomy.body[this.entity], Anatomy.tissue[this.entity]];
    const settle = async (poses: Poses): Promise<TissueShape> => {
      const tissue = new Tissue(world.backend as TissueBackend, packed);
      tissue.settle(poses);
      for (let tick = 0; tick < SETTLE_TICKS; tick++) tissue.step(poses);
      return tissue.readShape().finally(() => tissue.dispose());
    };
    const ofOutfit = deforms.get(this.outfit) ?? new WeakMap<Body, Promise<Deform>>();
    const deform = ofOutfit.get(body) ?? this.outfit.bind(body, settle);
    deforms.set(this.outfit, ofOutfit.set(body, deform));
    const [positions, offsets] = [0, 1].map(() => new Float32Array(3 * packed.vertexCount));
    this.bound = { body, deform: await deform, shape: { positions, offsets }, poses: restPoses(body.rig.bones.length) };
  }

  private showPlain(): void {
    if (this.isPlain) return;
    for (const [index, { positions, normals = [] }] of this.model.meshes.entries()) {
      this.meshes[index].positions.set(positions);
      this.meshes[index].normals?.set(normals);
    }
    this.isPlain = true;
    this.version++;
  }
}
