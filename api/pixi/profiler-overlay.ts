import { Container, type DestroyOptions, Graphics } from 'pixi.js';
import { Profiler } from '../../engine/core/profiler.ts';
import type { Character } from '../character.ts';
import type { Runtime } from '../runtime.ts';
import { ActivationPlot, PLOT_HEIGHT } from './activation-plot.ts';
import { COLOURS, WIDTH } from './style.ts';
import { TimingBars } from './timing-bars.ts';

const PADDING = 12;
const GAP = 8;
const REMEMBERED_TICKS = 120;
/** Figures that change faster than this cannot be read. */
const REFRESH_MS = 250;

/**
 * A panel of each system's time, and of live activation plots. It keeps itself up to date whenever its stage is
 * rendered. A runtime without a profiler is given one, until the overlay is destroyed.
 */
export class ProfilerOverlay extends Container {
  private readonly panel = this.addChild(new Graphics());
  private readonly timings = this.addChild(new TimingBars({ x: PADDING, y: PADDING }));
  private readonly plots = this.addChild(new Container<ActivationPlot>({ x: PADDING }));
  private readonly ownProfiler = new Profiler(REMEMBERED_TICKS);
  private refreshDue = 0;

  constructor(private readonly runtime: Runtime) {
    super();
    runtime.profiler ??= this.ownProfiler;
    this.layOut();
    this.onRender = () => this.update();
  }

  /**
   * Plots a muscle's activation until its character is despawned.
   * @param muscle A name that `character.muscle` takes.
   * @returns A function that removes the plot.
   */
  plot(character: Character, muscle: string): () => void {
    const plot = this.plots.addChild(new ActivationPlot(character, muscle));
    this.refresh();
    return () => this.dropPlot(plot);
  }

  /** Takes the latest figures now. Call it before a render that no other will soon follow, as when a game pauses. */
  refresh(): void {
    this.refreshDue = 0;
    this.layOut();
  }

  override destroy(options: DestroyOptions = { children: true }): void {
    if (this.runtime.profiler === this.ownProfiler) this.runtime.profiler = undefined;
    super.destroy(options);
  }

  private update(): void {
    for (const plot of [...this.plots.children]) {
      if (plot.character.alive) plot.sample(this.runtime.time);
      else this.dropPlot(plot);
    }
    if (performance.now() < this.refreshDue) return;
    this.refreshDue = performance.now() + REFRESH_MS;
    this.layOut();
  }

  private layOut(): void {
    let bottom = PADDING + this.timings.show(this.runtime.profiler ?? this.ownProfiler);
    for (const plot of this.plots.children) {
      plot.y = bottom + GAP;
      bottom = plot.y + PLOT_HEIGHT;
    }
    this.panel.clear().roundRect(0, 0, WIDTH + 2 * PADDING, bottom + PADDING, 10);
    this.panel.fill({ color: COLOURS.panel, alpha: 0.85 });
  }

  private dropPlot(plot: ActivationPlot): void {
    plot.destroy({ children: true });
    this.refreshDue = 0;
  }
}
