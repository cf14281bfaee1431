import { TICK_SECONDS } from '../../engine/core/time.ts';
import { worseOf } from '../../engine/simulation/tissue/measure.ts';
import { describeTissue } from '../run/report.ts';
import { median, percent, timed, tissueBench } from './bench.ts';
import { loadSubject, play, playMeasured, recordScene, startTissue } from './recordings.ts';

/** A stride and a little. */
const SECONDS = 1.2;

export const benchCollision = tissueBench(async (setup, options) => {
  const subject = await loadSubject(options);
  const recording = await recordScene(subject, options.seconds ?? SECONDS);
  const start = (collision: boolean) =>
    startTissue({ ...setup, settings: { ...setup.settings, collision } }, subject.body, recording[0]);

  // Tick by tick in turn, so that a busy moment slows both alike.
  const timedPair = [start(true), start(false)];
  const times: number[][] = [[], []];
  for (const frame of recording) {
    for (const [i, tissue] of timedPair.entries()) times[i].push(await timed(setup.backend, () => play(tissue, frame)));
  }
  for (const tissue of timedPair) tissue.dispose();

  const runs = [];
  for (const [i, collision] of [true, false].entries()) {
    const tissue = start(collision);
    const ticks = await playMeasured(tissue, recording);
    tissue.dispose();
    runs.push({
      collision,
      msPerTick: median(times[i]),
      worst: ticks.reduce(worseOf),
      penetrationMm: ticks.map((tick) => tick.penetrationMm),
    });
  }
  const collisionShare = 1 - runs[1].msPerTick / runs[0].msPerTick;
  const nameOf = (collision: boolean): string => `collision ${collision ? 'on' : 'off'}`;
  return {
    figures: { collisionShare, runs, scene: subject.scene.file },
    lines: [
      ...runs.map(
        ({ collision, msPerTick, worst }) =>
          `${nameOf(collision)}: ${msPerTick.toFixed(1)} ms a tick, ${describeTissue(worst)}`,
      ),
      `finding and solving contacts is ${percent(collisionShare, 0)} of the tissue's time`,
    ],
    plots: {
      collision: {
        title: 'Muscle in bone, during the walk',
        x: { label: 'seconds' },
        y: { label: '99.9th percentile of depth, mm' },
        series: runs.map(({ collision, penetrationMm }) => ({
          name: nameOf(collision),
          points: penetrationMm.map((depth, tick) => [tick * TICK_SECONDS, depth] as const),
        })),
      },
    },
  };
});
