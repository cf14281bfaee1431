import type { AnimationSampler } from '@gltf-transform/core';

// A node has one track for all its morph targets, so ours must join any that a face already has.

export interface WeightTrack {
  readonly interpolation: ReturnType<AnimationSampler['getInterpolation']>;
  readonly times: ArrayLike<number>;
  /** For each key, each target's weight. A spline has three such rows a key: its slopes before and after them too. */
  readonly rows: readonly (readonly number[])[];
}

/** Keys that are closer than this are one, seconds. */
const SAME_TIME = 1e-4;

export function readWeightTrack(sampler: AnimationSampler, targets: number): WeightTrack {
  const output = sampler.getOutput();
  const rows = Array.from({ length: (output?.getCount() ?? 0) / targets }, (_, row) =>
    Array.from({ length: targets }, (_, target) => output?.getScalar(row * targets + target) ?? 0),
  );
  return { interpolation: sampler.getInterpolation(), times: sampler.getInput()?.getArray() ?? [], rows };
}

/** One track with the targets of both. `own` keeps its keys, its interpolation and so its curves. */
export function joinTracks(own: WeightTrack, added: WeightTrack): WeightTrack {
  const kept = Array.from(own.times);
  const others = Array.from(added.times).filter((time) => kept.every((key) => Math.abs(key - time) > SAME_TIME));
  const times = [...kept, ...others].sort((a, b) => a - b);
  const rows = times.flatMap((time) => {
    const [theirs, ours] = [sample(own, time), sample(added, time)];
    return (own.interpolation === 'CUBICSPLINE' ? [0, 1, 2] : [1]).map((part) => [...theirs[part], ...ours[part]]);
  });
  return { interpolation: own.interpolation, times, rows };
}

/** The slopes before a time, the weights at it, and the slopes after it. */
function sample(track: WeightTrack, time: number): (readonly number[])[] {
  const times = Array.from(track.times);
  const [before, after] = [times.findLastIndex((key) => key < time), times.findLastIndex((key) => key <= time)];
  const [arriving, leaving] = [before, after].map((key) => between(track, key, time));
  return [arriving.slopes, leaving.weights, leaving.slopes];
}

/** On the span that starts at a key, as appendix C of the glTF 2.0 specification says. Beyond its keys, a track is held. */
function between({ interpolation, times, rows }: WeightTrack, key: number, time: number) {
  const isSpline = interpolation === 'CUBICSPLINE';
  const row = (index: number, part = 1) => rows[isSpline ? 3 * index + part : index];
  const from = row(Math.max(key, 0));
  if (key < 0 || key === times.length - 1 || interpolation === 'STEP')
    return { weights: from, slopes: from.map(() => 0) };
  const span = times[key + 1] - times[key];
  const t = (time - times[key]) / span;
  const curves = from.map((start, i) => {
    const rise = row(key + 1)[i] - start;
    const [m0, m1] = isSpline ? [span * row(key, 2)[i], span * row(key + 1, 0)[i]] : [rise, rise];
    const [c2, c3] = [3 * rise - 2 * m0 - m1, m0 + m1 - 2 * rise];
    return [start + t * (m0 + t * (c2 + t * c3)), (m0 + t * (2 * c2 + 3 * t * c3)) / span];
  });
  return { weights: curves.map(([weight]) => weight), slopes: curves.map(([, slope]) => slope) };
}
