import type { Channel } from '../../engine/authoring/emg/channels.ts';
import { curveAt } from '../../engine/authoring/emg/envelope.ts';
import { cycleShare, type Site, siteActivation } from '../../engine/authoring/emg/sites.ts';
import { clamp } from '../../engine/core/math.ts';
import type { Figure } from '../../engine/simulation/skeleton/figure.ts';
import { type Companion, companionsOf } from './companions.ts';

/** N m, as the rest of the muscle loss. */
const WEIGHT = 6000;
/** A gap in activation past which the pull grows no more, so that a stumble can overrule it. */
const GAP_LIMIT = 0.02;
/** EMG gives shape and timing, not size, so each group's peak activation is fitted. It is at least this. */
const LEAST_PEAK = 0.3;
/** The dorsiflexors are small, and must let the foot down gently. The quadriceps have work between their bursts too. */
const LEAST_PEAKS: Partial<Record<Channel, number>> = { tibialisAnterior: 0.45, vastusLateralis: 0.35 };
const leastPeak = ({ channel }: Site) => LEAST_PEAKS[channel] ?? LEAST_PEAK;
/** A peak may rise by this much. Antagonists that are free to would draw each other up without end. */
const PEAK_RANGE = 0.15;

/**
 * The trim, and activation's lag, take a muscle away from what the network asked. So at each of these points of the cycle
 * the network aims off, by the recent misses: a refit keeps `kept` of the aim, and adds `gain` of a miss of at most `miss`.
 */
const AIM = { points: 50, miss: 0.05, gain: 0.5, kept: 0.8 };

/** N m for each companion: well over the cost of effort, and too little to hold a strong line against a torque. */
const COMPANION_WEIGHT = 15;

/** The part of the muscle loss that draws each group of synergists towards its measured envelope. */
export class EmgPrior {
  private readonly groups: readonly Group[];

  constructor(figure: Figure, sites: readonly Site[]) {
    this.groups = sites.map((site) => new Group(figure, site));
  }

  differentiate(phase: number, output: Float32Array, slopes: Float64Array): void {
    for (const group of this.groups) group.differentiate(cycleShare(group.site, phase), output, slopes);
  }

  /** Learns from what the muscles really did, at these phases. */
  refit(samples: readonly { phase: number; excitations: Float32Array }[]): void {
    for (const group of this.groups) {
      const { site } = group;
      group.refit(
        samples.map(({ phase, excitations }) => [cycleShare(site, phase), siteActivation(site, excitations)]),
      );
    }
  }
}

class Group {
  private peak: number;
  private readonly aims = new Float64Array(AIM.points);
  private readonly companions: readonly Companion[];

  constructor(
    figure: Figure,
    readonly site: Site,
  ) {
    this.peak = leastPeak(site);
    this.companions = companionsOf(figure, site);
  }

  /** Adds the gradient of a Huber loss on the group's mean activation, and of a square on each companion's. */
  differentiate(at: number, output: Float32Array, slopes: Float64Array): void {
    const { site } = this;
    const wanted = this.peak * curveAt(site.envelope.mean, at);
    const gap = siteActivation(site, output) - wanted - this.aims[pointAt(at)];
    const pull = WEIGHT * clamp(gap, -GAP_LIMIT, GAP_LIMIT);
    for (let i = 0; i < site.lines.length; i++) slopes[site.lines[i]] += pull * site.shares[i];
    for (const { line, share } of this.companions) {
      slopes[line] += COMPANION_WEIGHT * (clamp(output[line], 0, 1) - share * wanted);
    }
  }

  /** Fits the peak by least squares, and then the aims. */
  refit(samples: readonly (readonly [at: number, activation: number])[]): void {
    const { site, aims } = this;
    let [product, square] = [0, 0];
    for (const [at, activation] of samples) {
      const measured = curveAt(site.envelope.mean, at);
      product += activation * measured;
      square += measured * measured;
    }
    if (square > 0) this.peak = clamp(product / square, leastPeak(site), leastPeak(site) + PEAK_RANGE);
    for (let point = 0; point < aims.length; point++) aims[point] *= AIM.kept;
    for (const [at, activation] of samples) {
      const miss = clamp(activation - this.peak * curveAt(site.envelope.mean, at), -AIM.miss, AIM.miss);
      aims[pointAt(at)] -= (AIM.gain * miss * AIM.points) / samples.length;
    }
  }
}

const pointAt = (share: number) => Math.round(share * AIM.points) % AIM.points;
