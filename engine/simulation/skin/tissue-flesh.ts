import type { EntityId } from 'bitecs';
import { type Poses, restPoses } from '../../core/geometry/poses.ts';
import type { PackedTissue } from '../tissue/packing/pack.ts';
import type { SkinRunner } from '../tissue/passes.ts';
import type { Tissue } from '../tissue/tissue.ts';
import type { World } from '../world.ts';
import type { Clearance } from './clearance.ts';
import type { Drape } from './drape.ts';
import type { Flesh } from './flesh.ts';
import type { Passes } from './passes.ts';

/** A character's tissue under a shell. */
export class TissueFlesh implements Flesh {
  private readonly idle: Float32Array;
  /** Of the body's bones, as they are drawn. */
  private readonly poses: Poses;
  private running: { readonly tissue: Tissue | undefined; readonly runner: SkinRunner | undefined } | undefined;

  constructor(
    private readonly world: World,
    private readonly character: EntityId,
    private readonly packed: PackedTissue,
    private readonly drape: Drape,
    private readonly clearance: Clearance | undefined,
  ) {
    this.idle = new Float32Array(packed.muscles.length);
    this.poses = restPoses(packed.source.fields.length);
  }

  get presence(): number {
    return this.tissue?.presence ?? 0;
  }

  get activations(): Float32Array {
    return this.tissue?.activations ?? this.idle;
  }

  get runner(): SkinRunner | undefined {
    const { tissue } = this;
    if (tissue !== this.running?.tissue) this.dispose();
    this.running ??= { tissue, runner: tissue?.solver.createSkinRunner?.() };
    return this.running.runner;
  }

  heights(_: Float32Array, passes: Passes): Float32Array | undefined {
    const { world, character, tissue } = this;
    const { Anatomy, Display } = world.components;
    if (!tissue) return undefined;
    Anatomy.retarget[character](Display.poses[character], this.poses);
    return this.drape.layOver(passes, tissue, world.blend, this.poses);
  }

  clear(passes: Passes, skin: Float32Array, origin: ArrayLike<number>): void {
    this.clearance?.lift(passes, skin, origin, this.drape, this.poses);
  }

  dispose(): void {
    this.running?.runner?.dispose();
    this.running = undefined;
  }

  private get tissue(): Tissue | undefined {
    const tissue: Tissue | undefined = this.world.components.Anatomy.tissue[this.character];
    return tissue?.packed === this.packed ? tissue : undefined;
  }
}
