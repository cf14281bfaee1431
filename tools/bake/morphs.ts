import { addScaled, dot, sum } from '../../engine/core/math.ts';
import { principalComponents } from './components.ts';
import type { BakedClip, Shape } from './recording.ts';

/** The targets are found from at most this many frames, evenly spread. All frames are then weighed against them. */
const MOST_EXAMPLES = 360;
/** Of the squared error that is allowed, this share goes to the targets left out, and the rest to the vertices. */
const TARGETS_SHARE = 0.6;
/** A loop's weights are eased over this many frames at its end, to meet those of its start. */
const SEAM_FRAMES = 8;

/** Several clips' shapes as a few that they share. */
export interface Morphs {
  /** Each is zero at most vertices. */
  readonly targets: readonly Shape[];
  /** For each clip and each of its frames, each target's weight, from −1 to 1. */
  readonly weights: readonly (readonly number[])[][];
}

export interface MorphLimits {
  readonly targets: number;
  /** Metres rms. Nothing is spent on going below it. */
  readonly error: number;
  /** How many vertices so many targets may move in all. */
  vertices(targets: number): number;
}

/** The principal components, without the vertices that matter least to each. */
export function findMorphs(clips: readonly BakedClip[], limits: MorphLimits): Morphs {
  const frames = clips.flatMap((clip) => clip.frames);
  const stride = Math.ceil(frames.length / MOST_EXAMPLES);
  const examples = frames.filter((_, frame) => frame % stride === 0);
  const { length } = frames[0].moves;
  const allowed = (length / 3) * limits.error ** 2;
  const moves = examples.map((example) => example.moves);
  const components = principalComponents(moves, limits.targets, TARGETS_SHARE * allowed).map((shares) => {
    const [direction, turns] = (['moves', 'turns'] as const).map((key) =>
      examples.reduce((total, example, i) => addScaled(total, example[key], shares[i]), new Float32Array(length)),
    );
    const amounts = frames.map((frame) => dot(frame.moves, direction));
    // The components are orthogonal, so leaving a vertex out of one adds just this to a frame's mean squared error.
    const power = sum(amounts.map((amount) => amount ** 2)) / frames.length;
    const worths = new Float32Array(length / 3).map((_, vertex) => power * squaredLength(direction, vertex));
    return { moves: direction, turns, amounts, worths };
  });
  const worths = new Float32Array((components.length * length) / 3);
  for (const [i, component] of components.entries()) worths.set(component.worths, (i * length) / 3);
  const least = leastWorth(worths.sort(), limits.vertices(components.length), (1 - TARGETS_SHARE) * allowed);

  const columns = components
    .filter((component) => component.worths.some((worth) => worth > least))
    .map(({ moves, turns, amounts, worths }) => {
      const peak = amounts.reduce((furthest, amount) => (Math.abs(amount) > Math.abs(furthest) ? amount : furthest));
      const thin = (values: Float32Array) => values.map((x, i) => (worths[Math.floor(i / 3)] > least ? peak * x : 0));
      return { target: { moves: thin(moves), turns: thin(turns) }, weights: amounts.map((amount) => amount / peak) };
    });
  const rows = frames.map((_, frame) => columns.map(({ weights }) => weights[frame]));
  return {
    targets: columns.map(({ target }) => target),
    weights: clips.map(({ frames, loops }) => (loops ? closeLoop : Array.from)(rows.splice(0, frames.length))),
  };
}

/** The worth up to which vertices are left out: so that `most` are kept, or fewer if that loses only `spare`. */
function leastWorth(ascending: Float32Array, most: number, spare: number): number {
  let [dropped, lost] = [0, 0];
  while (dropped < ascending.length && (ascending.length - dropped > most || lost + ascending[dropped] <= spare)) {
    lost += ascending[dropped++];
  }
  return ascending[dropped - 1] ?? 0;
}

function closeLoop(rows: number[][]): number[][] {
  const [first, last] = [rows[0], rows[rows.length - 1]];
  const seam = Math.max(Math.min(SEAM_FRAMES, rows.length - 1), 1);
  return rows.map((row, frame) => {
    const share = Math.max(1 - (rows.length - 1 - frame) / seam, 0);
    return row.map((weight, target) => weight + share * (first[target] - last[target]));
  });
}

/** Distances from the simulated skin, over every vertex in every frame. Linear skinning does not lengthen them. */
export interface BakeErrors {
  readonly rmsMm: number;
  readonly maxMm: number;
  /** With no targets at all. */
  readonly plainRmsMm: number;
}

/** Those of each clip. */
export function measureErrors(clips: readonly BakedClip[], { targets, weights }: Morphs): BakeErrors[] {
  return clips.map(({ frames }, clip) => {
    let [squares, plainSquares, largest] = [0, 0, 0];
    for (const [frame, { moves }] of frames.entries()) {
      const missed = moves.slice();
      for (const [i, target] of targets.entries()) addScaled(missed, target.moves, -weights[clip][frame][i]);
      squares += dot(missed, missed);
      plainSquares += dot(moves, moves);
      for (let vertex = 0; 3 * vertex < missed.length; vertex++)
        largest = Math.max(largest, squaredLength(missed, vertex));
    }
    const rmsMm = (total: number) => 1000 * Math.sqrt((3 * total) / (frames.length * frames[0].moves.length));
    return { rmsMm: rmsMm(squares), maxMm: 1000 * Math.sqrt(largest), plainRmsMm: rmsMm(plainSquares) };
  });
}

export const squaredLength = (vectors: Float32Array, vertex: number): number =>
  vectors[3 * vertex] ** 2 + vectors[3 * vertex + 1] ** 2 + vectors[3 * vertex + 2] ** 2;
