import { query } from 'bitecs';
import { Clock } from '../engine/core/clock.ts';
import { hashBytes } from '../engine/core/hash.ts';
import type { Profiler } from '../engine/core/profiler.ts';
import { type Place, runSchedule, withoutSystem, withSystem } from '../engine/core/schedule.ts';
import { TICKS_PER_SECOND, wholeActions } from '../engine/core/time.ts';
import { readSnapshot, writeSnapshot } from '../engine/formats/snapshot-file.ts';
import { learnedSource, setFlesh, solverSource } from '../engine/simulation/flesh-sources.ts';
import { levelBytes } from '../engine/simulation/level/snapshot.ts';
import type { Player, Reflexes } from '../engine/simulation/modes.ts';
import { placeMotion } from '../engine/simulation/motion/motion.ts';
import type { MultibodyModel } from '../engine/simulation/skeleton/multibody.ts';
import { loadWorld, saveWorld } from '../engine/simulation/snapshot.ts';
import { spawnCharacter, standOnLevel } from '../engine/simulation/spawn.ts';
import { despawnAnatomy, replaceAnatomy } from '../engine/simulation/spawn-anatomy.ts';
import type { TissueBackend } from '../engine/simulation/tissue/backend.ts';
import type { Tier } from '../engine/simulation/tissue/quality.ts';
import { createWorld, type FleshSource, type Schedule, type System, type World } from '../engine/simulation/world.ts';
import { FRAME_SCHEDULE, SCHEDULE } from '../systems/schedule.ts';
import { checkNumber } from './arguments.ts';
import { Assets } from './assets.ts';
import { type BackendInfo, BackendManager } from './backend-manager.ts';
import { Character } from './character.ts';
import type { Collider, ColliderOptions } from './collider.ts';
import { FrameBudget } from './frame-budget.ts';
import { LevelHandles } from './level.ts';
import type { LoadedController } from './load-controller.ts';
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
import { StateEvents } from './state-events.ts';
import { Workers } from './worker/workers.ts';

type Placement = Pick<SpawnOptions, 'position' | 'heading' | 'start' | 'onProgress'>;

/** Spawning reads a scene, builds these models or finds them built, and then adds components that refer to them. */
interface Built {
  readonly source: SceneCharacter;
  readonly networks: LoadedController | undefined;
  readonly physics: MultibodyModel | undefined;
  readonly reflexes: Reflexes | undefined;
  readonly player: Player | undefined;
  readonly flesh: FleshSource | undefined;
}

/** A world of characters, and the systems that step it. The host owns the loop. */
export class Runtime {
  /** The bitecs world. Its `components` hold every character's state. */
  readonly world: World = createWorld();
  private readonly level = new LevelHandles(this.world);
  private readonly assets: Assets;
  private readonly backends: BackendManager;
  private readonly workers: Workers | undefined;
  private readonly clock = new Clock();
  private readonly stageTimer = new StageTimer();
  private readonly warn: (message: string) => void;
  private readonly report: (fault: Fault) => void;
  private readonly stateEvents: StateEvents;
  private systems = SCHEDULE;
  private spawned: readonly Character[] = [];
  private activeProfiler: Profiler | undefined;
  private budget: FrameBudget | undefined;
  private frameSystems = FRAME_SCHEDULE;
  /** Unlike the world's tick, it never goes back. */
  private ticksRun = 0;
  private disposed = false;

  /** @internal */
  constructor(platform: Platform, options: RuntimeOptions = {}) {
    checkRuntimeOptions(options);
    this.warn = options.onWarning ?? ((message) => console.warn(`fascicle: ${message}`));
    this.report = options.onFault ?? (({ message }) => this.warn(message));
    this.stateEvents = new StateEvents(options.onStateChange);
    this.activeProfiler = options.profiler;
    this.frameBudgetMs = options.frameBudgetMs;
    this.workers = options.worker && platform.startJobWorker ? new Workers(platform.startJobWorker) : undefined;
    this.assets = new Assets(platform, this.warn, this.workers);
    this.backends = new BackendManager(this.world, platform, options, this.workers, (...fault) =>
      this.restartTissue(...fault),
    );
  }

  /** In the order in which they were spawned. A spawn or despawn leaves a list that was read earlier as it was. */
  get characters(): readonly Character[] {
    return this.spawned;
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
    return this.activeProfiler;
  }

  set profiler(profiler: Profiler | undefined) {
    this.activeProfiler = profiler;
    this.stageTimer.restart(this.world.backend);
  }

  /**
   * Milliseconds that a frame of one tick may take, on this thread and on a GPU. While most frames take longer, the
   * characters of the highest quality step down by one, as far as `learned`. None steps up again.
   */
  get frameBudgetMs(): number | undefined {
    return this.budget?.limitMs;
  }

  set frameBudgetMs(frameBudgetMs: number | undefined) {
    if (frameBudgetMs === this.frameBudgetMs) return;
    checkRuntimeOptions({ frameBudgetMs }, 'runtime');
    this.budget = frameBudgetMs === undefined ? undefined : new FrameBudget(frameBudgetMs, this.world, this.warn);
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
  async load(scene: Scene, placement: Placement = {}): Promise<Character[]> {
    const { position = [0, 0], heading = 0, onProgress } = placement;
    const built: Built[] = [];
    for (const source of scene.characters) built.push(await this.build(scene, source, onProgress));
    const release = await this.backends.reserve(
      built.flatMap(({ flesh }) => (flesh && 'anatomy' in flesh ? flesh.anatomy.packed : [])),
    );
    if (this.disposed) release();
    this.checkAlive();
    // Nothing below waits, so no tick sees a part of a scene.
    const added = built.map((parts) => this.add(scene, parts, placement));
    this.level.addScene(scene, position, heading, added[0].jointPosition());
    for (const { playable, entity } of added) if (playable) standOnLevel(this.world, entity);
    try {
      for (const [i, { flesh }] of built.entries()) if (flesh) setFlesh(this.world, added[i].entity, flesh, 1);
    } catch (error) {
      // The back end has run out of room.
      for (const character of added) character.despawn();
      throw error;
    } finally {
      release();
    }
    this.spawned = [...this.spawned, ...added];
    this.stageTimer.restart(this.world.backend);
    return added;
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
   * Puts a system of one's own into every tick. Next to one that runs in substeps, it runs in each of them too;
   * next to one that prepares a drawn frame, it runs once a frame.
   * @returns A function that takes it out again.
   */
  addSystem(system: System, place: Place): () => void {
    const whole = [...this.systems, ...this.frameSystems];
    this.systems = withSystem(this.systems, system, place, whole);
    this.frameSystems = withSystem(this.frameSystems, system, place, whole);
    return () => {
      this.systems = withoutSystem(this.systems, system);
      this.frameSystems = withoutSystem(this.frameSystems, system);
    };
  }

  /** Waits until a GPU or a worker has done the ticks so far, and the profiler has its times. A game has no need to. */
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
    for (const { entity } of this.spawned)
      for (const skin of this.world.components.Skins.layers[entity] ?? []) skin.reset();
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
    for (const character of this.spawned) character.despawn();
    for (const collider of this.colliders) collider.remove();
    this.assets.dispose();
    this.backends.dispose();
    this.workers?.dispose();
  }

  private runFrame(ticks: number): void {
    const { world, budget, stageTimer } = this;
    const startMs = performance.now();
    world.frameEnd = world.tick + ticks - 1 + this.clock.blend;
    for (let tick = 0; tick < ticks; tick++) {
      runSchedule(world, this.systems, this.ticksRun++, this.activeProfiler);
      world.tick++;
      if (world.diverged.size > 0) this.reportDiverged();
      this.stateEvents.watch(this.spawned, world.tick - 1);
      if (world.outOfRoom.size > 0) this.reportOutOfRoom('keeps the tissue that it had');
    }
    const ticksEndMs = performance.now();
    this.present(this.activeProfiler);
    if ((this.activeProfiler || budget) && world.backend)
      stageTimer.sample(world.backend, this.activeProfiler, ticks, this.ticksRun - 1);
    if (budget && ticks > 0) {
      const ownMs = (ticksEndMs - startMs) / ticks + performance.now() - ticksEndMs;
      budget.record(Math.max(ownMs, stageTimer.gpuMs), ticks, this.spawned);
    }
    this.stateEvents.send();
  }

  private present(profiler?: Profiler): void {
    this.world.blend = this.clock.blend;
    runSchedule(this.world, this.frameSystems, this.ticksRun - 1, profiler);
    this.world.backend?.submit();
  }

  private reportDiverged(): void {
    const { diverged, tick } = this.world;
    const characters = this.spawned.filter(({ entity }) => diverged.has(entity));
    diverged.clear();
    for (const character of characters) {
      const message = `the simulation of "${character.name}" diverged, so it was reset.`;
      this.report({ code: 'DIVERGED', character, tick: tick - 1, message });
    }
  }

  private reportOutOfRoom(outcome: string): void {
    const { outOfRoom, tick } = this.world;
    const refused = new Map(outOfRoom);
    outOfRoom.clear();
    for (const character of this.spawned.filter(({ entity }) => refused.has(entity))) {
      const message = `"${character.name}" ${outcome}. ${refused.get(character.entity)}`;
      this.report({ code: 'OUT_OF_MEMORY', character, tick, message });
    }
  }

  /** The world's back end is by now the CPU. */
  private restartTissue(cause: string, { inWorker }: TissueBackend): void {
    const { world } = this;
    const { Anatomy } = world.components;
    for (const character of [...query(world, [Anatomy])]) {
      const tissue = Anatomy.tissue[character];
      // This thread was promised that it would not have to solve.
      if (inWorker) [Anatomy.enabled[character], tissue.presence] = [false, 0];
      const model = { body: Anatomy.body[character], packed: tissue.packed };
      if (!replaceAnatomy(world, character, model)) despawnAnatomy(world, character);
    }
    this.present();
    this.stageTimer.restart(world.backend);
    const message = `${cause}, so ${inWorker ? 'its characters go on with plain skinning' : 'the tissue now runs on the CPU'}.`;
    this.report({ code: inWorker ? 'WORKER_LOST' : 'DEVICE_LOST', tick: world.tick, message });
    this.reportOutOfRoom('goes on without tissue');
  }

  private async loadScene(scene: string | URL, options: SpawnOptions): Promise<Scene> {
    this.checkAlive();
    checkSpawnOptions(options);
    const { range, loop, map, up, fps, ground, skeleton, getUp, controller, learnedModel } = options;
    const clip = options.clip instanceof URL ? options.clip.href : options.clip;
    return overrideTissue(
      await this.assets.scene(`${scene}`, {
        clip,
        range: range && [...range],
        loop,
        map,
        up,
        fps,
        ground,
        skeleton,
        getUp,
        controller,
        learnedModel,
      }),
      options,
    );
  }

  private async build(scene: Scene, source: SceneCharacter, onProgress: SpawnOptions['onProgress']): Promise<Built> {
    this.checkAlive();
    const { assets } = this;
    const [networks, physics] = await Promise.all([assets.controller(source, scene.training), assets.physics(source)]);
    const flesh = scene.tissue.enabled ? await this.loadFlesh(scene, source, scene.quality, onProgress) : undefined;
    const player = await assets.player(source);
    const reflexes = player || source.description.skeleton === 'assisted' ? await assets.reflexes(source) : undefined;
    return { source, networks, physics, reflexes, player, flesh };
  }

  private add(scene: Scene, { source, networks, physics, reflexes, player }: Built, placement: Placement): Character {
    const { figure, description } = source;
    const { position: [x, z] = [0, 0], heading, start = description.start } = placement;
    const played = wholeActions(start);
    const place = [description.position[0] + x, description.position[1] + z] as const;
    const motion = placeMotion(source.motion, place, played / TICKS_PER_SECOND);
    const parts = {
      name: description.name,
      figure,
      motion,
      heading,
      played,
      physics,
      reflexes,
      networks,
      player,
      revision: scene.physicsRevision,
    };
    const character: Character = new Character(spawnCharacter(this.world, parts), {
      world: this.world,
      source,
      steers: networks?.steers ?? true,
      workers: this.workers,
      warn: this.warn,
      loadFlesh: (quality, progress) => this.loadFlesh(scene, source, quality, progress),
      loadReflexes: () => this.assets.reflexes(source),
      present: () => this.present(),
      onDespawn: () => {
        this.spawned = this.spawned.filter((other) => other !== character);
      },
    });
    return character;
  }

  private async loadFlesh(
    scene: Scene,
    source: SceneCharacter,
    quality: Tier,
    onProgress: SpawnOptions['onProgress'],
  ): Promise<FleshSource | undefined> {
    if (quality === 'learned') return learnedSource(await this.assets.learned(source));
    const anatomy = await this.assets.anatomy(source, scene.tissue.settings, { quality, onProgress });
    if (anatomy && !this.disposed) await this.backends.prepare(scene, anatomy.packed);
    return anatomy && solverSource(anatomy);
  }

  private entities(): number[] {
    this.checkAlive();
    return this.spawned.map(({ entity }) => entity);
  }

  private checkAlive(): void {
    if (this.disposed) throw new Error('This runtime was disposed of. Make another with `createRuntime`.');
  }
}
