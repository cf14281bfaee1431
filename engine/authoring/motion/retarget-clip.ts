import { quatn, vec3n } from 'wgpu-matrix';
import { InputError } from '../../core/errors.ts';
import { clamp } from '../../core/math.ts';
import type { Clip } from '../../simulation/motion/clip.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { hasLegs, isStanding } from '../rig/calibrate.ts';
import { angleBetween, DEGREE, inFrame, Landmarks, shortestTurn } from '../rig/directions.ts';
import type { MatchOptions } from '../rig/match-humanoid.ts';
import { matchForFigure, Retarget } from '../rig/retarget.ts';
import { type Humanoid, SIDES, type UpAxis } from '../rig/roles.ts';
import { type SourceAnimation, type SourcePose, turnPose } from '../rig/source.ts';
import { quantile } from './series.ts';
import { findUp, UP } from './up-axis.ts';

export interface RetargetOptions extends Omit<MatchOptions, 'needs'> {
  readonly up?: UpAxis;
}

const SAMPLES = 200;
/** Converters blend out of their added T-pose for no longer than this, seconds. */
const LONGEST_LEAD_IN = 0.15;

/**
 * The frames `first` to `last` of an animation, on the figure, at the size of its legs and with +Y up. The rig is learnt from
 * the whole of it, so a frame comes out the same in any range. It is not yet on the floor.
 */
export function retargetClip(
  figure: Figure,
  source: SourceAnimation,
  [first, last]: readonly [number, number],
  place: string,
  options: RetargetOptions = {},
): Clip {
  const humanoid = matchForFigure(figure, source, place, options);
  const marksOf = (pose: SourcePose) => new Landmarks(humanoid, pose);
  const lead = hasLegs(marksOf(source.rest)) ? leadIn(source, humanoid) : 0;
  const rest = lead > 0 && !isStanding(marksOf(source.rest)) ? source.pose(0) : source.rest;
  const stride = Math.ceil((source.frameCount - lead) / SAMPLES);
  const count = Math.ceil((source.frameCount - lead) / stride);
  const samples = Array.from({ length: count }, (_, i) => source.pose(lead + i * stride));
  const retarget = new Retarget(figure, humanoid, rest, place, samples);
  const stands = figure.bones[0].joint.type === 'free';
  const up =
    options.up ?? source.up ?? (stands ? findUp(marksOf(rest), samples.map(marksOf), place, options.onWarning) : 'y');
  const raise = shortestTurn(UP[up], UP.y);
  const upright = samples.map((pose) => marksOf(turnPose(pose, raise)));
  if (stands) levelFeet(retarget, upright, isStanding(marksOf(rest)) ? 25 * DEGREE : 60 * DEGREE);

  const scale = retarget.scaleOf(samples[0]);
  const start = clamp(first, lead, last - 1);
  const frames = Array.from({ length: last - start + 1 }, (_, i) =>
    retarget.posture(turnPose(source.pose(start + i), raise), scale),
  );
  const broken = frames.findIndex((frame) => !frame.every((value) => Math.abs(value) < 1e6));
  if (broken >= 0) {
    const problem = 'its bones have no size there, or are a thousand kilometres away';
    throw new InputError(`${place} frame ${start + broken}`, problem, 'Export the clip again.');
  }
  return { frameTime: source.frameTime, frames, loop: false, driven: retarget.driven };
}

/** How many frames at the start are no motion, but a standing pose that was put there to show the rig. */
function leadIn(source: SourceAnimation, humanoid: Humanoid): number {
  const longest = Math.ceil(LONGEST_LEAD_IN / source.frameTime);
  if (source.frameCount < 2 * longest + 2) return 0;
  const poses = Array.from({ length: 2 * longest + 2 }, (_, frame) => new Landmarks(humanoid, source.pose(frame)));
  const reaches = (marks: Landmarks) => SIDES.map((side) => marks.span(`${side}UpperArm`, `${side}Hand`));
  const shoulders = poses[0].span('rightUpperArm', 'leftUpperArm');
  const [left, right] = reaches(poses[0]);
  const armsOut = Math.max(angleBetween(left, shoulders), Math.PI - angleBetween(right, shoulders)) < 25 * DEGREE;
  if (!armsOut || !isStanding(poses[0])) return 0;
  const moves = poses.slice(1).map((marks, i) => {
    const swings = reaches(marks).map((reach, side) => angleBetween(reach, reaches(poses[i])[side]));
    const step = vec3n.distance(marks.at('hips'), poses[i].at('hips')) / marks.legLength;
    return (Math.max(...swings) + step) / source.frameTime;
  });
  // Radians a second.
  const usual = 3 * quantile(moves.slice(longest), 0.5) + 2;
  const lead = moves.findLastIndex((move, i) => i < longest && move > usual) + 1;
  return Math.max(...moves.slice(0, 2)) > usual ? lead : 0;
}

/**
 * A rest pose often has its feet askew. They are flat where the ankles are lowest, if that takes less than `most`
 * radians, and if they stay so for a while, as those of a runner or a swimmer do not.
 */
function levelFeet({ calibration }: Retarget, samples: readonly Landmarks[], most: number): void {
  const heights = samples.flatMap((marks) => SIDES.map((side) => marks.at(`${side}Foot`)[1]));
  const low = quantile(heights, 0.4) + 0.01 * samples[0].legLength;
  for (const foot of ['leftFoot', 'rightFoot'] as const) {
    const turn = calibration[foot] as number[];
    const ups = samples
      .filter((marks) => marks.at(foot)[1] < low)
      .map((marks) => inFrame(UP.y, quatn.multiply(marks.rotation(foot), turn)));
    const axes = [0, 1, 2].map((k) => ups.map((up) => up[k]));
    const usual = vec3n.normalize(axes.map((values) => quantile(values, 0.5)));
    const steady = ups.filter((up) => angleBetween(up, usual) < 5 * DEGREE).length;
    if (steady < Math.max(0.15 * samples.length, 3) || angleBetween(usual, UP.y) > most) continue;
    calibration[foot] = quatn.multiply(turn, shortestTurn(UP.y, usual));
  }
}
