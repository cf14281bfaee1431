import { posePoint } from '../../core/geometry/poses.ts';
import { sum } from '../../core/math.ts';
import type { Clip } from '../../simulation/motion/clip.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { poseFigure } from '../../simulation/skeleton/kinematics.ts';
import { boxCorners } from '../../simulation/skeleton/leg.ts';

/** A corner's grip on the floor falls to 1/e at this height, metres. */
const GRIP_HEIGHT = 0.02;
/** It is on its feet when its root is this near to the highest that it gets, metres. */
const STANDING = 0.002;

/**
 * Makes a clip of getting up ready to play once. Its joints alone count: each frame is laid on the floor, and moved so that
 * what touches does not slide. It ends when the figure stands, as key poses would go on round to the first.
 */
export function prepareGetUp(figure: Figure, clip: Clip): Clip {
  const corners = figure.bones.flatMap(({ box }, bone) => boxCorners(box).map((rest) => ({ bone, rest })));
  let last: number[][] | undefined;
  const frames = clip.frames.map((given) => {
    const frame = given.slice().fill(0, 0, 3);
    const poses = poseFigure(figure, frame);
    const places = corners.map(({ bone, rest }) => posePoint(poses, bone, rest, [0, 0, 0]));
    frame[1] = -Math.min(...places.map(([, y]) => y));
    const grips = places.map(([, y]) => Math.exp(-(((y + frame[1]) / GRIP_HEIGHT) ** 2)));
    const total = sum(grips);
    for (const k of [0, 2]) {
      for (const [i, before] of last?.entries() ?? []) frame[k] += (grips[i] / total) * (before[k] - places[i][k]);
      for (const place of places) place[k] += frame[k];
    }
    last = places;
    return frame;
  });
  const highest = Math.max(...frames.map(([, y]) => y));
  const end = frames.findIndex(([, y]) => y > highest - STANDING);
  return { ...clip, frames: frames.slice(0, Math.max(end, 1) + 1), loop: false };
}
