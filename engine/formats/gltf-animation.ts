import { z } from 'zod';
import { InputError } from '../core/errors.ts';
import { readGltfParts } from './gltf-document.ts';
import { nodeAnimation } from './gltf-keys.ts';
import { DRACO, gltfSchema } from './gltf-schema.ts';
import type { ReadSibling } from './mesh-parts.ts';
import { EXPORT_AGAIN } from './scanner.ts';

/** A message lists no more animations than this. */
const MOST_LISTED = 60;

const WEIGHTS = ['POSITION', 'JOINTS_0', 'WEIGHTS_0'];

const index = z.int().min(0);
const animationSchema = z.object({
  name: z.string().optional(),
  samplers: z.array(
    z.object({ input: index, output: index, interpolation: z.enum(['LINEAR', 'STEP', 'CUBICSPLINE']).optional() }),
  ),
  channels: z.array(z.object({ sampler: index, target: z.object({ node: index.optional(), path: z.string() }) })),
});
const animatedSchema = gltfSchema.extend({ animations: z.array(animationSchema).default([]) });
type Animated = z.infer<typeof animatedSchema>;

/**
 * The nodes and skins of a .gltf or .glb file, and one of its animations. The others are not decoded. Of the
 * meshes, only what shows which joints carry skin is kept, unless that would need Draco's decoder.
 * @param name The animation's name, or its index. A file with only one needs neither.
 */
export async function readAnimationDocument(
  bytes: Uint8Array,
  file: string,
  name?: string | number,
  readSibling?: ReadSibling,
) {
  let index = 0;
  const parts = animatedSchema.transform((json) => {
    index = json.animations.indexOf(pick(json, name, file));
    return keepOnly(json, json.animations[index], file);
  });
  const document = await readGltfParts(parts, bytes, file, readSibling);
  return { document, index };
}

export async function readGltfAnimation(bytes: Uint8Array, file: string, name?: string, readSibling?: ReadSibling) {
  return nodeAnimation((await readAnimationDocument(bytes, file, name, readSibling)).document, file);
}

function pick({ animations }: Animated, name: string | number | undefined, file: string) {
  if (animations.length === 0) throw new InputError(file, 'it has no animation', 'Export it with its animations.');
  if (name === undefined && animations.length === 1) return animations[0];
  const picked =
    typeof name === 'number'
      ? animations[name]
      : (animations.find((one) => name && one.name?.normalize() === name.normalize()) ??
        animations.find((_, i) => `${i}` === name));
  if (picked) return picked;
  const names = animations.slice(0, MOST_LISTED).map((one, i) => one.name?.replace(/\p{Cc}/gu, ' ') || i);
  const problem =
    name === undefined ? `it has ${animations.length} animations` : `it has no animation ${JSON.stringify(name)}`;
  throw new InputError(file, problem, `Pick one as FILE#NAME: ${names.join(', ')}.`);
}

function keepOnly(json: Animated, animation: Animated['animations'][number], file: string): Animated {
  const lost = animation.channels.find(
    ({ sampler, target: { node = 0 } }) => sampler >= animation.samplers.length || node >= json.nodes.length,
  );
  if (lost) throw new InputError(file, 'its animation names a node or a sampler that is not there', EXPORT_AGAIN);
  const accessors: Animated['accessors'] = [];
  const kept = new Map<number, number>();
  const keep = (accessor: number) => {
    if (!json.accessors[accessor]) throw new InputError(file, `there is no /accessors/${accessor}`, EXPORT_AGAIN);
    if (!kept.has(accessor)) kept.set(accessor, accessors.push(json.accessors[accessor]) - 1);
    return kept.get(accessor) as number;
  };
  const samplers = animation.samplers.map((one) => ({ ...one, input: keep(one.input), output: keep(one.output) }));
  return {
    ...json,
    extensionsRequired: json.extensionsRequired.filter((extension) => !/instancing/i.test(extension)),
    meshes: json.meshes.map(({ primitives }) => ({
      primitives: primitives
        .filter(({ attributes, extensions }) => WEIGHTS.every((key) => key in attributes) && !extensions?.[DRACO])
        .map(({ attributes }) => ({
          attributes: Object.fromEntries(WEIGHTS.map((key) => [key, keep(attributes[key])])),
        })),
    })),
    skins: json.skins.map(({ joints, inverseBindMatrices: matrices }) => ({
      joints,
      inverseBindMatrices: matrices === undefined ? undefined : keep(matrices),
    })),
    animations: [{ ...animation, samplers }],
    accessors,
  };
}
