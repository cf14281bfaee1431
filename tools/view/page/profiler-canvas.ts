import { autoDetectRenderer, type Renderer } from 'pixi.js';
import type { Runtime } from '../../../api/index.ts';
import { ProfilerOverlay } from '../../../api/pixi/index.ts';
import { element } from './notices.ts';
import type { MuscleHit } from './picking.ts';

const MOST_PLOTS = 2;

/** The Pixi overlay, on a transparent canvas above the viewport. It plots the latest muscles to be picked. */
export class ProfilerCanvas {
  private readonly canvas = element<HTMLCanvasElement>('profiler');
  private renderer: Renderer | undefined;
  private shown: { overlay: ProfilerOverlay; plots: Map<MuscleHit, () => void> } | undefined;

  async open(): Promise<void> {
    const style = { backgroundAlpha: 0, antialias: true, autoDensity: true, resolution: devicePixelRatio };
    this.renderer ??= await autoDetectRenderer({ canvas: this.canvas, width: 1, height: 1, ...style });
  }

  /** @param isStill Whether time stands, so that no later frame would bring the figures up to date. */
  render(runtime: Runtime, picked: MuscleHit | undefined, isStill: boolean): void {
    if (!this.renderer) return;
    this.shown ??= { overlay: new ProfilerOverlay(runtime), plots: new Map() };
    const { overlay, plots } = this.shown;
    if (picked && picked.lines.length > 0 && !plots.has(picked)) {
      plots.set(picked, overlay.plot(picked.actor.character, picked.name));
      for (const [old, remove] of [...plots].slice(0, -MOST_PLOTS)) {
        remove();
        plots.delete(old);
      }
    }
    if (isStill) overlay.refresh();
    const [width, height] = [overlay.width, overlay.height].map(Math.ceil);
    this.canvas.hidden = false;
    if (this.renderer.width !== width || this.renderer.height !== height) this.renderer.resize(width, height);
    this.renderer.render(overlay);
  }

  hide(): void {
    this.canvas.hidden = true;
    this.shown?.overlay.destroy();
    this.shown = undefined;
  }
}
