import type { Ray } from 'three/webgpu';
import type { Controls } from './controls.ts';
import { DragForce } from './drag-force.ts';
import { DriveKeys } from './drive-keys.ts';
import { LoadedScene } from './loaded-scene.ts';
import { showMuscleCard } from './muscle-card.ts';
import { clearNotices, element, hideProgress, showError, showProgress } from './notices.ts';
import type { LoadOptions } from './options.ts';
import { type MuscleHit, pickBone, pickMuscle } from './picking.ts';
import { ProfilerCanvas } from './profiler-canvas.ts';
import { SceneLoader } from './scene-loader.ts';
import type { Viewport } from './viewport.ts';

/** Runs the loaded scene. It draws only while that plays, or when something has changed. */
export class Viewer {
  readonly dragForce = new DragForce();
  private readonly keys = new DriveKeys();
  private readonly profiler = new ProfilerCanvas();
  private loaded: LoadedScene | undefined;
  private picked: MuscleHit | undefined;
  readonly loader: SceneLoader;
  /** The scene that the camera was last fitted to. */
  private framed: string | undefined;
  /** When the last frame was, if it played. */
  private lastMs: number | undefined;
  private playing = false;
  private stale = false;
  private drawing = false;

  constructor(
    private readonly viewport: Viewport,
    private readonly controls: Controls,
    firstScene: string,
  ) {
    this.loader = new SceneLoader({ scene: firstScene }, (options, signal) => this.open(options, signal), showError);
    viewport.scene.add(this.dragForce);
  }

  /** Starts the scene afresh, with a change. What was shown stays until that is ready, and also if it fails. */
  async load(change: Partial<LoadOptions> = {}): Promise<void> {
    const { loader, controls } = this;
    clearNotices();
    const loading = loader.load(change);
    controls.showLoadOptions(loader.options);
    await loading;
    if (loader.isLoading) return;
    controls.showLoadOptions(loader.options);
    if (this.loaded) controls.reflect(this.loaded);
    hideProgress();
    this.redraw();
  }

  play(playing = !this.playing): void {
    this.playing = playing;
    element('play').textContent = playing ? 'Pause' : 'Play';
    this.redraw();
  }

  step(): void {
    this.play(false);
    this.loaded?.runtime.step();
  }

  /** @returns Whether the ray meets a body. */
  grab(ray: Ray): boolean {
    const hit = pickBone(this.loaded?.actors ?? [], ray);
    if (hit) this.dragForce.grab(hit, ray);
    return hit !== undefined;
  }

  async pick(ray: Ray): Promise<void> {
    const { loaded } = this;
    const picked = await pickMuscle(loaded?.actors ?? [], ray, this.controls.display);
    if (loaded === this.loaded) this.picked = picked;
    this.redraw();
  }

  /** Sets it on the picked muscle. */
  setBulge(bulge: number): void {
    if (!this.picked) return;
    const { actor, lines } = this.picked;
    for (const line of lines) actor.character.muscles[line].bulge = bulge;
    this.redraw();
  }

  redraw(): void {
    this.stale = true;
    if (!this.drawing) this.drawWhileStale();
  }

  private async open(options: LoadOptions, signal: AbortSignal): Promise<void> {
    const name = options.scene;
    showProgress(`Loading ${name}`);
    const loaded = await LoadedScene.load(options, this.viewport, signal);
    this.dragForce.release();
    this.profiler.hide();
    if (name === this.framed)
      for (const [i, old] of this.loaded?.actors.entries() ?? []) loaded.actors[i]?.copyBulges(old);
    this.loaded?.dispose();
    this.loaded = loaded;
    this.picked = undefined;
    const run = () => {
      this.dragForce.pull();
      for (const actor of loaded.actors) actor.history.record();
    };
    loaded.runtime.addSystem({ name: 'viewer', run }, { after: 'sample-clips' });
    this.driveByKeys(loaded);
    this.viewport.scene.add(...loaded.actors, loaded.level);
    this.viewport.divide(loaded.compares ? 2 : 1);
    if (name === this.framed && this.viewport.isSteered) this.viewport.track(loaded.centre(), true);
    else this.viewport.frame(loaded.bounds(), loaded.centre());
    this.framed = name;
    this.controls.reflect(loaded);
    document.title = `${name} · Fascicle`;
  }

  private driveByKeys({ runtime }: LoadedScene): void {
    const players = runtime.characters.filter(({ playable }) => playable);
    this.keys.enabled = players.length > 0;
    element('drive').hidden = !this.keys.enabled;
    const run = () => {
      for (const player of players) player.move(this.keys.velocity(this.viewport.camera));
    };
    if (this.keys.enabled) runtime.addSystem({ name: 'keys', run }, { before: 'sample-clips' });
  }

  private async drawWhileStale(): Promise<void> {
    this.drawing = true;
    while (this.stale) {
      const nowMs = await new Promise(requestAnimationFrame);
      const { loaded } = this;
      this.stale = false;
      try {
        if (loaded) await this.draw(loaded, nowMs);
      } catch (error) {
        // A scene that was replaced in mid-frame is no fault.
        if (loaded === this.loaded) this.halt(error);
      }
    }
    this.drawing = false;
  }

  private async draw(loaded: LoadedScene, nowMs: number): Promise<void> {
    const { viewport, profiler, picked } = this;
    const { display } = this.controls;
    for (const { character } of loaded.actors) if (character.quality) character.tissueEnabled = display.dynamics;
    if (display.skin) await loaded.addSkins();
    if (loaded !== this.loaded) return;
    this.advance(loaded, nowMs, display.speed);
    viewport.track(loaded.centre(), display.track);
    const updates = loaded.actors.map((actor) =>
      actor.update(display, viewport.camera.position, actor === picked?.actor ? picked.name : undefined, !this.playing),
    );
    // A GPU's times come late, and no frame follows a still one.
    const timed = display.profiler && !this.playing && loaded.runtime.finish();
    await Promise.all([...updates, timed, display.profiler && profiler.open()]);
    if (loaded !== this.loaded) return;

    if (display.profiler) profiler.render(loaded.runtime, picked, !this.playing);
    else profiler.hide();
    this.dragForce.update();
    viewport.floor.visible = loaded.runtime.floor.alive;
    viewport.divide(loaded.compares ? 2 : 1);
    viewport.render((isLeft) => {
      for (const actor of loaded.actors) actor.showBaseline(isLeft);
    });
    showMuscleCard(picked, display.skin);
    element('time').textContent = `${loaded.runtime.time.toFixed(2)} s`;
    element('status').textContent = `${loaded.describe()}\nDrawn with ${viewport.device ? 'WebGPU' : 'WebGL2'}`;
  }

  private advance(loaded: LoadedScene, nowMs: number, speed: number): void {
    const seconds = (nowMs - (this.lastMs ?? nowMs)) / 1000;
    this.lastMs = undefined;
    if (!this.playing || this.loader.isLoading) return;
    const { runtime } = loaded;
    runtime.advance(Math.min(speed * seconds, loaded.pauseAt - runtime.time));
    loaded.replayIfOver();
    this.lastMs = nowMs;
    this.stale = true;
    if (runtime.time < loaded.pauseAt) return;
    loaded.pauseAt = Infinity;
    this.play(false);
  }

  private halt(error: unknown): void {
    showError(error);
    this.play(false);
    this.stale = false;
  }
}
