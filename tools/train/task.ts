import { MAX_MEGABYTES } from '../../api/limits.ts';
import { loadEmg } from '../../api/load-emg.ts';
import { nodePlatform } from '../../api/node/platform.ts';
import type { Scene } from '../../api/scene.ts';
import type { Site } from '../../engine/authoring/emg/sites.ts';
import { travels } from '../../engine/authoring/motion/prepare.ts';
import { readSafetensors } from '../../engine/formats/safetensors.ts';
import { type Controller, unpackController } from '../../engine/simulation/control/controller.ts';
import type { Motion } from '../../engine/simulation/motion/motion.ts';
import type { Figure } from '../../engine/simulation/skeleton/figure.ts';
import { standsOnFloor } from '../../engine/simulation/skeleton/figure.ts';
import type { TrainingDescription } from '../../scenes/schema.ts';
import { trainingSchema } from '../../scenes/schema.ts';

export interface Task {
  readonly figure: Figure;
  readonly motion: Motion;
  readonly plan: TrainingDescription;
  /** Where the EMG prior acts; none, without one. */
  readonly prior: readonly Site[];
}

/**
 * What the scene's first character is to learn, and its EMG sites, whether or not they guide it.
 * @param otherClip Whether its clip is not the scene's own, so that the scene's plan and EMG say nothing of it.
 */
export async function loadTask(scene: Scene, otherClip = false): Promise<{ task: Task; sites: Site[] }> {
  const [character] = scene.characters;
  const { figure, motion, description } = character;
  const sites = otherClip ? [] : await loadEmg(nodePlatform, character, scene.file);
  const prior = description.emg?.prior ? sites.filter(({ kind }) => kind === 'guide') : [];
  const written = otherClip ? trainingSchema.parse({}) : scene.training;
  const plan = { ...written, balance: written.balance ?? (standsOnFloor(figure) && !travels(motion.target)) };
  return { task: { figure, motion, plan, prior }, sites };
}

export async function readController(file: string, { figure }: Task): Promise<Controller> {
  return unpackController(readSafetensors(await nodePlatform.read(file, MAX_MEGABYTES.controller), file), figure, file);
}
