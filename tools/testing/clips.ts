import { readFileSync } from 'node:fs';
import { animationFromBvh } from '../../engine/authoring/motion/bvh-source.ts';
import { clipFromKeys, keyedClipSchema } from '../../engine/authoring/motion/keyed-clip.ts';
import { type RetargetOptions, retargetClip } from '../../engine/authoring/motion/retarget-clip.ts';
import { posePoint } from '../../engine/core/geometry/poses.ts';
import type { Bvh } from '../../engine/formats/bvh.ts';
import { readJson } from '../../engine/formats/json.ts';
import { type Clip, samplePosture } from '../../engine/simulation/motion/clip.ts';
import { findBone } from '../../engine/simulation/skeleton/edits.ts';
import type { Figure } from '../../engine/simulation/skeleton/figure.ts';
import { centreOfMass, poseFigure, rotationAt } from '../../engine/simulation/skeleton/kinematics.ts';
import { boxCorners } from '../../engine/simulation/skeleton/leg.ts';
import { rotationVector } from '../../engine/simulation/skeleton/rotations.ts';

const solved = new WeakMap<Figure, Record<string, Clip>>();

/** One of assets/clips, solved once a figure. */
export function shippedClip(figure: Figure, name: string): Clip {
  const clips = solved.get(figure) ?? {};
  const text = readFileSync(new URL(`../../assets/clips/${name}.json`, import.meta.url), 'utf8');
  clips[name] ??= clipFromKeys(figure, readJson(text, name, keyedClipSchema), name);
  solved.set(figure, clips);
  return clips[name];
}

/** A joint's turn about X, a frame at a time. */
export function jointDegrees(figure: Figure, { frames }: Clip, role: string): number[] {
  const turn = new Float64Array(3);
  return frames.map((frame) => {
    rotationVector(frame, rotationAt(findBone(figure, role, '')), turn, 0);
    return (turn[0] * 180) / Math.PI;
  });
}

/** Of the centre of mass, a frame at a time, m/s². */
export function centreAccelerations(figure: Figure, clip: Clip): Float64Array[] {
  const centre = (step: number) =>
    centreOfMass(figure, poseFigure(figure, samplePosture(clip, step * clip.frameTime)), new Float64Array(3));
  return clip.frames.map((_, step) => {
    const [before, now, after] = [step - 1, step, step + 1].map(centre);
    return now.map((x, k) => (before[k] - 2 * x + after[k]) / clip.frameTime ** 2);
  });
}

/** A BVH file's motion on a figure, retargeted but not yet put on the floor. */
export function clipFromBvh(figure: Figure, bvh: Bvh, file: string, options?: RetargetOptions): Clip {
  return retargetClip(figure, animationFromBvh(bvh), [0, bvh.frames.length - 1], file, options);
}

/** How a clip's feet meet the floor: the share of frames with a foot on it, the deepest corner (m), and their slide (m/s). */
export function footing(figure: Figure, { frames, frameTime }: Clip) {
  const soles = [1, -1].map((side) =>
    figure.bones.flatMap(({ contact, box }, bone) =>
      contact && side * box.centre[0] > 0 ? boxCorners(box).map((corner) => ({ bone, corner })) : [],
    ),
  );
  const places = frames.map((frame) => {
    const poses = poseFigure(figure, frame);
    return soles.map((sole) => sole.map(({ bone, corner }) => posePoint(poses, bone, corner, [0, 0, 0])));
  });
  // A foot may roll or pivot, so its slide is that of its stillest corner on the floor.
  const slides = places.slice(1).map((feet, frame) =>
    feet.flatMap((corners, side) => {
      const pairs = corners
        .map((now, i) => [now, places[frame][side][i]])
        .filter((ends) => ends.every(([, y]) => y < 1e-3));
      return pairs.length > 0 ? Math.min(...pairs.map(([a, b]) => Math.hypot(a[0] - b[0], a[2] - b[2]))) : [];
    }),
  );
  return {
    down: slides.filter((feet) => feet.length > 0).length / slides.length,
    depth: -places.flat(2).reduce((least, [, y]) => Math.min(least, y), 0),
    slide: slides.flat().reduce((sum, slide) => sum + slide, 0) / (slides.length * frameTime),
  };
}
