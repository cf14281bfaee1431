import { Container, Graphics, type Text } from 'pixi.js';
import { clamp } from '../../engine/core/math.ts';
import type { Profiler, Timing } from '../../engine/core/profiler.ts';
import { TICK_SECONDS } from '../../engine/core/time.ts';
import { COLOURS, createCaption, LINE_HEIGHT, WIDTH } from './style.ts';

const BARS = { left: 112, width: WIDTH - 112 - 44, height: 6 };

/** A row for the whole tick, each system and, under it, its kernels: a bar to its mean, a faint one to its p95. */
export class TimingBars extends Container {
  private readonly bars = this.addChild(new Graphics());
  private readonly captions = new Map<string, [Text, Text]>();

  /** @returns Its height. */
  show(profiler: Profiler): number {
    const frame = profiler.frame();
    const stages = Object.entries(profiler.stages());
    const systemOf = new Map(profiler.spans.map(({ stage, name }) => [stage, name]));
    const rows: [string, Timing][] = [['tick, ms', frame]];
    for (const [system, timing] of Object.entries(profiler.systems())) {
      rows.push([system, timing]);
      for (const [stage, own] of stages) if (systemOf.get(stage) === system) rows.push([`  · ${stage}`, own]);
    }
    // The whole width is a tick in real time, unless ticks take longer.
    const pixelsPerMs = BARS.width / Math.max(1000 * TICK_SECONDS, frame.p95Ms, frame.meanMs);
    this.bars.clear();
    for (const text of [...this.captions.values()].flat()) text.visible = false;
    for (const [row, [name, { meanMs, p95Ms }]] of rows.entries()) {
      const y = row * LINE_HEIGHT;
      const bar = (ms: number, alpha: number) =>
        this.bars
          .rect(BARS.left, y + 4, clamp(ms * pixelsPerMs, 1, BARS.width), BARS.height)
          .fill({ color: COLOURS.system, alpha });
      bar(p95Ms, 0.3);
      bar(meanMs, 1);
      this.caption(name, meanMs.toFixed(meanMs < 100 ? 2 : 0), y);
    }
    return rows.length * LINE_HEIGHT;
  }

  private caption(name: string, figure: string, y: number): void {
    const texts = this.captions.get(name) ?? createCaption(y === 0 ? COLOURS.text : COLOURS.faint);
    if (!this.captions.has(name)) this.addChild(...texts);
    this.captions.set(name, texts);
    [texts[0].text, texts[1].text] = [name, figure];
    for (const text of texts) Object.assign(text, { y, visible: true });
  }
}
