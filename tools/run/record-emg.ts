import { loadEmg } from '../../api/load-emg.ts';
import { nodePlatform } from '../../api/node/platform.ts';
import { EmgTrace } from '../../engine/authoring/emg/agreement.ts';
import { TICK_SECONDS } from '../../engine/core/time.ts';
import { clipSeconds } from '../../engine/simulation/motion/clip.ts';
import type { Recorder, Run } from './recorder.ts';

/** Scores the first character that has an EMG reference. */
export async function recordEmg({ scene, runtime, characters }: Run): Promise<Recorder> {
  const index = scene.characters.findIndex(({ description }) => description.emg);
  if (index < 0) return {};
  const character = scene.characters[index];
  const trace = new EmgTrace(await loadEmg(nodePlatform, character, scene.file), clipSeconds(character.motion.target));
  const { Musculoskeleton, Playback } = runtime.world.components;
  const activations = Musculoskeleton.activations[characters[index]];
  const startTick = Playback.startTick[characters[index]];
  return {
    record: (tick) => trace.sample((tick - startTick) * TICK_SECONDS, activations),
    finish(report) {
      report.emg = trace.score();
    },
  };
}
