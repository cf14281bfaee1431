import { bvhFromPostures } from '../../engine/authoring/motion/bvh-clip.ts';
import { TICK_SECONDS, TICKS_PER_ACTION } from '../../engine/core/time.ts';
import { writeBvh } from '../../engine/formats/bvh.ts';
import { samplePosture } from '../../engine/simulation/motion/clip.ts';
import type { Posture } from '../../engine/simulation/skeleton/kinematics.ts';
import { rowOf } from '../../engine/simulation/world.ts';
import type { Save } from '../cli/output.ts';
import { endsAction, fileOf, type Recorder, type Run } from './recorder.ts';

export function recordMotion({ runtime, characters }: Run, save: Save): Recorder {
  const { Playback, Skeleton } = runtime.world.components;
  const takes = characters.map((character) => ({
    skeleton: rowOf(Skeleton, character),
    clip: Playback.motion[character].reference,
    startTick: Playback.startTick[character],
    motion: [] as Posture[],
    reference: [] as Posture[],
  }));
  return {
    record(tick) {
      if (!endsAction(tick)) return;
      for (const { skeleton, clip, startTick, motion, reference } of takes) {
        motion.push(skeleton.state.posture.slice());
        reference.push(samplePosture(clip, (tick - startTick) * TICK_SECONDS));
      }
    },
    async finish() {
      for (const [index, take] of takes.entries()) {
        for (const name of ['motion', 'reference'] as const) {
          const bvh = bvhFromPostures(take.skeleton.figure, take[name], TICKS_PER_ACTION * TICK_SECONDS);
          await save(fileOf(index, `${name}.bvh`), writeBvh(bvh));
        }
      }
    },
  };
}
