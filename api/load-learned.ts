import { resizeSkin } from '../engine/authoring/skin/resize-skin.ts';
import { InputError } from '../engine/core/errors.ts';
import { pause } from '../engine/core/pause.ts';
import { readLearnedModel } from '../engine/formats/learned-file.ts';
import type { Figure } from '../engine/simulation/skeleton/figure.ts';
import type { FleshModel } from '../engine/simulation/skin/flesh.ts';
import { learnedFleshModel } from '../engine/simulation/skin/learned-flesh.ts';
import type { LearnedModel } from '../engine/simulation/skin/learned-model.ts';
import { MAX_MEGABYTES, SKIN_RANGES } from './limits.ts';
import { type Platform, SHIPPED } from './platform.ts';
import type { SceneCharacter } from './scene.ts';

const SHIPPED_MODEL = `${SHIPPED}assets/flesh/human.safetensors`;

export const learnedFileOf = (platform: Platform, { learnedFile }: SceneCharacter): string =>
  learnedFile ?? platform.resolve(SHIPPED_MODEL, '');

/** The learned model that a character names, or else the built-in human's, if it was made for that character's anatomy. */
export async function loadLearned(platform: Platform, character: SceneCharacter): Promise<LearnedModel> {
  const { learnedFile, unloaded: figure, description, anatomyFile } = character;
  const file = learnedFileOf(platform, character);
  if (description.figure.source !== 'human' || anatomyFile !== undefined) {
    const problem = 'its anatomy is its own, and learned models are of the built-in human';
    throw new InputError(description.name, problem, 'Give it the quality low, medium or high.');
  }
  const model = readLearnedModel(await platform.read(file, MAX_MEGABYTES.learned), file);
  await pause();
  const [theirs, ours] = [model.inputs.bones, figure.bones].map((bones) => bones.map(({ name }) => name));
  const lines = new Set(figure.lines.map(({ name }) => name));
  const missing = model.shell.muscles.flatMap((muscle) => muscle.lines).find((line) => !lines.has(line));
  if (missing !== undefined || `${theirs}` !== `${ours}`) {
    const difference =
      `${theirs}` === `${ours}` ? `it has the muscle "${missing}"` : `it has ${theirs.length} bones for ${ours.length}`;
    throw new InputError(
      learnedFile ?? 'the shipped learned model',
      `it was made for another anatomy than that of "${description.name}" (${difference})`,
      'Make one for this scene with `fascicle distill`, and name that as its `learnedModel`.',
    );
  }
  return model;
}

/** With no body to measure, the built-in skin is the model's own, at the figure's size. */
export function fleshModelOf(model: LearnedModel, figure: Figure): FleshModel {
  const size = (offsets: readonly (readonly number[])[]) =>
    offsets.reduce((sum, offset) => sum + Math.hypot(...offset), 0);
  const ours = figure.bones.map(({ joint, parent }) =>
    joint.centre.map((x, axis) => x - (figure.bones[parent]?.joint.centre[axis] ?? 0)),
  );
  const scale = size(ours) / size(model.inputs.bones.map(({ offset }) => offset));
  return learnedFleshModel(model, (skin, fat) => resizeSkin(skin, scale, fat - SKIN_RANGES.fat.usual));
}
