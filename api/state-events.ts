import type { CharacterState } from '../engine/simulation/assist/falls.ts';
import type { Character } from './character.ts';
import type { StateChange } from './options.ts';

/** @internal Notes changes of state tick by tick, and tells of them once the frame is done and the host may act. */
export class StateEvents {
  private readonly known = new WeakMap<Character, CharacterState>();
  private readonly pending: StateChange[] = [];

  constructor(private readonly listener: ((change: StateChange) => void) | undefined) {}

  watch(characters: readonly Character[], tick: number): void {
    if (!this.listener) return;
    for (const character of characters) {
      const { state } = character;
      const previous = this.known.get(character) ?? 'upright';
      if (state === previous) continue;
      this.known.set(character, state);
      this.pending.push({ character, state, previous, tick });
    }
  }

  send(): void {
    for (let change = this.pending.shift(); change; change = this.pending.shift()) this.listener?.(change);
  }
}
