import type { EntityId } from 'bitecs';
import type { Poses } from '../../core/geometry/poses.ts';
import { TICK_SECONDS } from '../../core/time.ts';
import { mapLines } from '../anatomy/retarget.ts';
import type { World } from '../world.ts';
import type { SkinMesh } from './bound-model.ts';
import type { Deformer } from './deformer.ts';
import { Fat } from './fat.ts';
import type { Flesh } from './flesh.ts';
import { flush } from './kernels.ts';
import { AT_ONCE, PassRecorder } from './passes.ts';
import { effortOf } from './shell.ts';

/** How a skin is art-directed. */
export interface Look {
  /** Up to 1, the share of the whole effect. Above it, what effort is multiplied by. */
  readonly gain: number;
  readonly jiggle: number;
  /** Metres on the trunk. */
  readonly fat: number;
  /** For each mesh. */
  readonly masks: readonly (Float32Array | undefined)[];
  /** Falls from 1 to 0 where a host's pose is one that the figure cannot take. */
  readonly trust: number;
}

/** The share of a change of activation that shows within a tick: a muscle takes some 40 ms to change its shape. */
const EFFORT_RESPONSE = -Math.expm1(-TICK_SECONDS / 0.04);

/** One character's skin over one kind of flesh. */
export class SkinLayer {
  /** For each of the shell's muscles, its lines. */
  private readonly tendons: readonly (readonly EntityId[])[];
  private readonly efforts: Float32Array;
  private readonly fat: Fat;

  constructor(
    private readonly world: World,
    character: EntityId,
    readonly flesh: Flesh,
    readonly deformer: Deformer,
    private readonly look: Look,
  ) {
    this.efforts = flesh.activations.map(effortOf);
    const { Character, Skeleton } = world.components;
    const figure = Skeleton.figure[character];
    this.tendons = mapLines(deformer.shell, figure).map((lines) =>
      lines.map((line) => Character.tendons[character][line]),
    );
    this.fat = new Fat(deformer.shell, figure, look.fat);
  }

  /** Forgets how it came to be where it is. */
  reset(): void {
    const { activations } = this.flesh;
    for (let i = 0; i < activations.length; i++) this.efforts[i] = effortOf(activations[i]);
    this.fat.reset();
  }

  /** Runs a tick. @param poses The figure's. */
  step(poses: Poses): void {
    const { efforts } = this;
    const { activations } = this.flesh;
    for (let i = 0; i < efforts.length; i++) {
      efforts[i] = flush(efforts[i] + EFFORT_RESPONSE * (effortOf(activations[i]) - efforts[i]));
    }
    this.fat.step(poses, efforts);
  }

  /**
   * Draws the moment between the last two ticks, and gives `meshes`.
   * @param poses Of the bound model's bones.
   * @param readBack False leaves what a GPU draws on the GPU.
   */
  draw(poses: Poses, blend: number, readBack = true): readonly SkinMesh[] | undefined {
    const { flesh, deformer, efforts, tendons } = this;
    const { Tendon } = this.world.components;
    const { gain, jiggle, fat, masks, trust } = this.look;
    const { runner } = flesh;
    const recorder = runner && new PassRecorder();
    const passes = recorder ?? AT_ONCE;
    const heights = flesh.heights(efforts, passes);
    if (!heights) return undefined;
    for (let i = 0; i < efforts.length; i++) {
      let bulge = 0;
      for (const tendon of tendons[i]) bulge += Tendon.bulge[tendon] / tendons[i].length;
      const shown = Math.max(gain, 1) * bulge * efforts[i];
      deformer.efforts[4 * i] = shown;
      deformer.efforts[4 * i + 1] = efforts[i];
    }
    this.fat.write(blend, jiggle, deformer.boundModel.figurePoses, deformer.pads);
    deformer.pose(passes, heights, poses, fat);
    flesh.clear?.(passes, deformer.positions, deformer.origin);
    deformer.finish(passes, Math.min(gain, 1) * trust * flesh.presence * (flesh.confidence ?? 1), masks);
    if (recorder) runner.run(recorder.frameFor(deformer.output), readBack);
    return this.meshes;
  }

  /**
   * What was last drawn, good until any skin of this model is next drawn. From a GPU or a worker it comes a frame or two
   * late, and is undefined at first.
   */
  get meshes(): readonly SkinMesh[] | undefined {
    const { runner } = this.flesh;
    return runner ? runner.arrived && this.deformer.meshesIn(runner.arrived) : this.deformer.meshes;
  }
}
