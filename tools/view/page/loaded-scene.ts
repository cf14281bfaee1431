import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { Box3, type Object3D, Vector3 } from 'three/webgpu';
import type { Character } from '../../../api/index.ts';
import { loadEmg } from '../../../api/load-emg.ts';
import { Runtime } from '../../../api/runtime.ts';
import { loadScene, type Scene, type SceneCharacter } from '../../../api/scene.ts';
import { LevelView } from '../../../api/three/index.ts';
import { Profiler } from '../../../engine/core/profiler.ts';
import { clipSeconds } from '../../../engine/simulation/motion/clip.ts';
import type { SceneOptions } from '../../cli/scene-options.ts';
import { Actor } from './actor.ts';
import { type DroppedFiles, pathOf, withDroppedFiles } from './dropped-files.ts';
import { disposeModel, loadModel } from './model.ts';
import { hideProgress, showProgress, showWarning } from './notices.ts';
import { ABLATIONS, type LoadOptions } from './options.ts';
import { remotePlatform } from './remote.ts';
import type { Viewport } from './viewport.ts';

/** Metres around the bones' centres, for flesh and for movement. */
const MARGIN = 0.15;
/** Seconds for which a clip that does not loop holds its last frame. */
const REST_BEFORE_REPLAY = 1;
const PROFILED_TICKS = 120;
/** A dropped clip has no controller, and what the command line said of another clip does not hold for it. */
const POSED = { skeleton: 'posed', controller: undefined, range: undefined, loop: undefined } as const;
const ASSISTED = { skeleton: 'assisted', controller: undefined } as const;

/** One scene, loaded and running. */
export class LoadedScene {
  /** The simulated time at which to pause, once. */
  pauseAt: number;
  readonly level: LevelView;
  private skinning: Promise<void> | undefined;

  static async load(
    chosen: LoadOptions,
    { device, renderer }: Pick<Viewport, 'device' | 'renderer'>,
    signal: AbortSignal,
  ): Promise<LoadedScene> {
    const { platform: served, overrides } = await remotePlatform(chosen.scene, device, signal);
    const { quality = overrides.quality, backend = overrides.backend, fat = overrides.fat } = chosen;
    const platform = withDroppedFiles(served, chosen);
    const animation = chosen.animation === undefined ? '' : `#${chosen.animation}`;
    const ablations = Object.fromEntries(ABLATIONS.flatMap((name) => (name in chosen ? [[name, chosen[name]]] : [])));
    const asked: SceneOptions = {
      ...overrides,
      ...(chosen.clip && { ...POSED, clip: pathOf(chosen, 'clip') + animation }),
      ...((chosen.assisted ?? overrides.skeleton === 'assisted') && ASSISTED),
      ...(chosen.assisted === false && overrides.skeleton === 'assisted' && { skeleton: 'posed' }),
      ...{ quality, backend, fat, tissue: overrides.tissue !== false && ablations },
    };
    const scene = await loadScene(platform, chosen.scene, asked, showWarning);
    const options = { ...asked, ...droppedCharacter(chosen, scene) };
    const model = options.character === undefined ? undefined : await loadModel(platform, options.character);
    // It always profiles, so that there are figures to show once it is paused.
    const runtime = new Runtime(platform, { onWarning: showWarning, profiler: new Profiler(PROFILED_TICKS) });
    try {
      const emg = await Promise.all(
        scene.characters.map((character) => (chosen.clip ? [] : loadEmg(platform, character, scene.file))),
      );
      const characters = await runtime.load(scene);
      const baselines = chosen.compare ? await runtime.load(scene) : [];
      for (const baseline of baselines) skinPlainly(runtime, baseline);
      const actors = characters.map(
        (character, i) =>
          new Actor(runtime.world, character, scene.characters[i].description.loads, emg[i], baselines[i]),
      );
      const loaded = new LoadedScene(scene, options, runtime, actors, model, renderer, await runtime.snapshot());
      if (model) await loaded.addSkins();
      signal.throwIfAborted();
      return loaded;
    } catch (error) {
      if (model) disposeModel(model);
      runtime.dispose();
      throw error;
    }
  }

  private constructor(
    readonly scene: Scene,
    readonly options: SceneOptions,
    readonly runtime: Runtime,
    readonly actors: readonly Actor[],
    private readonly model: Object3D | undefined,
    private readonly renderer: Viewport['renderer'],
    /** A snapshot of the start. */
    private readonly opening: Uint8Array,
  ) {
    this.level = new LevelView(runtime);
    this.pauseAt = options.seconds ?? Infinity;
  }

  get compares(): boolean {
    return this.actors[0].sides.length > 1;
  }

  /** Skins are made for the built-in human alone. */
  get takesSkin(): boolean {
    const isHuman = ({ description, anatomyFile }: SceneCharacter) =>
      description.figure.source === 'human' && !anatomyFile;
    return this.hasTissue && this.scene.characters.every(isHuman);
  }

  /** Puts on the user's character, or else the built-in skin. It takes some seconds, and is done once. */
  addSkins(): Promise<void> {
    const { model, options, renderer } = this;
    this.skinning ??= (async () => {
      showProgress(model ? `Fitting ${model.name}` : 'Making the skin');
      for (const layers of this.actors.flatMap((actor) => actor.sides)) {
        await layers.addSkin({ model: model && clone(model), map: options.characterMap, fat: options.fat, renderer });
      }
      hideProgress();
    })();
    return this.skinning;
  }

  /** Solved or learned. */
  get hasTissue(): boolean {
    return this.actors.some(({ character }) => character.quality);
  }

  /** Learned tissue has no muscles to draw, and shows only on a skin. */
  get isLearned(): boolean {
    return this.actors.some(({ character }) => character.quality === 'learned');
  }

  /** Goes back to the start, once every clip has come to its end. */
  replayIfOver(): void {
    const isOver = ({ motion: { target } }: SceneCharacter) =>
      !target.loop && this.runtime.time > clipSeconds(target) + REST_BEFORE_REPLAY;
    const isRecovering = this.actors.some(
      ({ character }) => character.skeleton === 'assisted' && character.state !== 'upright',
    );
    if (this.pauseAt === Infinity && !isRecovering && this.scene.characters.every(isOver))
      this.runtime.restore(this.opening);
  }

  centre(): Vector3 {
    return this.actors.reduce((sum, actor) => sum.add(actor.centre()), new Vector3()).divideScalar(this.actors.length);
  }

  bounds(): Box3 {
    const centres = this.actors.flatMap((actor) => actor.character.figure.bones.map((_, i) => actor.boneCentre(i)));
    const bounds = new Box3().setFromPoints(centres).expandByScalar(MARGIN);
    for (const { sides } of this.actors) sides[0].includeSkin(bounds);
    return bounds;
  }

  /** What is simulated, and where. */
  describe(): string {
    const { world, backend } = this.runtime;
    const muscles = this.actors.flatMap(({ character }) =>
      character.mesh ? world.components.Anatomy.body[character.entity].muscles : [],
    );
    if (this.isLearned) return 'Learned muscles, on the CPU';
    if (!backend) return 'Skeleton and line muscles only';
    const tets = muscles.reduce((sum, { lattice }) => sum + lattice.fill.length, 0);
    return `${muscles.length} muscles, ${tets.toLocaleString('en')} tets\n${backend.kind.toUpperCase()}: ${backend.adapter}`;
  }

  dispose(): void {
    for (const part of [...this.actors, this.level]) part.dispose();
    if (this.model) disposeModel(this.model);
    this.runtime.dispose();
  }
}

/** It stays from scene to scene, so it must not keep one that it does not fit from loading. */
function droppedCharacter(files: DroppedFiles, { characters, tissue }: Scene): SceneOptions {
  const character = pathOf(files, 'character');
  if (character === undefined) return {};
  const isWhole = ({ description: { figure }, anatomyFile }: SceneCharacter) =>
    figure.source === 'human' && figure.region === 'whole' && !anatomyFile;
  if (tissue.enabled && characters.every(isWhole)) return { character, characterMap: undefined };
  showWarning(`${character} is left out: it needs the whole built-in human, with tissue. Choose walk or follow.`);
  return {};
}

/** Switches its tissue off without the fade. */
function skinPlainly({ world }: Runtime, character: Character): void {
  if (!character.tissueEnabled) return;
  character.tissueEnabled = false;
  const { Anatomy, Learned } = world.components;
  if (character.quality === 'learned') Learned.presence[character.entity] = 0;
  else Anatomy.tissue[character.entity].presence = 0;
}
