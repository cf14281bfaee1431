import { mean } from '../../engine/core/math.ts';
import { TICK_SECONDS } from '../../engine/core/time.ts';
import { Score, type Tracking } from '../../engine/simulation/control/score.ts';
import { rowOf } from '../../engine/simulation/world.ts';
import { endsAction, type Recorder, type Run } from './recorder.ts';

export function recordTracking({ scene, runtime, characters }: Run): Recorder {
  const { Character, Playback, Musculoskeleton, Skeleton } = runtime.world.components;
  const watched = characters.map((character) => {
    const skeleton = rowOf(Skeleton, character);
    const { posture } = skeleton.state;
    const { motion, course } = rowOf(Playback, character);
    const score = new Score(skeleton, Musculoskeleton.totals[character], motion.reference, course);
    return {
      name: Character.name[character],
      score,
      posture,
      start: posture.slice(),
      startTick: Playback.startTick[character],
    };
  });
  return {
    record(tick) {
      if (endsAction(tick)) for (const { score, startTick } of watched) score.sample((tick - startTick) * TICK_SECONDS);
    },
    finish(report) {
      report.characters = watched.map(({ name, score, posture, start }, index) => ({
        name,
        skeleton: scene.characters[index].description.skeleton,
        fell: score.fell,
        distance: Math.hypot(posture[0] - start[0], posture[2] - start[2]),
        tracking: score.tracking(),
      }));
      const meanOf = (key: keyof Tracking) => mean(report.characters.map(({ tracking }) => tracking[key]));
      report.fell = report.characters.some(({ fell }) => fell);
      report.tracking = {
        jointDeg: meanOf('jointDeg'),
        endEffectorMm: meanOf('endEffectorMm'),
        torqueResidual: meanOf('torqueResidual'),
        meanActivation: meanOf('meanActivation'),
      };
    },
  };
}
