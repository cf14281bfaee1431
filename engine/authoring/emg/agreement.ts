import { mean } from '../../core/math.ts';
import type { Channel } from './channels.ts';
import { type Envelope, overCycle } from './envelope.ts';
import { pool, seriesAt } from './signal.ts';
import { type Site, siteActivation } from './sites.ts';

export interface Agreement {
  /** The share of the cycle's points within one deviation of the reference's mean, where it has deviations. */
  readonly inBand: number | undefined;
  /** Pearson's r. */
  readonly correlation: number;
}

/** The first two figures are means over the channels that can guide training. */
export interface EmgScore extends Partial<Agreement> {
  /** The same over the muscles that are in no group of synergists, whose own EMG no prior is given. */
  readonly ungrouped: Agreement | undefined;
  readonly channels: Partial<Record<Channel, Agreement>>;
}

/** The activations at a figure's sites, as it plays a clip from its start. */
export class EmgTrace {
  private readonly times: number[] = [];
  private readonly values: number[][];

  constructor(
    readonly sites: readonly Site[],
    private readonly cycleSeconds: number,
  ) {
    this.values = sites.map(() => []);
  }

  sample(time: number, activations: ArrayLike<number>): void {
    this.times.push(time);
    for (const [i, site] of this.sites.entries()) this.values[i].push(siteActivation(site, activations));
  }

  /** A curve a site: the mean of the whole cycles, less the first if there are more. None before one is done. */
  curves(): (readonly number[])[] {
    const { times, cycleSeconds } = this;
    const done = Math.floor((times.at(-1) ?? 0) / cycleSeconds + 1e-6);
    const cycles = [...Array(done).keys()].slice(done > 1 ? 1 : 0);
    if (done === 0) return [];
    return this.sites.map(({ heelStrike }, i) => {
      const at = (cycle: number, share: number) =>
        seriesAt({ times, values: this.values[i] }, (cycle + ((heelStrike + share) % 1)) * cycleSeconds);
      return pool(cycles.map((cycle) => overCycle((share) => at(cycle, share)))).mean;
    });
  }

  /** Each leg is scored by itself, and the two are averaged. */
  score(): EmgScore | undefined {
    const scored = this.curves().map((curve, i) => ({ ...this.sites[i], ...compare(curve, this.sites[i].envelope) }));
    if (scored.length === 0) return undefined;
    const over = (keep: (site: Site) => boolean) => meanAgreement(scored.filter(keep));
    const channels = scored.map(({ channel }) => [channel, over((site) => site.channel === channel)]);
    return {
      ...over(({ kind }) => kind === 'guide'),
      ungrouped: over(({ kind }) => kind === 'ungrouped'),
      channels: Object.fromEntries(channels),
    };
  }
}

/** A flat curve has a correlation of 0. */
export function compare(curve: readonly number[], { mean: measured, spread }: Envelope): Agreement {
  const [x, y] = [curve, measured].map((values) => values.map((value) => value - mean(values)));
  const size = Math.hypot(...x) * Math.hypot(...y);
  return {
    inBand: spread && mean(curve.map((value, point) => Number(Math.abs(value - measured[point]) <= spread[point]))),
    correlation: size > 1e-9 ? x.reduce((sum, value, point) => sum + value * y[point], 0) / size : 0,
  };
}

function meanAgreement(all: readonly Agreement[]): Agreement | undefined {
  if (all.length === 0) return undefined;
  const bands = all.flatMap(({ inBand }) => inBand ?? []);
  return {
    inBand: bands.length > 0 ? mean(bands) : undefined,
    correlation: mean(all.map(({ correlation }) => correlation)),
  };
}
