import { InputError } from '../../core/errors.ts';
import { posePoint } from '../../core/geometry/poses.ts';
import { sum } from '../../core/math.ts';
import { type Clip, clipSeconds, samplePosture } from '../../simulation/motion/clip.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { poseFigure } from '../../simulation/skeleton/kinematics.ts';
import { boxCorners } from '../../simulation/skeleton/leg.ts';

/** A corner's grip on the floor falls to 1/e at this height, metres. */
const GRIP_HEIGHT = 0.02;
/** As shares of its height in the T-pose, the root of a figure that lies or sits is under the first, and of one that stands over the second. */
const HEIGHT = { down: 0.5, standing: 0.9 };
/** A figure that stands has finished once it rises slower than this, m/s. */
const SETTLED = 0.02;
/** The end of a clip is drawn out to this long, seconds, so that a body that loses its assist then is at rest. */
const BRAKING = 0.7;

/**
 * Makes a clip of getting up ready to play once. Its joints alone count: each frame is laid on the floor, and moved so that
 * what touches does not slide. It ends when the figure stands, as key poses would go on round to the first.
 */
export function prepareGetUp(figure: Figure, clip: Clip, file: string): Clip {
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
  const heights = frames.map(([, y]) => y);
  const tall = figure.bones[0].joint.centre[1];
  const standing = heights.findIndex(
    (y, i) => y > HEIGHT.standing * tall && heights[i + 1] - y < SETTLED * clip.frameTime,
  );
  const end = standing < 0 ? heights.indexOf(Math.max(...heights)) : standing;
  if (heights[0] > HEIGHT.down * tall || end === 0) {
    const problem = `it does not get up: its hips go from ${heights[0].toFixed(2)} m to ${heights[end].toFixed(2)} m`;
    throw new InputError(file, problem, 'Give `getUp` a clip that begins lying or sitting on the floor.');
  }
  return brake({ ...clip, frames: frames.slice(0, end + 1), loop: false });
}

function brake(clip: Clip): Clip {
  const slowed = Math.min(Math.round(BRAKING / 2 / clip.frameTime), clip.frames.length - 1);
  const tail = Array.from({ length: 2 * slowed }, (_, i) =>
    samplePosture(clip, clipSeconds(clip) - slowed * clip.frameTime * (1 - (i + 1) / (2 * slowed)) ** 2),
  );
  return { ...clip, frames: [...clip.frames.slice(0, -slowed), ...tail] };
}
