import type { EntityId } from 'bitecs';
import { NO_OVERRIDE } from '../components/tendon.ts';
import type { World } from '../engine/simulation/world.ts';
import { checkNumber } from './arguments.ts';

export const MAX_STRENGTH = 100;
const MAX_BULGE = 10;

/** One line muscle of a character, or all the lines of a muscle that has several. Readings are of the last tick. */
export class Muscle {
  /**
   * @internal
   * @param world Throws once the character is gone.
   */
  constructor(
    readonly name: string,
    private readonly tendons: readonly EntityId[],
    private readonly world: () => World,
  ) {}

  /** From 0 to 1; the mean over its lines. */
  get activation(): number {
    return this.sum('activation') / this.tendons.length;
  }

  /** Newtons, active and passive, summed over its lines. */
  get force(): number {
    return this.sum('force');
  }

  /** Metres, tendon included; the mean over its lines. */
  get length(): number {
    return this.sum('length') / this.tendons.length;
  }

  /** An activation from 0 to 1 that takes the place of the controller's, until it is set to undefined. */
  get override(): number | undefined {
    const override = this.world().components.Tendon.override[this.tendons[0]];
    return override === NO_OVERRIDE ? undefined : override;
  }

  set override(activation: number | undefined) {
    const place = `${this.name}.override`;
    this.fill('override', activation === undefined ? NO_OVERRIDE : checkNumber(place, activation, 0, 1));
  }

  /** Scales its active force: 1 is healthy, and 0 paralysed. */
  get strength(): number {
    return this.sum('strength') / this.tendons.length;
  }

  set strength(share: number) {
    this.fill('strength', checkNumber(`${this.name}.strength`, share, 0, MAX_STRENGTH));
  }

  /** Scales how much its effort shows in a skin: 0 hides it, and 2 doubles it. It never changes the motion. */
  get bulge(): number {
    return this.sum('bulge') / this.tendons.length;
  }

  set bulge(factor: number) {
    this.fill('bulge', checkNumber(`${this.name}.bulge`, factor, 0, MAX_BULGE));
  }

  private sum(column: 'activation' | 'force' | 'length' | 'strength' | 'bulge'): number {
    const values = this.world().components.Tendon[column];
    let sum = 0;
    for (const tendon of this.tendons) sum += values[tendon];
    return sum;
  }

  private fill(column: 'override' | 'strength' | 'bulge', value: number): void {
    const values = this.world().components.Tendon[column];
    for (const tendon of this.tendons) values[tendon] = value;
  }
}
