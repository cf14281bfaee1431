import type { EntityId } from 'bitecs';
import type { Poses } from '../../core/geometry/poses.ts';
import type { SkinRunner } from '../tissue/passes.ts';
import type { World } from '../world.ts';
import type { BoundModel } from './bound-model.ts';
import type { Passes } from './passes.ts';
import type { Envelope, Shell } from './shell.ts';

/** What raises a shell: the solver's tissue, or a learned model of it. Characters share it. */
export interface FleshModel {
  readonly shell: Shell;
  /** Whether it keeps the built-in skin clear of muscles that are drawn, which may move any of its vertices. */
  readonly clearsBuiltInSkin: boolean;
  /** @param fat Metres on the trunk. */
  builtInSkin(fat: number): Promise<Envelope>;
  /** The shell's heights, with the figure in these poses and every muscle relaxed. */
  restHeights(figurePoses: Poses): Promise<Float32Array>;
  fleshOf(world: World, character: EntityId, boundModel: BoundModel, fat: number): Promise<Flesh>;
}

/** One character's muscles, as a shell feels them. */
export interface Flesh {
  /** How far it has faded in, 0 to 1. */
  readonly presence: number;
  /** For each of the shell's muscles, 0 to 1. */
  readonly activations: Float32Array;
  /** How far the last `heights` can be trusted, 0 to 1. The skin shows that share of its effect. */
  readonly confidence?: number;
  /** Takes the skin's passes, if the flesh is not on this thread. */
  readonly runner?: SkinRunner;
  /**
   * Metres for each of the shell's vertices, as it is drawn. They are good until the next call on any character's.
   * @param efforts For each of the shell's muscles.
   */
  heights(efforts: Float32Array, passes: Passes): Float32Array | undefined;
  /** Moves a posed skin clear of itself. @param skin A quad a vertex, in the world less `origin`. */
  clear?(passes: Passes, skin: Float32Array, origin: ArrayLike<number>): void;
  dispose?(): void;
}
