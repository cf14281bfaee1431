import * as L from '../../../../shaders/layout.ts';
import type { Kernel } from '../backend.ts';
import type { PackedTissue } from '../packing/pack.ts';

/** Inputs for a kernel or, without them, a run of it. */
export interface Step {
  readonly kernel: Kernel;
  readonly inputs?: { readonly first: number; readonly values: Float32Array };
}

interface Tick {
  /** From `INPUT_AGE` on, as its first step sends them. */
  readonly inputs: Float32Array;
  readonly steps: Step[];
  isSkipped: boolean;
}

/** It takes two earlier poses to know a tick's acceleration. */
const POSES_KEPT = 2;
/** After more ticks than this, the tissue is carried over to the new pose as after a jump. */
const MOST_SKIPPED = 8;

/** One character's ticks that a worker has yet to be sent. However far behind that falls, there are few. */
export class Backlog {
  private ticks: Tick[] = [];
  private dropped = 0;
  private isLate = false;

  constructor(private readonly packed: PackedTissue) {}

  get isEmpty(): boolean {
    return this.ticks.length === 0;
  }

  /** Says that a frame has ended with the worker still busy. If another tick comes first, those so far go unsolved. */
  markLate(): void {
    this.isLate = true;
  }

  /** @param inputs A tick's own, from `INPUT_AGE` on. */
  beginTick(inputs: Float32Array): void {
    if (this.isLate) this.skipAll();
    const steps = [{ kernel: 'skinTargets', inputs: { first: L.INPUT_AGE, values: inputs } } as const];
    this.ticks.push({ inputs, steps, isSkipped: false });
  }

  add(step: Step): void {
    this.ticks.at(-1)?.steps.push(step);
  }

  /** A skipped tick only moves the targets and the anchors, so that the next sees a true tick's motion. */
  take(): Step[] {
    const { ticks } = this;
    [this.ticks, this.dropped, this.isLate] = [[], 0, false];
    return ticks.flatMap(({ steps, isSkipped }) =>
      isSkipped ? steps.filter(({ kernel }) => kernel === 'skinTargets' || kernel === 'findContacts') : steps,
    );
  }

  private skipAll(): void {
    const { ticks, packed } = this;
    const gone = ticks.splice(0, Math.max(ticks.length - POSES_KEPT, 0));
    for (const tick of ticks) tick.isSkipped = true;
    this.isLate = false;
    this.dropped += gone.length;
    if (gone.length === 0) return;
    // The first that is left now begins where the worker's tissue is.
    const { inputs } = ticks[0];
    for (let bone = 0; bone < packed.source.fields.length; bone++) {
      const at = 4 * (packed.header(L.INPUT_POSES) + bone * L.POSE_QUADS + L.POSE_LAST) - L.INPUT_AGE;
      inputs.set(gone[0].inputs.subarray(at, at + 4 * (L.POSE_QUADS - L.POSE_LAST)), at);
    }
    if (this.dropped > MOST_SKIPPED || gone.some((tick) => tick.inputs[0] === 0)) inputs[0] = 0;
  }
}
