import type { Reflexes } from '../engine/simulation/modes.ts';
import type { Tier } from '../engine/simulation/tissue/quality.ts';
import type { FleshSource, World } from '../engine/simulation/world.ts';
import type { SceneCharacter } from './scene.ts';
import type { Workers } from './worker/workers.ts';

export type OnProgress = (share: number, step: string) => void;

/** @internal What a character needs of its runtime. */
export interface CharacterContext {
  readonly world: World;
  readonly source: SceneCharacter;
  readonly workers: Workers | undefined;
  /** False if it has a controller that was not trained to turn. */
  readonly steers: boolean;
  loadFlesh(quality: Tier, onProgress?: OnProgress): Promise<FleshSource | undefined>;
  loadReflexes(): Promise<Reflexes>;
  warn(message: string): void;
  /** Brings what is drawn up to date, between frames. */
  present(): void;
  onDespawn(): void;
}
