import { z } from 'zod';
import type { JointMap } from '../engine/authoring/rig/roles.ts';
import { bindBuiltIn, bindCharacter } from '../engine/authoring/skin/bound-models.ts';
import { checkModel } from '../engine/authoring/skin/check-model.ts';
import { embed } from '../engine/authoring/skin/embed.ts';
import { fingerprintOf } from '../engine/authoring/skin/fingerprint.ts';
import { type Fit, fitCharacter } from '../engine/authoring/skin/fit.ts';
import { standModel } from '../engine/authoring/skin/stance.ts';
import { InputError } from '../engine/core/errors.ts';
import { once } from '../engine/core/once.ts';
import { pause } from '../engine/core/pause.ts';
import { checkValue } from '../engine/formats/json.ts';
import { fleshSourcesOf } from '../engine/simulation/flesh-sources.ts';
import type { BoundModel } from '../engine/simulation/skin/bound-model.ts';
import { Deformer } from '../engine/simulation/skin/deformer.ts';
import type { FleshModel } from '../engine/simulation/skin/flesh.ts';
import { SkinLayer } from '../engine/simulation/skin/layer.ts';
import type { SkinModel } from '../engine/simulation/skin/model.ts';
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
const boundCharacters = new WeakMap<World, Map<string, WeakRef<BoundModel>>>();
const boundBuiltIns = new WeakMap<Envelope, BoundModel>();
const fittings = new WeakMap<BoundModel, WeakMap<FleshModel, Promise<{ fit: Fit; deformer: Deformer }>>>();

/** @internal */
export async function addSkin(character: SkinOwner, context: CharacterContext, options: SkinOptions): Promise<Skin> {
  const { model, map, ...look } = checkValue(options, 'addSkin', skinOptionsSchema);
  const { world, source } = context;
  const { name, entity } = character;
  const { region } = humanOf(source);
  if (model && region !== 'whole') {
    throw new InputError(name, `it is only a ${region}`, 'Give a scene with a whole body, such as walk or follow.');
  }
  const given = model && (await boundModelOf(model, map, context));
  const flesh = character.alive && fleshSourcesOf(world, entity).at(-1);
  if (!flesh) throw new InputError(name, 'it has no tissue to move a skin', 'Leave its tissue on.');
  const boundModel = given ?? builtIn(await (await loadFleshModel(context, flesh)).builtInSkin(look.fat));

  const bind: Bind = async (flesh, look) => {
    const fleshModel = await loadFleshModel(context, flesh);
    const ofModel = fittings.get(boundModel) ?? new WeakMap();
    fittings.set(boundModel, ofModel);
    const { fit, deformer } = await once(ofModel, fleshModel, async () => {
      const fit = await fitCharacter(fleshModel.shell, boundModel, source.unloaded);
      const isCleared = boundModel.isBuiltIn && fleshModel.clearsBuiltInSkin;
      const embedding = await embed(fit, boundModel, isCleared);
      const shell = isCleared ? withWholeHeights(fleshModel.shell) : fleshModel.shell;
      const restHeights = await fleshModel.restHeights(boundModel.figurePoses);
      return { fit, deformer: new Deformer(shell, boundModel, embedding, restHeights) };
    });
    const own = await fleshModel.fleshOf(world, entity, boundModel, look.fat);
    return { fit, layer: new SkinLayer(world, character.entity, own, deformer, look) };
  };
  // A copy has its own name, and stands in its own place.
  const own = model ? { ...boundModel, model: { ...model, meshes: boundModel.model.meshes } } : boundModel;
  const skin = new Skin(character, context, own, bind, look);
  await skin.putOn();
  return skin;
}

async function boundModelOf(
  model: SkinModel,
  map: JointMap | undefined,
  { world, source, warn }: CharacterContext,
): Promise<BoundModel> {
  const known = boundCharacters.get(world) ?? new Map<string, WeakRef<BoundModel>>();
  boundCharacters.set(world, known);
  const key = JSON.stringify([fingerprintOf(model), map, source.description.figure]);
  const copied = known.get(key)?.deref();
  if (copied) return copied;
  const checked = checkModel(model);
  await pause();
  const boundModel = known.get(key)?.deref() ?? bindCharacter(checked, standModel(checked, source.unloaded, map, warn));
  known.set(key, new WeakRef(boundModel));
  return boundModel;
}

function builtIn(envelope: Envelope): BoundModel {
  const boundModel = boundBuiltIns.get(envelope) ?? bindBuiltIn(envelope);
  boundBuiltIns.set(envelope, boundModel);
  return boundModel;
}
