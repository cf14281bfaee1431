import type { Poses } from '../../core/geometry/poses.ts';
import { smoothstep } from '../../core/math.ts';
import { BONE_FEATURES, Features, GRAVITY_AT, VECTOR_AT } from './features.ts';
import { openWorkspace } from './kernels.ts';
import type { LearnedModel } from './learned-model.ts';
import { movingCount } from './shell.ts';

/** Radians by which a joint has turned further than any in training, when trust begins to go and when it has. */
const NOVELTY = [0.45, 1] as const;

const isInVector = (feature: number): boolean => feature >= VECTOR_AT && feature < GRAVITY_AT;

/** Runs a learned model. It keeps nothing between calls, so characters share it. */
export class Predictor {
  private readonly features: Features;
  private readonly space;
  /** The parts of joints' rotation vectors that any region reads. */
  private readonly rotations: readonly number[];

  constructor(private readonly model: LearnedModel) {
    const { regions, inputs } = model;
    this.features = new Features(inputs);
    this.space = openWorkspace({
      heights: new Float32Array(movingCount(model.shell)),
      values: this.features.values,
      read: new Float32Array(Math.max(...regions.map(({ features }) => features.length))),
      amounts: new Float32Array(Math.max(...regions.map(({ weights, features }) => weights.length / features.length))),
      ...Object.fromEntries(
        regions.flatMap(({ vertices, weights, modes, features }, i) =>
          [vertices, weights, modes, features].map((array, k) => [4 * i + k, array]),
        ),
      ),
    });
    this.rotations = [...new Set(regions.flatMap(({ features }) => [...features]))].filter(
      (feature) => feature < BONE_FEATURES * inputs.bones.length && isInVector(feature % BONE_FEATURES),
    );
  }

  /**
   * Metres for each of the shell's vertices, up to a constant of each. Features are kept within what training saw, so
   * the heights are bounded whatever it is given.
   * @param poses The figure's.
   * @returns With them, how far they are to be trusted in this pose, 0 to 1.
   */
  predict(poses: Poses, efforts: Float32Array): { heights: Float32Array; trust: number } {
    const { regions, lows, highs } = this.model;
    const { kernels, arrays, at } = this.space;
    const values = this.features.measure(poses, efforts);
    let novelty = 0;
    for (const i of this.rotations) novelty = Math.max(novelty, lows[i] - values[i], values[i] - highs[i]);
    // Negated, so that NaN is put right too.
    for (let i = 0; i < values.length; i++) {
      if (!(values[i] >= lows[i])) values[i] = lows[i];
      else if (values[i] > highs[i]) values[i] = highs[i];
    }
    const { heights } = arrays;
    arrays.values.set(values);
    const own: Record<number, number> = at;
    heights.fill(0);
    for (let region = 0; region < regions.length; region++) {
      const { vertices, features, weights } = regions[region];
      const modes = weights.length / features.length;
      kernels.gather(features.length, own[4 * region + 3], at.values, at.read);
      kernels.multiplyRows(modes, features.length / 4, own[4 * region + 1], at.read, at.amounts);
      kernels.addModes(vertices.length / 4, own[4 * region], modes, own[4 * region + 2], at.amounts, at.heights);
    }
    return { heights, trust: smoothstep(NOVELTY[1], NOVELTY[0], novelty) || 0 };
  }
}
