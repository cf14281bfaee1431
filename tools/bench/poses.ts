import { TICK_SECONDS } from '../../engine/core/time.ts';
import { percentile, surfaceOf, type TissueFigures, worseOf } from '../../engine/simulation/tissue/measure.ts';
import type { Tissue } from '../../engine/simulation/tissue/tissue.ts';
import { describeTissue } from '../run/report.ts';
import { type SolverSetup, tissueBench } from './bench.ts';
import {
  held,
  loadSubject,
  play,
  playMeasured,
  type Recording,
  recordClip,
  recordScene,
  type Subject,
  startTissue,
} from './recordings.ts';
import { measureWobble } from './wobble.ts';

/** The muscles that work in each hard pose are at `EFFORT_WEIGHT`, and the others at `TONE`. */
export const HARD_POSES = {
  'deep-squat': /^(vastus|rectus_femoris|gluteus_maximus|soleus)/,
  overhead: /^(deltoid|supraspinatus|trapezius|serratus_anterior)/,
};
const EFFORT_WEIGHT = 0.3;
const TONE = 0.08;
const WALK_SECONDS = 2.4;
const REST_TICKS = 30;
const THIGH_AND_CALF = /^(vastus_lateralis|biceps_femoris_long_head|gastrocnemius_medial\w*)_r$/;
const TENSE = 0.6;

/** The worst figures of a recording; and, back in the pose that it began in, the 99th percentile of the surface's change. */
export async function measureRecording(
  setup: SolverSetup,
  { body }: Subject,
  recording: Recording,
  every = 1,
): Promise<TissueFigures & { returnMm: number }> {
  const tissue = startTissue(setup, body, recording[0]);
  const settle = (): Promise<Float32Array[]> => {
    for (const frame of held(recording[0], REST_TICKS)) play(tissue, frame);
    return surfacesOf(tissue);
  };
  const before = await settle();
  const worst = (await playMeasured(tissue, recording, every)).reduce(worseOf);
  const after = await settle();
  tissue.dispose();
  const moves = before.flatMap((points, muscle) =>
    Array.from({ length: points.length / 3 }, (_, point) =>
      Math.hypot(...[0, 1, 2].map((axis) => after[muscle][3 * point + axis] - points[3 * point + axis])),
    ),
  );
  return { ...worst, returnMm: 1000 * percentile(moves, 0.99) };
}

async function surfacesOf(tissue: Tissue): Promise<Float32Array[]> {
  const shape = await tissue.readShape();
  return tissue.packed.muscles.map((_, muscle) => surfaceOf(tissue.packed, muscle, shape));
}

export const recordHardPose = (subject: Subject, name: keyof typeof HARD_POSES): Promise<Recording> =>
  recordClip(subject, name, (muscle) => (HARD_POSES[name].test(muscle) ? EFFORT_WEIGHT : TONE));

export const benchPoses = tissueBench(async (setup, options, progress) => {
  const subject = await loadSubject(options);
  const recordings = {
    walk: await recordScene(subject, options.seconds ?? WALK_SECONDS),
    'deep-squat': await recordHardPose(subject, 'deep-squat'),
    overhead: await recordHardPose(subject, 'overhead'),
  };
  const poses = [];
  for (const [name, recording] of Object.entries(recordings)) {
    progress(poses.length / 4, name);
    poses.push({ name, ...(await measureRecording(setup, subject, recording)) });
  }
  const wobbles = [
    ...(await measureWobble(setup, subject, THIGH_AND_CALF, 0)),
    ...(await measureWobble(setup, subject, THIGH_AND_CALF, TENSE)),
  ];
  return {
    figures: { poses, wobbles, scene: subject.scene.file },
    lines: [
      ...poses.map((pose) => `${pose.name}: ${describeTissue(pose)}, back within ${pose.returnMm.toFixed(2)} mm`),
      ...wobbles.map(
        ({ muscle, activation, peakMm, settleSeconds }) =>
          `${muscle} at activation ${activation} wobbles ${peakMm.toFixed(1)} mm, and settles in ${settleSeconds.toFixed(2)} s`,
      ),
    ],
    plots: {
      wobble: {
        title: 'Wobble after a heel strike',
        x: { label: 'seconds' },
        y: { label: 'rms distance from rest, mm' },
        series: wobbles.map(({ muscle, activation, curveMm }) => ({
          name: `${muscle}, a = ${activation}`,
          points: curveMm.map((mm, tick) => [(tick + 1) * TICK_SECONDS, mm] as const),
          dashed: activation > 0,
        })),
      },
    },
  };
});
