import run from '../assets/clips/fast-run.json';
import walk from '../assets/clips/walk.json';
import { clipFromKeys, keyedClipSchema } from '../engine/authoring/motion/keyed-clip.ts';
import { prepareMotion } from '../engine/authoring/motion/prepare.ts';
import { prepareWalker } from '../engine/authoring/motion/walker.ts';
import { readSafetensors } from '../engine/formats/safetensors.ts';
import type { Player } from '../engine/simulation/modes.ts';
import { unpackGaitController } from '../engine/simulation/play/controller.ts';
import { type GaitController, GaitPolicy } from '../engine/simulation/play/policy.ts';
import { Stepper } from '../engine/simulation/play/stepper.ts';
import type { Figure } from '../engine/simulation/skeleton/figure.ts';
import { MAX_MEGABYTES } from './limits.ts';
import type { Platform } from './platform.ts';

/** @param figure Without its loads. */
export async function loadPlayer(platform: Platform, figure: Figure, file: string): Promise<Player> {
  return createPlayer(figure, await readGaitController(platform, figure, file));
}

export async function readGaitController(platform: Platform, figure: Figure, file: string): Promise<GaitController> {
  return unpackGaitController(readSafetensors(await platform.read(file, MAX_MEGABYTES.controller), file), figure, file);
}

export function createPlayer(figure: Figure, controller?: GaitController): Player {
  const [walking, running] = [walk, run].map(
    (keys) => prepareMotion(figure, clipFromKeys(figure, keyedClipSchema.parse(keys), 'play'), {}).target,
  );
  const walker = prepareWalker(figure, walking, running, 'play');
  return {
    createStepper: (multibody, placement) => new Stepper(walker, multibody, placement),
    policy: controller && new GaitPolicy(figure, controller),
  };
}
