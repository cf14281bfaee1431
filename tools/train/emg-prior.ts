import type { Channel } from '../../engine/authoring/emg/channels.ts';
import { curveAt } from '../../engine/authoring/emg/envelope.ts';
import { cycleShare, type Site, siteActivation } from '../../engine/authoring/emg/sites.ts';
import { clamp } from '../../engine/core/math.ts';

/** N m, as the rest of the muscle loss. */
const WEIGHT = 6000;
/** A gap in activation past which the pull grows no more, so that a stumble can overrule it. */
const GAP_LIMIT = 0.02;
/** EMG gives shape and timing, not size, so each group's peak activation is fitted. It is at least this. */
const LEAST_PEAK = 0.3;
/** The dorsiflexors are small, and must let the foot down gently. The quadriceps have work between their bursts too. */
const LEAST_PEAKS: Partial<Record<Channel, number>> = { tibialisAnterior: 0.55, vastusLateralis: 0.42 };
const leastPeak = ({ channel }: Site) => LEAST_PEAKS[channel] ?? LEAST_PEAK;
/** A peak may rise by this much. Antagonists that are free to would draw each other up without end. */
const PEAK_RANGE = 0.25;
/** The prior holds activations close to the peak that they have, so each refit goes this many times as far. */
const REFIT_GAIN = 4;

/** The part of the muscle loss that draws each group of synergists towards its measured envelope. */
export class EmgPrior {
  private readonly groups: { site: Site; peak: number; product: number; square: number }[];

  constructor(sites: readonly Site[]) {
    this.groups = sites.map((site) => ({ site, peak: leastPeak(site), product: 0, square: 0 }));
  }

  /** Adds the gradient of a Huber loss on each group's mean activation. */
  differentiate(phase: number, output: Float32Array, slopes: Float64Array): void {
    for (const group of this.groups) {
      const { site, peak } = group;
      const measured = curveAt(site.envelope.mean, cycleShare(site, phase));
      const activation = siteActivation(site, output);
      const pull = WEIGHT * clamp(activation - peak * measured, -GAP_LIMIT, GAP_LIMIT);
      for (let i = 0; i < site.lines.length; i++) slopes[site.lines[i]] += pull * site.shares[i];
      group.product += activation * measured;
      group.square += measured * measured;
    }
  }

  /** Fits the peaks, by least squares, to the activations seen since the last call. */
  refit(): void {
    for (const group of this.groups) {
      const step = clamp(group.product / group.square - group.peak, -GAP_LIMIT, GAP_LIMIT);
      const least = leastPeak(group.site);
      Object.assign(group, {
        peak: clamp(group.peak + REFIT_GAIN * step, least, least + PEAK_RANGE),
        product: 0,
        square: 0,
      });
    }
  }
}
