import { addComponent, type EntityId, hasComponent } from 'bitecs';
import type { HostBone } from '../components/host.ts';
import type { JointMap } from '../engine/authoring/rig/roles.ts';
import { checkMask } from '../engine/authoring/skin/check-model.ts';
import type { Fit } from '../engine/authoring/skin/fit.ts';
import { InputError } from '../engine/core/errors.ts';
import { type Poses, restPoses } from '../engine/core/geometry/poses.ts';
import { createRetargeter } from '../engine/simulation/anatomy/retarget.ts';
import { fleshSourcesOf } from '../engine/simulation/flesh-sources.ts';
import { turnOf } from '../engine/simulation/queries.ts';
import type { Figure } from '../engine/simulation/skeleton/figure.ts';
import type { BoundModel, SkinMesh } from '../engine/simulation/skin/bound-model.ts';
import { HostJoints } from '../engine/simulation/skin/host-joints.ts';
import type { Look, SkinLayer } from '../engine/simulation/skin/layer.ts';
import type { SkinModel } from '../engine/simulation/skin/model.ts';
import { nodePlacer } from '../engine/simulation/skin/place-nodes.ts';
import type { FleshSource } from '../engine/simulation/world.ts';
import { checkNumber } from './arguments.ts';
import type { CharacterContext } from './character-context.ts';
import { SKIN_RANGES } from './limits.ts';

/** An array for each mesh, from 0 to 1 a vertex. A mesh without one keeps its own `mask`, or shows the whole effect. */
export type SkinMask = readonly (ArrayLike<number> | undefined)[];

export interface SkinOptions {
  /** A rigged humanoid of one's own. Left out, the built-in human gets a skin made to measure. */
  readonly model?: SkinModel;
  /** The model's joint names by VRM role, for those that are not found unaided. */
  readonly map?: JointMap;
  /** Metres of fat on the trunk, which jiggle and soften the muscles' relief. They also thicken the built-in skin. */
  readonly fat?: number;
  /** 0 is plain skinning, and 1 is as simulated. More enlarges effort, and nothing else. */
  readonly gain?: number;
  /** Scales the sway of fat and relaxed muscle: 0 is none, and 1 is as simulated. */
  readonly jiggle?: number;
  /** How much of the effect each vertex shows. */
  readonly mask?: SkinMask;
}

/** @internal What a skin needs of its character. */
export interface SkinOwner {
  readonly name: string;
  readonly entity: EntityId;
  readonly alive: boolean;
  readonly figure: Figure;
}

/** @internal Ties a skin to one kind of flesh. */
export type Bind = (source: FleshSource, look: Look) => Promise<{ layer: SkinLayer; fit: Fit }>;

/** An ordinary skinned model, whose vertices the muscles move before it is skinned. Its arrays are live. */
export class Skin {
  /** What it is in the bind pose. */
  readonly model: SkinModel;
  /** For each of `model.meshes`: the positions and normals to skin in place of its own, and values to shade it by. */
  readonly meshes: readonly SkinMesh[];
  /** Where to draw each of `model.nodes`, in the runtime's world. */
  readonly matrices: readonly Float64Array[];
  /** What `matrices` enlarge the model by, so that its legs are the figure's and its feet land where those do. */
  readonly scale: number;
  /** Grows whenever `meshes` change. */
  version = 0;
  /** Whether it is kept up to date. Clear it for a character that is out of sight. */
  drawn = true;
  /** @internal How the anatomy was last fitted to it. */
  fit!: Fit;
  /** @internal The device of a renderer that can draw from `onDevice`. `meshes` then wait for `refresh`. */
  rendererDevice: GPUDevice | undefined;
  /** @internal Where that renderer finds this frame's meshes: `buffer` holds them as `layout` lies in its own memory. */
  onDevice:
    | { readonly device: GPUDevice; readonly buffer: GPUBuffer; readonly layout: readonly SkinMesh[] }
    | undefined;
  private readonly entity: EntityId;
  private readonly retarget: (figurePoses: Poses, out: Poses) => void;
  private readonly placeNodes: ReturnType<typeof nodePlacer>;
  private readonly poses: Poses;
  private readonly look: { -readonly [Key in keyof Look]: Look[Key] };
  /** There are two while one kind of flesh gives way to another. */
  private readonly layers = new Map<FleshSource['key'], SkinLayer>();
  private readonly binding = new Map<FleshSource['key'], Promise<void>>();
  private knownSources: readonly FleshSource[] = [];
  private givenMask: SkinMask | undefined;
  private host: { readonly bones: readonly HostBone[]; readonly joints: HostJoints | undefined } | undefined;
  private isPlain = true;
  private turn: number | undefined;

  /** @internal */
  constructor(
    private readonly character: SkinOwner,
    private readonly context: CharacterContext,
    /** @internal */
    readonly boundModel: BoundModel,
    private readonly bind: Bind,
    { gain, jiggle, fat, mask }: Required<Pick<SkinOptions, 'gain' | 'jiggle' | 'fat'>> & Pick<SkinOptions, 'mask'>,
  ) {
    ({ model: this.model, scale: this.scale } = boundModel);
    this.entity = character.entity;
    this.look = { gain, jiggle, fat, masks: [], trust: 1 };
    this.mask = mask;
    this.meshes = this.model.meshes.map(({ positions, normals }) => ({
      positions: positions.slice(),
      normals: normals?.slice(),
      effort: new Float32Array(positions.length / 3),
      groove: new Float32Array(positions.length / 3),
    }));
    this.matrices = boundModel.restMatrices.map((matrix) => matrix.slice());
    this.retarget = createRetargeter(boundModel, character.figure);
    this.placeNodes = nodePlacer(boundModel);
    this.poses = restPoses(boundModel.rig.bones.length);
  }

  /** 0 is plain skinning, 1 is as simulated, and more enlarges effort. It shows from the next frame on. */
  get gain(): number {
    return this.look.gain;
  }

  set gain(gain: number) {
    this.look.gain = checkNumber(`${this.character.name}: gain`, gain, 0, SKIN_RANGES.gain.most);
  }

  /** Scales the sway of fat and relaxed muscle: 0 is none, and 1 is as simulated. */
  get jiggle(): number {
    return this.look.jiggle;
  }

  set jiggle(jiggle: number) {
    this.look.jiggle = checkNumber(`${this.character.name}: jiggle`, jiggle, 0, SKIN_RANGES.jiggle.most);
  }

  /** How much of the effect each vertex shows. It is copied, so set it again after changing it. */
  get mask(): SkinMask | undefined {
    return this.givenMask;
  }

  set mask(mask: SkinMask | undefined) {
    const { meshes } = this.model;
    const place = `${this.character.name}: mask`;
    if (mask !== undefined && (!Array.isArray(mask) || mask.length !== meshes.length)) {
      const problem = Array.isArray(mask) ? `it has ${mask.length} entries` : 'it is not an array of arrays';
      throw new InputError(place, problem, `Give an array for each of the model's ${meshes.length} meshes.`);
    }
    this.look.masks = meshes.map(({ positions, mask: own }, mesh) => {
      const given = mask?.[mesh] ?? undefined;
      if (given !== undefined) checkMask(given, positions.length / 3, `${place} of mesh ${mesh}`);
      return given ? Float32Array.from(given) : own;
    });
    this.givenMask = mask;
  }

  /** Brings it up to date now: after a change of `gain` while time stands still, or to wait for a GPU or a worker. */
  async refresh(): Promise<void> {
    if (!this.character.alive || !this.drawn) return;
    await Promise.all(this.sources.map((source) => this.prepareQuietly(source)));
    this.turn = undefined;
    if (this.character.alive) this.update();
    const runners = [...this.layers.values()].flatMap(({ flesh }) => flesh.runner ?? []);
    await Promise.all(runners.map((runner) => runner.catchUp()));
    this.turn = undefined;
    if (this.character.alive && runners.length > 0) this.update(true);
  }

  /** Takes it off its character. It is safe to call twice. */
  remove(): void {
    this.drawn = false;
    for (const { flesh } of this.layers.values()) flesh.dispose?.();
    if (!this.character.alive) return;
    const { layers } = this.context.world.components.Skins;
    layers[this.entity] = layers[this.entity].filter((skin) => skin !== this);
  }

  /** @internal */
  async putOn(): Promise<void> {
    await Promise.all(this.sources.map((source) => this.prepare(source)));
    const { world } = this.context;
    addComponent(world, this.character.entity, world.components.Skins);
    world.components.Skins.layers[this.entity] = [...(world.components.Skins.layers[this.entity] ?? []), this];
    await this.refresh();
  }

  /** @internal Ties it to flesh that its character has, or is about to have. */
  prepare(source: FleshSource): Promise<void> {
    const binding =
      this.binding.get(source.key) ??
      this.bind(source, this.look).then(({ layer, fit }) => {
        this.layers.set(source.key, layer);
        this.fit = fit;
      });
    this.binding.set(source.key, binding);
    return binding;
  }

  /** @internal */
  step(): void {
    const poses = this.context.world.components.Skeleton.poses[this.entity];
    for (const layer of this.layers.values()) {
      if (layer.flesh.presence > 0) layer.step(poses);
      else layer.reset();
    }
  }

  /** @internal */
  reset(): void {
    for (const layer of this.layers.values()) layer.reset();
  }

  /** @internal @param hasCaughtUp Whether what runs elsewhere has been drawn for this moment, and has come back. */
  update(hasCaughtUp = false): void {
    if (!this.drawn) return;
    const { components, blend } = this.context.world;
    this.retarget(components.Display.poses[this.entity], this.poses);
    this.look.trust = this.hostJoints()?.pose(this.poses) ?? 1;
    this.placeNodes(this.poses, this.matrices);
    if (!this.isDue()) return;
    let shown = 0;
    this.onDevice = undefined;
    const { sources } = this;
    for (const source of sources) {
      const layer = this.layers.get(source.key);
      if (!layer) this.prepareQuietly(source);
      if (!layer || this.gain === 0 || layer.flesh.presence === 0) continue;
      const { runner } = layer.flesh;
      const target = runner?.onDevice?.device === this.rendererDevice ? runner?.onDevice : undefined;
      // Two kinds of flesh are added up here, so both must come back.
      const staysOnDevice = !!target && sources.length === 1;
      const meshes = hasCaughtUp && runner?.arrived ? layer.meshes : layer.draw(this.poses, blend, !staysOnDevice);
      if (target && (staysOnDevice || !meshes)) this.onDevice = { ...target, layout: layer.deformer.meshes };
      if (meshes) this.show(meshes, shown++ > 0);
    }
    if (this.onDevice && shown === 0) return;
    if (shown === 0 && !this.isPlain) this.show(this.model.meshes, false);
    this.isPlain = shown === 0;
  }

  /** @internal Whether physics has its bones, or is still handing them back, so that they are not where a host put them. */
  get isPhysical(): boolean {
    const { world } = this.context;
    const { Handover, Skins, Tracker } = world.components;
    const isWorn = Skins.layers[this.entity]?.includes(this);
    return isWorn && (hasComponent(world, this.entity, Tracker) || hasComponent(world, this.entity, Handover));
  }

  private hostJoints(): HostJoints | undefined {
    if (this.isPhysical) return undefined;
    const bones: readonly HostBone[] | undefined = this.context.world.components.Host.bones[this.entity];
    if (bones !== this.host?.bones) this.host = bones && { bones, joints: HostJoints.find(this.boundModel, bones) };
    return this.host?.joints;
  }

  /** A character that skips ticks has its vertices moved in the first frame of each of its turns. */
  private isDue(): boolean {
    const { components, tick } = this.context.world;
    const period = components.Display.period[this.entity];
    const [last, turn] = [this.turn, Math.floor((tick - 1 + turnOf(this.entity)) / period)];
    this.turn = turn;
    return period === 1 || turn !== last;
  }

  private get sources(): readonly FleshSource[] {
    this.knownSources = fleshSourcesOf(this.context.world, this.entity, this.knownSources);
    return this.knownSources;
  }

  private prepareQuietly(source: FleshSource): Promise<void> {
    return this.prepare(source).catch((error: Error) => {
      if (this.character.alive && this.drawn) {
        this.context.warn(`the skin of "${this.character.name}" is taken off: ${error.message}`);
      }
      this.remove();
    });
  }

  /** @param adds Whether the meshes' effect goes on top of the one that is shown, or takes its place. */
  private show(meshes: readonly Partial<SkinMesh>[], adds: boolean): void {
    for (const [index, mesh] of meshes.entries()) {
      const plain: Partial<SkinMesh> = this.model.meshes[index];
      for (const name of ['positions', 'normals', 'effort', 'groove'] as const) {
        const [out, values, rest] = [this.meshes[index][name], mesh[name], plain[name]];
        if (!out || !values) out?.fill(0);
        else if (!adds) out.set(values);
        else for (let i = 0; i < out.length; i++) out[i] += values[i] - (rest ? rest[i] : 0);
      }
    }
    this.version++;
  }
}
