import { z } from 'zod';
import { HUMAN_TABLES } from '../assets/human/index.ts';
import { layOut } from '../engine/authoring/human/layout.ts';
import { checkOptions } from '../engine/authoring/human/options.ts';
import { characterSkin } from '../engine/authoring/skin/character-skin.ts';
import { checkModel } from '../engine/authoring/skin/check-model.ts';
import { buildEnvelope, type Envelope } from '../engine/authoring/skin/envelope.ts';
import { ownSkin } from '../engine/authoring/skin/own-skin.ts';
import { standModel } from '../engine/authoring/skin/stance.ts';
import { InputError } from '../engine/core/errors.ts';
import { checkValue } from '../engine/formats/json.ts';
import type { Body } from '../engine/simulation/anatomy/body.ts';
import type { SkinModel } from '../engine/simulation/skin/model.ts';
import type { Outfit } from '../engine/simulation/skin/outfit.ts';
import { once } from './assets.ts';
import type { Character, Keeper } from './character.ts';
import { SKIN_RANGES } from './limits.ts';
import type { SceneCharacter } from './scene.ts';
import { Skin, type SkinOptions } from './skin.ts';

const skinOptionsSchema = z.strictObject({
  model: z
    .custom<SkinModel>(
      (model) => z.object({ nodes: z.array(z.unknown()), meshes: z.array(z.unknown()) }).safeParse(model).success,
      'Expected a SkinModel. For a three.js object, use SkinView.create',
    )
    .optional(),
  map: z.record(z.string(), z.string()).optional(),
  fat: z.number().min(0).max(SKIN_RANGES.fat.most).default(SKIN_RANGES.fat.usual),
  gain: z.number().min(0).max(SKIN_RANGES.gain.most).default(SKIN_RANGES.gain.usual),
} satisfies Record<keyof SkinOptions, z.ZodType>);

/** What has been made for each body, and goes when that does. */
const envelopes = new WeakMap<Body, Map<string, Promise<Envelope>>>();
const ownSkins = new WeakMap<Envelope, Outfit>();

/** @internal */
export async function addSkin(character: Character, keeper: Keeper, options: SkinOptions): Promise<Skin> {
  const { model, map, fat, gain } = checkValue(options, 'addSkin', skinOptionsSchema);
  const { unloaded: figure } = keeper.source;
  const human = humanOf(keeper.source, model !== undefined);
  const checked = model && checkModel(model);
  const stance = checked && standModel(checked, figure, map);
  if (!character.quality) {
    throw new InputError(character.name, 'it has no tissue to move a skin', 'Leave its tissue on.');
  }
  const body = keeper.world.components.Anatomy.body[character.entity];
  const ofBody = envelopes.get(body) ?? new Map<string, Promise<Envelope>>();
  envelopes.set(body, ofBody);
  const detail = model ? 'coarse' : 'fine';
  const envelope = await once(ofBody, `${detail} ${fat}`, () =>
    buildEnvelope({ layout: layOut(HUMAN_TABLES, human), figure, body }, fat, detail, pause),
  );
  if (checked && stance)
    return Skin.put(character, keeper, await characterSkin(checked, stance, envelope, figure), gain);
  const outfit = ownSkins.get(envelope) ?? ownSkin(envelope);
  ownSkins.set(envelope, outfit);
  return Skin.put(character, keeper, outfit, gain);
}

const pause = () => new Promise((resolve) => setTimeout(resolve));

function humanOf({ description: { name, figure }, anatomyFile }: SceneCharacter, mustBeWhole: boolean) {
  if (figure.source !== 'human' || anatomyFile !== undefined) {
    const remedy = 'Give a scene whose figure is "human" and that names no anatomy, such as walk or follow.';
    throw new InputError(name, 'skins and characters fit the built-in human only', remedy);
  }
  if (mustBeWhole && figure.region !== 'whole') {
    throw new InputError(
      name,
      `it is only a ${figure.region}`,
      'Give a scene with a whole body, such as walk or follow.',
    );
  }
  const { source: _, ...options } = figure;
  return checkOptions(options);
}
