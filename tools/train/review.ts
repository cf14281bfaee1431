import { type EmgScore, EmgTrace } from '../../engine/authoring/emg/agreement.ts';
import { overCycle } from '../../engine/authoring/emg/envelope.ts';
import type { Site } from '../../engine/authoring/emg/sites.ts';
import { Score, type Tracking } from '../../engine/simulation/control/score.ts';
import { clipSeconds, samplePosture } from '../../engine/simulation/motion/clip.ts';
import { jointAngles } from '../../engine/simulation/skeleton/dofs.ts';
import type { Posture } from '../../engine/simulation/skeleton/kinematics.ts';
import type { Plot } from '../picture/plot.ts';
import type { Evaluator } from './evaluator.ts';
import { SETTINGS } from './settings.ts';
import { type Shortfall, Shortfalls } from './shortfalls.ts';

const PLOTTED_JOINTS = 8;
const PLOTTED_SECONDS = 4;
const STARTS = 4;
/** Below this reward the body has left the clip, and what it asks of its muscles says nothing about it. */
const ON_CLIP = 0.4;

/** A close look at one controller. */
export interface Review {
  readonly tracking: Tracking;
  readonly emg: EmgScore | undefined;
  readonly shortfalls: readonly Shortfall[];
  readonly jointPlots: readonly Plot[];
  readonly emgPlots: readonly Plot[];
}

interface Moment {
  readonly time: number;
  /** One a dof, degrees. */
  readonly simulated: Float64Array;
  readonly clip: Float64Array;
}

/** All but the shortfalls come from one episode. */
export function review(evaluator: Evaluator, sites: readonly Site[]): Review {
  const { tracking, emg, moments, trace } = follow(evaluator, sites);
  const shortfalls = findShortfalls(evaluator);
  return { tracking, emg, shortfalls, jointPlots: plotJoints(evaluator, moments), emgPlots: plotEmg(trace) };
}

/** Plays one episode from the clip's start, and scores it as `run` would. */
export function follow(evaluator: Evaluator, sites: readonly Site[]) {
  const { reference } = evaluator.task.motion;
  const { skeleton, muscles } = evaluator.environment;
  const { dofs } = muscles.lines.routes;
  const degrees = (posture: Posture) => jointAngles(dofs, posture, new Float64Array(dofs.length)).map(toDegrees);
  Object.assign(muscles.totals, { steps: 0, residual: 0, desired: 0, activation: 0 });
  const score = new Score(skeleton, muscles.totals, reference);
  const trace = new EmgTrace(sites, clipSeconds(reference));
  const moments: Moment[] = [];
  const lasted = evaluator.play(0, SETTINGS.episodeSeconds, (environment) => ({
    act() {
      const { time } = environment;
      score.sample(time);
      if (time > PLOTTED_SECONDS) return;
      moments.push({
        time,
        simulated: degrees(skeleton.state.posture),
        clip: degrees(samplePosture(reference, time)),
      });
    },
    watch: () => trace.sample(environment.time, muscles.activations),
  }));
  return { lasted, tracking: score.tracking(), emg: trace.score(), moments, trace };
}

const toDegrees = (radians: number) => (180 / Math.PI) * radians;

function findShortfalls(evaluator: Evaluator): Shortfall[] {
  const seconds = clipSeconds(evaluator.task.motion.target);
  const shortfalls = new Shortfalls(evaluator.environment.muscles.lines, evaluator.environment.desiredTorques);
  for (let start = 0; start < STARTS; start++) {
    evaluator.play(start / STARTS, seconds, (environment) => {
      let onClip = false;
      return {
        act() {
          onClip = environment.seconds > 0 && environment.reward > ON_CLIP;
        },
        watch: (_, phase) => onClip && shortfalls.sample(phase),
      };
    });
  }
  return shortfalls.list(seconds);
}

/** The dofs that the clip moves most. */
function plotJoints({ task, environment }: Evaluator, moments: readonly Moment[]): Plot[] {
  const ranges = environment.muscles.lines.routes.dofs.map(({ bone, axis }, dof) => {
    const angles = moments.map(({ clip }) => clip[dof]);
    const { role, name } = task.figure.bones[bone];
    const about = 'XYZ'[axis.map(Math.abs).indexOf(Math.max(...axis.map(Math.abs)))];
    return { dof, title: `${role ?? name}, about ${about}`, range: Math.max(...angles) - Math.min(...angles) };
  });
  return ranges
    .sort((a, b) => b.range - a.range)
    .slice(0, PLOTTED_JOINTS)
    .map(({ dof, title }) => ({
      title,
      x: { label: 'seconds' },
      y: { label: 'degrees' },
      series: [
        { name: 'simulated', points: moments.map(({ time, simulated }) => [time, simulated[dof]]) },
        { name: 'clip', points: moments.map(({ time, clip }) => [time, clip[dof]]), dashed: true },
      ],
    }));
}

function plotEmg(trace: EmgTrace): Plot[] {
  const curves = trace.curves().map((curve, i) => ({ curve, ...trace.sites[i] }));
  const percent = overCycle((share) => 100 * share);
  const pointsOf = (curve: readonly number[]) => curve.map((value, i) => [percent[i], value] as const);
  return [...new Set(curves.map(({ channel }) => channel))].map((channel) => {
    const legs = curves.filter((leg) => leg.channel === channel);
    const { mean, spread } = legs[0].envelope;
    const edge = (sign: number) => pointsOf(mean.map((value, i) => value + sign * (spread?.[i] ?? 0)));
    return {
      title: channel,
      x: { label: '% of the gait cycle' },
      y: { label: 'share of peak' },
      series: [
        ...legs.map(({ side, curve }) => ({ name: `${side} leg`, points: pointsOf(curve) })),
        spread
          ? { name: 'measured ± 1 SD', points: [...edge(1), ...edge(-1).reverse()], dashed: true }
          : { name: 'measured', points: edge(0), dashed: true },
      ],
    };
  });
}
