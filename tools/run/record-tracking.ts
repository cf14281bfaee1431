import { hasComponent } from 'bitecs';
import { mean } from '../../engine/core/math.ts';
import { SKELETON_STEPS_PER_TICK, TICK_SECONDS } from '../../engine/core/time.ts';
import { stateOf } from '../../engine/simulation/assist/falls.ts';
import { Score, type Tracking } from '../../engine/simulation/control/score.ts';
import type { World } from '../../engine/simulation/world.ts';
import { rowOf } from '../../engine/simulation/world.ts';
import { endsAction, type Recorder, type Run } from './recorder.ts';
import type { Report } from './report.ts';

export function recordTracking({ scene, runtime, characters }: Run): Recorder {
  const { Character, Gait, Playback, Musculoskeleton, Reference, Skeleton } = runtime.world.components;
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
      character,
    };
  });
  return {
    record(tick) {
      for (const { score, character } of watched) {
        if (!hasComponent(runtime.world, character, Gait)) {
          if (endsAction(tick)) score.sample((tick - Playback.startTick[character]) * TICK_SECONDS);
        } else if (tick > 0) score.compare(Reference.goals[character][SKELETON_STEPS_PER_TICK]);
        score.fell ||= stateOf(runtime.world, character) !== 'upright';
      }
    },
    finish(report) {
      report.characters = watched.map(({ name, score, posture, start, character }, index) => ({
        name,
        skeleton: scene.characters[index].description.skeleton,
        fell: score.fell,
        distance: Math.hypot(posture[0] - start[0], posture[2] - start[2]),
        tracking: score.tracking(),
        assist: assistOf(runtime.world, character),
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

function assistOf(world: World, character: number): Report['characters'][number]['assist'] {
  const { Assist, Gait, Musculoskeleton } = world.components;
  const isPlayed = hasComponent(world, character, Gait);
  const totals = isPlayed
    ? Gait.assistTotals[character]
    : hasComponent(world, character, Assist) && Assist.totals[character];
  if (!totals || totals.steps === 0) return { meanForce: 0, peakForce: 0, meanTorque: 0, peakTorque: 0 };
  const { force, peakForce, torque, peakTorque } = totals;
  const { steps } = isPlayed ? Musculoskeleton.totals[character] : totals;
  return { meanForce: force / steps, peakForce, meanTorque: torque / steps, peakTorque };
}
