import { EmgTrace } from '../../engine/authoring/emg/agreement.ts';
import type { Site } from '../../engine/authoring/emg/sites.ts';
import type { Stride } from '../../engine/simulation/play/stride.ts';

/** A playable character's activations, by its own strides and not by the clock. The first stride is left out as a start. */
export class StrideEmg {
  readonly trace: EmgTrace;
  private strides = -1;
  private phase = 0;

  constructor(sites: readonly Site[]) {
    const struck = sites.map((site) => ({ ...site, heelStrike: site.side === 'left' ? 0 : 0.5 }));
    this.trace = new EmgTrace(struck, 1);
  }

  sample({ standing, phase }: Stride, activations: ArrayLike<number>): void {
    if (standing) return;
    if (phase < this.phase) this.strides++;
    this.phase = phase;
    if (this.strides >= 0) this.trace.sample(this.strides + phase, activations);
  }
}
