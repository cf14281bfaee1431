import { z } from 'zod';
import type { JointMap } from '../engine/authoring/rig/roles.ts';
import { checkModel } from '../engine/authoring/skin/check-model.ts';
import { embed } from '../engine/authoring/skin/embed.ts';
import { fingerprintOf } from '../engine/authoring/skin/fingerprint.ts';
import { type Fit, fitCharacter } from '../engine/authoring/skin/fit.ts';
import { builtInOutfit, characterOutfit } from '../engine/authoring/skin/outfits.ts';
import { standModel } from '../engine/authoring/skin/stance.ts';
import { InputError } from '../engine/core/errors.ts';
import { once } from '../engine/core/once.ts';
import { pause } from '../engine/core/pause.ts';
import { checkValue } from '../engine/formats/json.ts';
import { fleshSourcesOf } from '../engine/simulation/flesh-sources.ts';
import { Deformer } from '../engine/simulation/skin/deformer.ts';
import type { FleshModel } from '../engine/simulation/skin/flesh.ts';
import { SkinLayer } from '../engine/simulation/skin/layer.ts';
import type { SkinModel } from '../engine/simulation/skin/model.ts';
import type { Outfit } from '../engine/simulation/skin/outfit.ts';
import { type Envelope, withWholeHeights } from '../engine/simulation/skin/shell.ts';
import type { World } from '../engine/simulation/world.ts';
import type { CharacterContext } from './character-context.ts';
import { SKIN_RANGES } from './limits.ts';
import { humanOf, loadFleshModel } from './load-flesh.ts';
import { type Bind, Skin, type SkinMask, type SkinOptions, type SkinOwner } from './skin.ts';

const inRange = ({ usual, most }: { usual: number; most: number }) => z.number().min(0).max(most).default(usual);

const skinOptionsSchema = z.strictObject({
  model: z
    .custom<SkinModel>(
      (model) => z.object({ nodes: z.array(z.unknown()), meshes: z.array(z.unknown()) }).safeParse(model).success,
      'Expected a SkinModel. For a three.js object, use SkinView.create',
    )
    .optional(),
  map: z.record(z.string(), z.string()).optional(),
  fat: inRange(SKIN_RANGES.fat),
  gain: inRange(SKIN_RANGES.gain),
  jiggle: inRange(SKIN_RANGES.jiggle),
  mask: z.custom<SkinMask>().optional(),
} satisfies Record<keyof SkinOptions, z.ZodType>);

// What has been made for a model is shared by its copies, and goes with the last of them.
const characterOutfits = new WeakMap<World, Map<string, WeakRef<Outfit>>>();
const builtInOutfits = new WeakMap<Envelope, Outfit>();
const fittings = new WeakMap<Outfit, WeakMap<FleshModel, Promise<{ fit: Fit; deformer: Deformer }>>>();

/** @internal */
export async function addSkin(character: SkinOwner, context: CharacterContext, options: SkinOptions): Promise<Skin> {
  const { model, map, ...look } = checkValue(options, 'addSkin', skinOptionsSchema);
  const { world, source } = context;
  const { name, entity } = character;
  const { region } = humanOf(source);
  if (model && region !== 'whole') {
    throw new InputError(name, `it is only a ${region}`, 'Give a scene with a whole body, such as walk or follow.');
  }
  const given = model && (await outfitOf(model, map, context));
  const flesh = character.alive && fleshSourcesOf(world, entity).at(-1);
  if (!flesh) throw new InputError(name, 'it has no tissue to move a skin', 'Leave its tissue on.');
  const outfit = given ?? builtIn(await (await loadFleshModel(context, flesh)).builtInSkin(look.fat));

  const bind: Bind = async (flesh, look) => {
    const fleshModel = await loadFleshModel(context, flesh);
    const ofOutfit = fittings.get(outfit) ?? new WeakMap();
    fittings.set(outfit, ofOutfit);
    const { fit, deformer } = await once(ofOutfit, fleshModel, async () => {
      const fit = await fitCharacter(fleshModel.shell, outfit, source.unloaded);
      const isCleared = outfit.isBuiltIn && fleshModel.clearsBuiltInSkin;
      const embedding = await embed(fit, outfit, isCleared);
      const shell = isCleared ? withWholeHeights(fleshModel.shell) : fleshModel.shell;
      const restHeights = await fleshModel.restHeights(outfit.figurePoses);
      return { fit, deformer: new Deformer(shell, outfit, embedding, restHeights) };
    });
    const own = await fleshModel.fleshOf(world, entity, outfit, look.fat);
    return { fit, layer: new SkinLayer(world, character.entity, own, deformer, look) };
  };
  // A copy has its own name, and stands in its own place.
  const own = model ? { ...outfit, model: { ...model, meshes: outfit.model.meshes } } : outfit;
  const skin = new Skin(character, context, own, bind, look);
  await skin.putOn();
  return skin;
}

async function outfitOf(
  model: SkinModel,
  map: JointMap | undefined,
  { world, source, warn }: CharacterContext,
): Promise<Outfit> {
  const known = characterOutfits.get(world) ?? new Map<string, WeakRef<Outfit>>();
  characterOutfits.set(world, known);
  const key = JSON.stringify([fingerprintOf(model), map, source.description.figure]);
  const copied = known.get(key)?.deref();
  if (copied) return copied;
  const checked = checkModel(model);
  await pause();
  const outfit = known.get(key)?.deref() ?? characterOutfit(checked, standModel(checked, source.unloaded, map, warn));
  known.set(key, new WeakRef(outfit));
  return outfit;
}

function builtIn(envelope: Envelope): Outfit {
  const outfit = builtInOutfits.get(envelope) ?? builtInOutfit(envelope);
  builtInOutfits.set(envelope, outfit);
  return outfit;
}
