import { query } from 'bitecs';
import { Clock } from '../engine/core/clock.ts';
import { hashBytes } from '../engine/core/hash.ts';
import type { Profiler } from '../engine/core/profiler.ts';
import { type Place, runSchedule, withoutSystem, withSystem } from '../engine/core/schedule.ts';
import { TICKS_PER_SECOND, wholeActions } from '../engine/core/time.ts';
import { readSnapshot, writeSnapshot } from '../engine/formats/snapshot-file.ts';
import { levelBytes } from '../engine/simulation/level/snapshot.ts';
import { placeMotion } from '../engine/simulation/motion/motion.ts';
import { loadWorld, saveWorld } from '../engine/simulation/snapshot.ts';
import { spawnCharacter } from '../engine/simulation/spawn.ts';
import { replaceAnatomy, spawnAnatomy } from '../engine/simulation/spawn-anatomy.ts';
import type { Quality } from '../engine/simulation/tissue/quality.ts';
import { type AnatomyModel, createWorld, type Schedule, type System, type World } from '../engine/simulation/world.ts';
import { FRAME_SCHEDULE, SCHEDULE } from '../systems/schedule.ts';
import { checkNumber } from './arguments.ts';
import { Assets } from './assets.ts';
import { type BackendInfo, BackendManager } from './backend-manager.ts';
import { Character } from './character.ts';
import type { Collider, ColliderOptions } from './collider.ts';
import { LevelHandles } from './level.ts';
import {
  checkRuntimeOptions,
  checkSpawnOptions,
  type Fault,
  type RuntimeOptions,
  type SpawnOptions,
} from './options.ts';
import type { Platform } from './platform.ts';
import { overrideTissue, type Scene, type SceneCharacter } from './scene.ts';
import { StageTimer } from './stage-timer.ts';

type Placement = Pick<SpawnOptions, 'position' | 'heading' | 'start' | 'onProgress'>;

/** A world of characters, and the systems that step it. The host owns the loop. */
export class Runtime {
  /** The bitecs world. Its `components` hold every character's state. */
  readonly world: World = createWorld();
  private readonly level = new LevelHandles(this.world);
  private readonly assets: Assets;
  private readonly backends: BackendManager;
  private readonly clock = new Clock();
  private readonly stageTimer = new StageTimer();
  private readonly warn: (message: string) => void;
  private readonly report: (fault: Fault) => void;
  private systems = SCHEDULE;
  private cast: readonly Character[] = [];
  private watcher: Profiler | undefined;
  /** Unlike the world's tick, it never goes back. */
  private ticksRun = 0;
  private disposed = false;

  /** @internal */
  constructor(platform: Platform, options: RuntimeOptions = {}) {
    checkRuntimeOptions(options);
    this.warn = options.onWarning ?? ((message) => console.warn(`fascicle: ${message}`));
    this.report = options.onFault ?? (({ message }) => this.warn(message));
    this.watcher = options.profiler;
    this.assets = new Assets(platform, this.warn);
    this.backends = new BackendManager(this.world, platform, options, (cause) => this.restartTissue(cause));
  }

  /** In the order in which they were spawned. A spawn or despawn leaves a list that was read earlier as it was. */
  get characters(): readonly Character[] {
    return this.cast;
  }

  /** The level, in the order in which it was added. */
  get colliders(): readonly Collider[] {
    return this.level.all;
  }

  /** The plane at y = 0 that every runtime starts with. It can be moved or removed, as any collider can. */
  get floor(): Collider {
    return this.level.floor;
  }

  /** Simulated seconds. */
  get time(): number {
    return this.world.tick / TICKS_PER_SECOND;
  }

  /** Where the tissue runs, once any has been spawned. */
  get backend(): BackendInfo | undefined {
    return this.backends.info;
  }

  /** The systems of one tick, in order. */
  get schedule(): Schedule {
    return this.systems;
  }

  /** Is told the time of every system. Set it at any time; without one, nothing is timed. */
  get profiler(): Profiler | undefined {
    return this.watcher;
  }

  set profiler(profiler: Profiler | undefined) {
    this.watcher = profiler;
    this.stageTimer.restart(this.world.backend);
  }

  /**
   * Adds a scene's first character. What it needs is loaded once, and shared with later ones.
   * @param scene The name of a shipped scene, such as `walk`, or the path or URL of a scene file.
   */
  async spawn(scene: string | URL, options: SpawnOptions = {}): Promise<Character> {
    const loaded = await this.loadScene(scene, options);
    return (await this.load({ ...loaded, characters: loaded.characters.slice(0, 1) }, options))[0];
  }

  /** Adds all of a scene's characters, or none if any fails to load. */
  async spawnAll(scene: string | URL, options: SpawnOptions = {}): Promise<Character[]> {
    return this.load(await this.loadScene(scene, options), options);
  }

  /** Adds a part to the level, which every character meets from the next tick on. */
  addCollider(options: ColliderOptions): Collider {
    this.checkAlive();
    return this.level.add(options);
  }

  /** @internal */
  async load(
    scene: Scene,
    { position = [0, 0], heading = 0, start, onProgress }: Placement = {},
  ): Promise<Character[]> {
    const ready = [];
    for (const source of scene.characters) {
      this.checkAlive();
      const [networks, physics] = await Promise.all([
        this.assets.controller(source, scene.training),
        this.assets.physics(source),
      ]);
      const anatomy = scene.tissue.enabled
        ? await this.loadAnatomy(scene, source, scene.quality, onProgress)
        : undefined;
      ready.push({ source, networks, physics, anatomy });
    }
    const release = await this.backends.reserve(ready.flatMap(({ anatomy }) => anatomy?.packed ?? []));
    if (this.disposed) release();
    this.checkAlive();
    const spawned = ready.map(({ source, networks, physics }) => {
      const {
        name,
        position: [x, z],
      } = source.description;
      const played = wholeActions(start ?? source.description.start);
      const motion = placeMotion(source.motion, [x + position[0], z + position[1]], played / TICKS_PER_SECOND);
      const entity = spawnCharacter(this.world, {
        name,
        figure: source.figure,
        motion,
        heading,
        played,
        physics,
        networks,
        revision: scene.physicsRevision,
      });
      const character: Character = new Character(entity, {
        world: this.world,
        source,
        steers: networks?.steers ?? true,
        warn: this.warn,
        loadAnatomy: (quality, progress) => this.loadAnatomy(scene, source, quality, progress),
        present: () => this.present(),
        onDespawn: () => {
          this.cast = this.cast.filter((other) => other !== character);
        },
      });
      return character;
    });
    try {
      for (const [i, { anatomy }] of ready.entries()) if (anatomy) spawnAnatomy(this.world, spawned[i].entity, anatomy);
    } catch (error) {
      // The back end has run out of room.
      for (const character of spawned) character.despawn();
      throw error;
    } finally {
      release();
    }
    this.cast = [...this.cast, ...spawned];
    this.level.addScene(scene, position, heading, spawned[0].jointPosition());
    this.stageTimer.restart(this.world.backend);
    return spawned;
  }

  /**
   * Moves time on by a frame's length, in fixed ticks of 1/60 s, and blends what is drawn between the last two.
   * It runs at most four ticks, and drops the rest of a long pause.
   * @returns How many ticks it ran.
   */
  advance(seconds: number): number {
    this.checkAlive();
    if (checkNumber('advance', seconds) <= 0) return 0;
    const ticks = this.clock.advance(seconds);
    this.runFrame(ticks);
    return ticks;
  }

  /** Runs exactly one tick, and shows its end. */
  step(): void {
    this.checkAlive();
    this.clock.align();
    this.runFrame(1);
  }

  /**
   * Puts a system of one's own into every tick. Next to one that runs in substeps, it runs in each of them too.
   * @returns A function that takes it out again.
   */
  addSystem(system: System, place: Place): () => void {
    this.systems = withSystem(this.systems, system, place);
    return () => {
      this.systems = withoutSystem(this.systems, system);
    };
  }

  /** Waits until a GPU has done the ticks so far, and the profiler has its times. A game has no need to. */
  async finish(): Promise<void> {
    this.checkAlive();
    await this.stageTimer.finish();
    await this.backends.finish();
  }

  /** The state of every character and collider, as it is at this call. */
  async snapshot(): Promise<Uint8Array<ArrayBuffer>> {
    return writeSnapshot(await saveWorld(this.world, this.entities()));
  }

  /** Goes back to a snapshot of the same characters. One that is damaged, or of others, throws and changes nothing. */
  restore(snapshot: Uint8Array): void {
    loadWorld(this.world, this.entities(), readSnapshot(snapshot));
    this.clock.align();
    this.present();
  }

  /** Equal for equal states. */
  async stateHash(): Promise<string> {
    const { parts, level } = await saveWorld(this.world, this.entities());
    return hashBytes([...parts, ...levelBytes(level)]);
  }

  /** Despawns every character, and frees MuJoCo's memory, threads and GPU buffers. It is safe to call twice. */
  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    for (const character of this.cast) character.despawn();
    for (const collider of this.colliders) collider.remove();
    this.assets.dispose();
    this.backends.dispose();
  }

  private runFrame(ticks: number): void {
    const { world } = this;
    world.frameEnd = world.tick + ticks - 1 + this.clock.blend;
    for (let tick = 0; tick < ticks; tick++) {
      runSchedule(world, this.systems, this.ticksRun++, this.watcher);
      world.tick++;
      if (world.diverged.size > 0) this.reportDiverged();
    }
    this.present(this.watcher);
    if (this.watcher && world.backend) this.stageTimer.sample(world.backend, this.watcher, ticks, this.ticksRun - 1);
  }

  private present(profiler?: Profiler): void {
    this.world.blend = this.clock.blend;
    runSchedule(this.world, FRAME_SCHEDULE, this.ticksRun - 1, profiler);
    this.world.backend?.submit();
  }

  private reportDiverged(): void {
    const { diverged, tick } = this.world;
    const characters = this.cast.filter(({ entity }) => diverged.has(entity));
    diverged.clear();
    for (const character of characters) {
      const message = `the simulation of "${character.name}" diverged, so it was reset.`;
      this.report({ code: 'DIVERGED', character, tick: tick - 1, message });
    }
  }

  /** The world's back end is by now the CPU. */
  private restartTissue(cause: string): void {
    const { Anatomy } = this.world.components;
    for (const character of [...query(this.world, [Anatomy])]) {
      replaceAnatomy(this.world, character, {
        body: Anatomy.body[character],
        packed: Anatomy.tissue[character].packed,
      });
    }
    this.present();
    this.stageTimer.restart(this.world.backend);
    const message = `${cause}, so the tissue now runs on the CPU.`;
    this.report({ code: 'DEVICE_LOST', tick: this.world.tick, message });
  }

  private async loadScene(scene: string | URL, options: SpawnOptions): Promise<Scene> {
    this.checkAlive();
    checkSpawnOptions(options);
    const { range, loop, map, up, fps, ground, controller } = options;
    const clip = options.clip instanceof URL ? options.clip.href : options.clip;
    return overrideTissue(
      await this.assets.scene(`${scene}`, { clip, range: range && [...range], loop, map, up, fps, ground, controller }),
      options,
    );
  }

  private async loadAnatomy(
    scene: Scene,
    source: SceneCharacter,
    quality: Quality,
    onProgress: SpawnOptions['onProgress'],
  ): Promise<AnatomyModel | undefined> {
    const anatomy = await this.assets.anatomy(source, scene.tissue.settings, { quality, onProgress });
    if (anatomy && !this.disposed) await this.backends.prepare(scene, anatomy.packed);
    return anatomy;
  }

  private entities(): number[] {
    this.checkAlive();
    return this.cast.map(({ entity }) => entity);
  }

  private checkAlive(): void {
    if (this.disposed) throw new Error('This runtime was disposed of. Make another with `createRuntime`.');
  }
}
