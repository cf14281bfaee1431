import { nodePlatform } from '../../api/node/platform.ts';
import type { Fault } from '../../api/options.ts';
import { Runtime } from '../../api/runtime.ts';
import { loadScene } from '../../api/scene.ts';
import { InputError } from '../../engine/core/errors.ts';
import { Profiler } from '../../engine/core/profiler.ts';
import { TICK_SECONDS, TICKS_PER_ACTION } from '../../engine/core/time.ts';
import type { SceneOptions } from '../cli/scene-options.ts';
import { warn, withProgress } from '../cli/terminal.ts';
import { recordEmg } from './record-emg.ts';
import { recordSaturation } from './record-saturation.ts';
import { recordSkin, recordSkinning } from './record-skin.ts';
import { recordTissue } from './record-tissue.ts';
import { recordTracking } from './record-tracking.ts';
import type { Recorder, Run } from './recorder.ts';
import { type Report, startReport } from './report.ts';
import { prepareSkins } from './skins.ts';

/** The recorders that every run has: they make the report. */
const FIGURES: readonly ((run: Run) => Recorder | Promise<Recorder>)[] = [
  recordTracking,
  recordSaturation,
  recordEmg,
  recordTissue,
  recordSkinning,
  recordSkin,
];

/** Loads a scene and steps it to its end, under the eyes of the report's recorders and of `outputs`. */
export async function stepScene(
  name: string,
  options: SceneOptions,
  outputs: readonly ((run: Run) => Recorder)[] = [],
  figures = FIGURES,
): Promise<{ report: Report; profiler: Profiler }> {
  const scene = await loadScene(nodePlatform, name, options, warn);
  const addSkins = await prepareSkins(options);
  const profiler = new Profiler(Number.POSITIVE_INFINITY);
  const faults: Fault[] = [];
  const runtime = new Runtime(nodePlatform, { profiler, onWarning: warn, onFault: (fault) => faults.push(fault) });
  try {
    const characters = await withProgress('preparing', (onProgress) => runtime.load(scene, { onProgress }));
    const players = characters.filter(({ playable }) => playable);
    if (options.move && players.length === 0)
      throw new InputError('--move', 'no character is playable', 'Run the scene `play`.');
    for (const player of players) player.move(options.move ?? [0, 0]);
    const skins = await addSkins(characters);
    const run = { scene, runtime, characters: characters.map(({ entity }) => entity), skins };
    const recorders = await Promise.all([...figures, ...outputs].map((create) => create(run)));
    const ticks = Math.max(Math.round(scene.seconds / TICK_SECONDS), TICKS_PER_ACTION);
    await withProgress('running', async (progress) => {
      for (let tick = 0; tick <= ticks; tick++) {
        if (tick > 0) runtime.step();
        await runtime.finish();
        if (runtime.backend?.kind === 'gpu') for (const skin of skins) await skin.refresh();
        for (const recorder of recorders) await recorder.record?.(tick);
        progress(tick / ticks);
        // Lets Ctrl-C be heard.
        await new Promise(setImmediate);
      }
    });
    const report = await startReport(runtime, run.characters, profiler, faults);
    for (const recorder of recorders) await recorder.finish?.(report);
    for (const message of new Set(faults.map((fault) => fault.message))) warn(message);
    return { report, profiler };
  } finally {
    runtime.dispose();
  }
}
