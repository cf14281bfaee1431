import type { BuildOptions } from '../engine/authoring/anatomy/build.ts';
import { once } from '../engine/core/once.ts';
import type { Disturbances } from '../engine/simulation/control/controller.ts';
import type { Player, Reflexes } from '../engine/simulation/modes.ts';
import type { Motion } from '../engine/simulation/motion/motion.ts';
import type { Figure } from '../engine/simulation/skeleton/figure.ts';
import { compileMultibody, type MultibodyModel } from '../engine/simulation/skeleton/multibody.ts';
import type { LearnedModel } from '../engine/simulation/skin/learned-model.ts';
import { type TissueSettings, tissueSettings } from '../engine/simulation/tissue/settings.ts';
import type { AnatomyModel } from '../engine/simulation/world.ts';
import type { LoadedController } from './load-controller.ts';
import type { Platform } from './platform.ts';
import { loadScene, type Scene, type SceneCharacter, type SceneOverrides } from './scene.ts';
import type { Workers } from './worker/workers.ts';

/** What a runtime has loaded. Each thing is loaded once, however many characters ask for it, and kept until `dispose`. */
export class Assets {
  private readonly scenes = new Map<string, Promise<Scene>>();
  private readonly multibodies = new Map<Figure, Promise<MultibodyModel>>();
  private readonly reflexSets = new Map<SceneCharacter, Promise<Reflexes>>();
  private readonly players = new Map<SceneCharacter, Promise<Player>>();
  private readonly givenClips = new WeakMap<Uint8Array, number>();
  private clipsGiven = 0;
  private readonly controllers = new Map<Motion, Map<string, Promise<LoadedController>>>();
  private readonly anatomies = new Map<string, Promise<AnatomyModel | undefined>>();
  private readonly learnedModels = new Map<string, Promise<LearnedModel>>();

  constructor(
    private readonly platform: Platform,
    private readonly onWarning: (message: string) => void,
    private readonly workers?: Workers,
  ) {}

  scene(name: string, overrides: SceneOverrides): Promise<Scene> {
    return once(this.scenes, JSON.stringify([name, { ...overrides, clip: this.clipKey(overrides.clip) }]), () =>
      loadScene(this.platform, name, overrides, this.onWarning),
    );
  }

  /** Undefined for a posed skeleton, which needs no MuJoCo. */
  physics({ figure, description }: SceneCharacter): Promise<MultibodyModel> | undefined {
    if (description.skeleton === 'posed') return undefined;
    return once(this.multibodies, figure, () => compileMultibody(figure));
  }

  reflexes(character: SceneCharacter): Promise<Reflexes> {
    return once(this.reflexSets, character, async () => {
      const model = await once(this.multibodies, character.figure, () => compileMultibody(character.figure));
      return { model, ...(await (await import('./load-reflexes.ts')).loadReflexes(this.platform, character)) };
    });
  }

  /** Undefined for a character that has no controller. */
  controller(character: SceneCharacter, planned: Disturbances): Promise<LoadedController> | undefined {
    const { controllerFile: file, motion } = character;
    if (!file || character.description.playable) return undefined;
    const ofMotion = this.controllers.get(motion) ?? new Map<string, Promise<LoadedController>>();
    this.controllers.set(motion, ofMotion);
    return once(ofMotion, file, async () =>
      (await import('./load-controller.ts')).loadController(this.platform, file, character, planned, this.onWarning),
    );
  }

  /** Undefined for a character that is not playable. */
  player(character: SceneCharacter): Promise<Player> | undefined {
    const { controllerFile: file, unloaded, description } = character;
    if (!file || !description.playable) return undefined;
    return once(this.players, character, async () =>
      (await import('./load-player.ts')).loadPlayer(this.platform, unloaded, file),
    );
  }

  /** Undefined for a character that has no anatomy. */
  anatomy(
    character: SceneCharacter,
    settings: Partial<TissueSettings>,
    { quality, onProgress }: Omit<BuildOptions, 'onWarning'>,
  ): Promise<AnatomyModel | undefined> {
    const key = JSON.stringify([character.anatomyFile, character.description.figure, quality, settings]);
    return once(this.anatomies, key, async () => {
      const { platform, workers, onWarning } = this;
      const { loadBody } = await import('./load-body.ts');
      const body = await loadBody(platform, character, { quality, onProgress, onWarning }, workers);
      if (!body) return undefined;
      const { packTissue } = workers ?? (await import('../engine/simulation/tissue/packing/pack.ts'));
      return { body, packed: await packTissue(body, tissueSettings(body.quality, settings)) };
    });
  }

  learned(character: SceneCharacter): Promise<LearnedModel> {
    const key = JSON.stringify([character.learnedFile, character.anatomyFile, character.description.figure]);
    return once(this.learnedModels, key, async () =>
      (await import('./load-learned.ts')).loadLearned(this.platform, character),
    );
  }

  dispose(): void {
    // Whoever asked for a model has been told of its failure.
    for (const model of this.multibodies.values()) model.then(({ compiled }) => compiled.delete()).catch(() => {});
    for (const kept of [
      this.scenes,
      this.multibodies,
      this.reflexSets,
      this.controllers,
      this.players,
      this.anatomies,
      this.learnedModels,
    ])
      kept.clear();
  }

  /** A clip in memory is the same as an earlier one if its bytes are the same array. */
  private clipKey(clip: SceneOverrides['clip']): unknown {
    if (typeof clip !== 'object') return clip;
    if (!this.givenClips.has(clip.bytes)) this.givenClips.set(clip.bytes, this.clipsGiven++);
    return [clip.name, this.givenClips.get(clip.bytes)];
  }
}
