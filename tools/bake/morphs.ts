import { add, applyEach, skinningOf } from '../../engine/simulation/skin/skinning.ts';
import { dot, principalComponents } from './components.ts';
import type { Recording } from './recording.ts';

/** A recording's motion as a few shapes. */
export interface Morphs {
  /** Laid out as a frame's are. */
  readonly targets: readonly { readonly moves: Float32Array; readonly turns: Float32Array }[];
  /** For each frame, each target's weight, from −1 to 1. */
  readonly weights: readonly number[][];
}

/** The fewest targets, up to `most`, that leave `error` metres rms before skinning. */
export function findMorphs({ frames, vertexCount }: Recording, most: number, error: number): Morphs {
  const examples = frames.flatMap(({ moves, turns }) => (turns ? [{ moves, turns }] : []));
  const components = principalComponents(
    examples.map(({ moves }) => moves),
    most,
    vertexCount * error ** 2,
  );
  const columns = components.map((shares) => {
    const mix = (key: 'moves' | 'turns', scale: number) =>
      examples.reduce<Float32Array>(
        (sum, example, i) => add(sum, example[key], scale * shares[i]),
        new Float32Array(3 * vertexCount),
      );
    const direction = mix('moves', 1);
    const amounts = frames.map(({ moves }) => dot(moves, direction));
    const peak = amounts.reduce((furthest, amount) => (Math.abs(amount) > Math.abs(furthest) ? amount : furthest));
    return {
      target: { moves: direction.map((value) => peak * value), turns: mix('turns', peak) },
      weights: amounts.map((amount) => amount / peak),
    };
  });
  return {
    targets: columns.map(({ target }) => target),
    weights: frames.map((_, frame) => columns.map(({ weights }) => weights[frame])),
  };
}

/** Distances from the simulated skin, after skinning, over every vertex in every frame. */
export interface BakeErrors {
  readonly rmsMm: number;
  readonly maxMm: number;
  /** With no targets at all. */
  readonly plainRmsMm: number;
}

export function measureErrors({ skin, frames, ranges, vertexCount }: Recording, morphs: Morphs): BakeErrors {
  let [squares, plainSquares, largest] = [0, 0, 0];
  for (const [frame, { moves, matrices }] of frames.entries()) {
    const missed = moves.slice();
    for (const [i, target] of morphs.targets.entries()) add(missed, target.moves, -morphs.weights[frame][i]);
    for (const [index, { start, end, unit }] of ranges.entries()) {
      const skinning = skinningOf(skin.model.meshes[index], matrices);
      const [miss, plain] = [missed, moves].map((values) => applyEach(skinning, values.subarray(start, end), 0));
      squares += dot(miss, miss) / unit ** 2;
      plainSquares += dot(plain, plain) / unit ** 2;
      for (let i = 0; i < miss.length; i += 3) {
        largest = Math.max(largest, (miss[i] ** 2 + miss[i + 1] ** 2 + miss[i + 2] ** 2) / unit ** 2);
      }
    }
  }
  const rmsMm = (sum: number) => 1000 * Math.sqrt(sum / (frames.length * vertexCount));
  return { rmsMm: rmsMm(squares), maxMm: 1000 * Math.sqrt(largest), plainRmsMm: rmsMm(plainSquares) };
}
