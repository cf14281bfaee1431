import { existsSync } from 'node:fs';
import { SKIN_RANGES } from '../../api/limits.ts';
import { loadBody } from '../../api/load-body.ts';
import { humanOf } from '../../api/load-flesh.ts';
import { openBackend } from '../../api/node/backends.ts';
import { nodePlatform } from '../../api/node/platform.ts';
import { loadScene } from '../../api/scene.ts';
import { tissueFleshModel } from '../../engine/authoring/skin/tissue-model.ts';
import { InputError } from '../../engine/core/errors.ts';
import { hashBytes } from '../../engine/core/hash.ts';
import { readLearnedModel, writeLearnedModel } from '../../engine/formats/learned-file.ts';
import type { Body } from '../../engine/simulation/anatomy/body.ts';
import type { TissueBackend } from '../../engine/simulation/tissue/backend.ts';
import { packTissue } from '../../engine/simulation/tissue/packing/pack.ts';
import { tissueSettings } from '../../engine/simulation/tissue/settings.ts';
import { Tissue } from '../../engine/simulation/tissue/tissue.ts';
import { writeOutput } from '../cli/output.ts';
import type { SceneOptions } from '../cli/scene-options.ts';
import { printResult, warn, withProgress } from '../cli/terminal.ts';
import { assess, learn, type RegionError } from './learn.ts';
import { findRegions } from './regions.ts';
import { createTeacher, drawInput, EFFORTS_A_POSE, loadLabels, saveLabels } from './samples.ts';

/** One pose in so many is held out of the fit, to score it on. */
const HELD_OUT = 10;
const CHECKPOINT_MS = 30_000;

interface DistillOptions extends SceneOptions {
  readonly out: string;
  readonly samples: number;
  readonly seed: number;
  readonly minutes?: number;
  readonly resume?: boolean;
}

export async function distillScene(name: string, options: DistillOptions): Promise<void> {
  const scene = await loadScene(nodePlatform, name, options);
  const backend = await openBackend(scene.backend, scene.threads);
  try {
    const report = await distill(scene, backend, options);
    const row = ({ name, modes, motionMm, errorMm, errorShare }: RegionError) =>
      name.padEnd(22) +
      [modes, motionMm.toFixed(2), errorMm.toFixed(2), `${(100 * errorShare).toFixed(0)} %`]
        .map((cell) => `${cell}`.padStart(11))
        .join('');
    const lines = [
      `${'region'.padEnd(22)}${['modes', 'motion mm', 'error mm', 'share'].map((title) => title.padStart(11)).join('')}`,
      ...[...report.regions, report.whole].map(row),
      `fitted to ${report.samples - report.heldOut} samples, and scored on ${report.heldOut} of other poses`,
      `saved ${options.out}, ${(report.bytes / 1e6).toFixed(1)} MB`,
    ];
    printResult(report, lines.join('\n'), options.json);
  } finally {
    backend.dispose();
  }
}

async function distill(scene: Awaited<ReturnType<typeof loadScene>>, backend: TissueBackend, options: DistillOptions) {
  const { out, seed, resume, minutes = Infinity } = options;
  const checkpoint = `${out}.checkpoint`;
  if (!resume && existsSync(checkpoint)) {
    throw new InputError(checkpoint, 'it holds earlier work', 'Go on with --resume, delete it, or give another --out.');
  }
  const [character] = scene.characters;
  const { unloaded: figure } = character;
  const build = humanOf(character);
  const quality = scene.quality === 'learned' ? 'low' : scene.quality;
  const body = (await withProgress('preparing', (onProgress) =>
    loadBody(nodePlatform, character, { quality, onProgress, onWarning: warn }),
  )) as Body;
  const packed = packTissue(body, tissueSettings(quality, scene.tissue.settings));
  const flesh = await tissueFleshModel({ body, packed }, figure, build, () => backend);
  const { shell } = flesh;
  const subject = JSON.stringify([seed, packed.settings, hashBytes([new Uint8Array(shell.positions.buffer)])]);

  const labels = resume ? await loadLabels(checkpoint, subject) : [];
  const inputAt = (index: number) => drawInput(figure, body, seed, index);
  const teach = createTeacher(figure, body, new Tissue(backend, packed), flesh.drape);
  const deadline = Date.now() + 60_000 * minutes;
  await withProgress('solving', async (progress) => {
    const isDone = () =>
      labels.length >= options.samples || (Date.now() > deadline && labels.length >= EFFORTS_A_POSE * HELD_OUT);
    for (let savedAt = 0; !isDone(); ) {
      progress(labels.length / options.samples, `${labels.length} samples`);
      labels.push(...(await teach(Array.from({ length: EFFORTS_A_POSE }, (_, i) => inputAt(labels.length + i)))));
      // Lets Ctrl-C be heard.
      await new Promise(setImmediate);
      if (Date.now() - savedAt < CHECKPOINT_MS && !isDone()) continue;
      await saveLabels(checkpoint, subject, labels);
      savedAt = Date.now();
    }
  });

  const samples = labels.map((heights, index) => ({ ...inputAt(index), heights }));
  const isHeldOut = (index: number) => Math.floor(index / EFFORTS_A_POSE) % HELD_OUT === 0;
  const [training, heldOut] = [false, true].map((wanted) => samples.filter((_, index) => isHeldOut(index) === wanted));
  const { inputs, regions } = findRegions(shell, body, figure);
  const skin = await flesh.builtInSkin(SKIN_RANGES.fat.usual);
  const bytes = writeLearnedModel(
    await withProgress('fitting', (progress) => learn({ shell, skin, inputs }, regions, training, progress)),
  );
  await writeOutput(out, bytes);
  const relaxed = { poses: shell.figurePoses, activations: new Float32Array(body.muscles.length) };
  const rest = { ...relaxed, heights: await flesh.restHeights(relaxed.poses) };
  // What is scored is the file, with its rounding.
  const errors = assess(readLearnedModel(bytes, out), regions, rest, heldOut);
  return { ...errors, samples: samples.length, heldOut: heldOut.length, quality, bytes: bytes.length };
}
