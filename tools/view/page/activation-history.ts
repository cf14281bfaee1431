import type { Character, World } from '../../../api/index.ts';
import { clamp } from '../../../engine/core/math.ts';
import { TICKS_PER_SECOND } from '../../../engine/core/time.ts';
import { clipSeconds } from '../../../engine/simulation/motion/clip.ts';

const MOST_SLOTS = 240;

interface Moment {
  /** How far through the clip, from 0 to 1. */
  phase: number;
  /** One for each of the figure's lines. */
  readonly activations: Float32Array;
}

/** Every line's activation over the latest pass of a character's clip, so that a click has its whole curve at once. */
export class ActivationHistory {
  phase = 0;
  private readonly slots: (Moment | undefined)[];

  constructor(
    private readonly world: World,
    private readonly character: Character,
  ) {
    // With fewer slots than a pass has ticks, each is written in every pass.
    const ticks = clipSeconds(world.components.Playback.motion[character.entity].reference) * TICKS_PER_SECOND;
    this.slots = Array.from({ length: clamp(Math.floor(ticks) - 1, 1, MOST_SLOTS) });
  }

  get moments(): Moment[] {
    return this.slots.filter((moment) => moment !== undefined);
  }

  record(): void {
    const { Character, Playback, Tendon } = this.world.components;
    const { entity } = this.character;
    const tendons = Character.tendons[entity];
    this.phase = Playback.phase[entity];
    const slot = Math.min(Math.floor(this.phase * this.slots.length), this.slots.length - 1);
    this.slots[slot] ??= { phase: 0, activations: new Float32Array(tendons.length) };
    const moment = this.slots[slot];
    moment.phase = this.phase;
    for (let line = 0; line < tendons.length; line++) moment.activations[line] = Tendon.activation[tendons[line]];
  }
}
