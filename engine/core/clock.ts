import { TICKS_PER_SECOND } from './time.ts';

/** Below 15 frames a second the simulation slows down, rather than make each frame later still. */
const MAX_TICKS_AT_ONCE = 4;
/** In ticks. Without it, rounding in a sum such as 144 × 1/144 s would now and then call for one tick more. */
const SLACK = 1e-6;

/** Turns a host's uneven frames into whole ticks. The last tick always reaches the host's time, or just past it. */
export class Clock {
  /** How far past, in ticks. */
  private lead = 0;

  /** Where the host's time lies between the last two ticks, from 0 to 1. */
  get blend(): number {
    return Math.min(1 - this.lead, 1);
  }

  /** @returns How many ticks to run. */
  advance(seconds: number): number {
    const owed = Math.min(Math.max(seconds, 0) * TICKS_PER_SECOND - this.lead, MAX_TICKS_AT_ONCE);
    const ticks = Math.max(Math.ceil(owed - SLACK), 0);
    this.lead = ticks - owed;
    return ticks;
  }

  /** Takes the host's time to be the last tick's. */
  align(): void {
    this.lead = 0;
  }
}
