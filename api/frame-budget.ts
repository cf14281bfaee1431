import { median } from '../engine/core/math.ts';
import { FADE_TICKS, TIERS, type Tier } from '../engine/simulation/tissue/quality.ts';
import type { World } from '../engine/simulation/world.ts';
import type { Character } from './character.ts';

/** A verdict takes a second of frames, or as few as five if they are so slow that they have taken a second between them. */
const [MOST_FRAMES, FEWEST_FRAMES, PATIENCE_MS] = [60, 5, 1000];

/** @internal Lowers the quality while frames cost more than a game allows. */
export class FrameBudget {
  private costs: number[] = [];
  private spentMs = 0;
  /** Frames do not count while a quality loads, or fades in. */
  private ticksToSkip = 0;
  /** Those for which a lower quality would not load. */
  private readonly stuck = new WeakSet<Character>();

  constructor(
    readonly limitMs: number,
    private readonly world: World,
    private readonly warn: (message: string) => void,
  ) {}

  /** @param costMs What the frame would have taken with one tick, where it had `ticks`. */
  record(costMs: number, ticks: number, characters: readonly Character[]): void {
    const { costs } = this;
    this.ticksToSkip -= ticks;
    if (this.ticksToSkip >= 0) return;
    costs.push(costMs);
    this.spentMs += costMs * ticks;
    if (costs.length < (this.spentMs < PATIENCE_MS ? MOST_FRAMES : FEWEST_FRAMES)) return;
    [this.costs, this.spentMs] = [[], 0];
    // The median, so that a hitch or a cold start lowers nothing.
    if (median(costs) > this.limitMs) void this.stepDown(characters);
  }

  /** Takes those of the highest quality down by one. */
  private async stepDown(characters: readonly Character[]): Promise<void> {
    const lower = characters.map((character) => this.tierBelow(character));
    const tier = TIERS.findLast((each) => lower.includes(each));
    if (!tier) return;
    const change = (character: Character) =>
      character.setQuality(tier).catch(({ message }: Error) => {
        this.stuck.add(character);
        if (character.alive) this.warn(`"${character.name}" is over the frame budget, and cannot go lower. ${message}`);
      });
    this.ticksToSkip = Infinity;
    await Promise.all(characters.filter((_, i) => lower[i] === tier).map(change));
    this.ticksToSkip = 2 * FADE_TICKS;
  }

  private tierBelow(character: Character): Tier | undefined {
    const { quality, drawn, entity } = character;
    // `learned` has no muscles to draw, so one that has no skin either would vanish.
    const isBare = drawn && !this.world.components.Skins.layers[entity]?.length;
    if (!quality || this.stuck.has(character) || (quality === 'low' && isBare)) return undefined;
    return TIERS[TIERS.indexOf(quality) - 1];
  }
}
