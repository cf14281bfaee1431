import { loadEmg } from '../../api/load-emg.ts';
import { nodePlatform } from '../../api/node/platform.ts';
import { EmgTrace } from '../../engine/authoring/emg/agreement.ts';
import { TICK_SECONDS } from '../../engine/core/time.ts';
import { clipSeconds } from '../../engine/simulation/motion/clip.ts';
import type { Recorder, Run } from './recorder.ts';
import { StrideEmg } from './stride-emg.ts';

/** Scores the first character that has an EMG reference. */
export async function recordEmg({ scene, runtime, characters }: Run): Promise<Recorder> {
  const index = scene.characters.findIndex(({ description }) => description.emg);
  if (index < 0) return {};
  const character = scene.characters[index];
  const sites = await loadEmg(nodePlatform, character, scene.file);
  const { Gait, Musculoskeleton, Playback } = runtime.world.components;
  const activations = Musculoskeleton.activations[characters[index]];
  if (character.description.playable) {
    const strides = new StrideEmg(sites);
    return {
      record: () => strides.sample(Gait.stepper[characters[index]].stride, activations),
      finish(report) {
        report.emg = strides.trace.score();
      },
    };
  }
  const trace = new EmgTrace(sites, clipSeconds(character.motion.target));
  const startTick = Playback.startTick[characters[index]];
  return {
    record: (tick) => trace.sample((tick - startTick) * TICK_SECONDS, activations),
    finish(report) {
      report.emg = trace.score();
    },
  };
}
