import type { EntityId } from 'bitecs';
import { type Poses, restPoses } from '../../core/geometry/poses.ts';
import type { PackedTissue } from '../tissue/packing/pack.ts';
import type { Tissue, TissueShape } from '../tissue/tissue.ts';
import type { World } from '../world.ts';
import type { Clearance } from './clearance.ts';
import type { Drape } from './drape.ts';
import type { Flesh } from './flesh.ts';

/** A character's tissue under a shell. A GPU's is read back without waiting, and so shows a frame or two late. */
export class TissueFlesh implements Flesh {
  private readonly idle: Float32Array;
  /** Of the body's bones, at the moment of `shape`. */
  private readonly poses: Poses;
  private shape: TissueShape;
  /** The tick at which `shape` was read from a GPU. */
  private readAt: number | undefined;
  private reading: Promise<void> | undefined;

  constructor(
    private readonly world: World,
    private readonly character: EntityId,
    private readonly packed: PackedTissue,
    private readonly drape: Drape,
    private readonly clearance: Clearance | undefined,
  ) {
    this.idle = new Float32Array(packed.muscles.length);
    this.poses = restPoses(packed.source.fields.length);
    this.shape = { positions: drape.lattice.slice(), offsets: drape.lattice.slice() };
  }

  get presence(): number {
    return this.tissue?.presence ?? 0;
  }

  get activations(): Float32Array {
    return this.tissue?.activations ?? this.idle;
  }

  heights(): Float32Array | undefined {
    const { world, character, tissue } = this;
    const { Anatomy, Display } = world.components;
    if (tissue?.peekShape(world.blend, this.shape)) {
      Anatomy.retarget[character](Display.poses[character], this.poses);
      this.readAt = world.tick;
    } else if (this.readAt !== world.tick) {
      this.reading ??= this.read();
      if (this.readAt === undefined) return undefined;
    }
    this.drape.lattice.set(this.shape.positions);
    return this.drape.heights(this.poses);
  }

  clear(skin: Float32Array, origin: ArrayLike<number>): void {
    if (this.readAt === this.world.tick) this.clearance?.lift(skin, origin, this.shape.positions, this.poses);
  }

  async catchUp(): Promise<void> {
    await this.reading;
    if (!this.tissue?.solver.floats) await this.read();
  }

  private get tissue(): Tissue | undefined {
    const tissue: Tissue | undefined = this.world.components.Anatomy.tissue[this.character];
    return tissue?.packed === this.packed ? tissue : undefined;
  }

  private async read(): Promise<void> {
    const { tick, components } = this.world;
    const poses = components.Anatomy.poses[this.character]?.slice();
    // A read that fails is a fault of the back end, which the runtime reports.
    const shape = await this.tissue?.readShape().catch(() => undefined);
    this.reading = undefined;
    if (!shape) return;
    [this.shape, this.readAt] = [shape, tick];
    this.poses.set(poses);
  }
}
