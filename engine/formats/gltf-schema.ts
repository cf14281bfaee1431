import { z } from 'zod';

export const DRACO = 'KHR_draco_mesh_compression';

const whole = z.int().min(0);
const name = z.string().optional();
const numbers = (length: number) => z.array(z.number()).length(length).optional();
const list = <Shape extends z.ZodRawShape>(shape: Shape) => z.array(z.object(shape)).default([]);
const inView = { bufferView: whole, byteOffset: whole.default(0) };
const componentType = z.literal([5120, 5121, 5122, 5123, 5125, 5126]);

const meshopt = z
  .object({
    buffer: whole,
    byteOffset: whole.default(0),
    byteLength: whole,
    byteStride: whole.min(1).max(256),
    count: whole,
    mode: z.enum(['ATTRIBUTES', 'TRIANGLES', 'INDICES']),
    filter: z.enum(['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR']).optional(),
  })
  .optional();
const draco = z.object({ bufferView: whole, attributes: z.record(z.string(), whole) }).optional();

/** VRM 0 lists a humanoid's bones, and VRM 1 keys them by name. */
const humanBones = z.union([
  z.array(z.object({ bone: z.string().default(''), node: z.int().default(-1) })),
  z
    .record(z.string(), z.object({ node: z.int() }))
    .transform((bones) => Object.entries(bones).map(([bone, { node }]) => ({ bone, node }))),
]);
const vrm = z.object({ humanoid: z.object({ humanBones }).optional() }).optional();
export const vrmSchema = z.object({ VRM: vrm, VRMC_vrm: vrm, VRMC_vrm_animation: vrm });

/** The parts of a glTF file that hold its geometry and skeletons. */
export const gltfSchema = z.object({
  asset: z.object({ version: z.literal('2.0') }),
  extensionsRequired: z.array(z.string()).default([]),
  extensions: vrmSchema.optional().catch(undefined),
  buffers: list({ uri: z.string().optional(), byteLength: whole }),
  bufferViews: list({
    buffer: whole,
    byteOffset: whole.default(0),
    byteLength: whole,
    byteStride: whole.min(4).optional(),
    extensions: z.object({ EXT_meshopt_compression: meshopt, KHR_meshopt_compression: meshopt }).optional(),
  }),
  accessors: list({
    ...inView,
    bufferView: whole.optional(),
    componentType,
    normalized: z.boolean().optional(),
    count: whole,
    type: z.enum(['SCALAR', 'VEC2', 'VEC3', 'VEC4', 'MAT2', 'MAT3', 'MAT4']),
    sparse: z
      .object({ count: whole, indices: z.object({ ...inView, componentType }), values: z.object(inView) })
      .optional(),
  }),
  meshes: list({
    name,
    primitives: list({
      attributes: z.record(z.string(), whole),
      indices: whole.optional(),
      mode: z.literal([0, 1, 2, 3, 4, 5, 6]).optional(),
      extensions: z.object({ [DRACO]: draco }).optional(),
    }),
  }),
  skins: list({ joints: z.array(whole), inverseBindMatrices: whole.optional() }),
  nodes: list({
    name,
    mesh: whole.optional(),
    skin: whole.optional(),
    children: z.array(whole).default([]),
    matrix: numbers(16),
    translation: numbers(3),
    rotation: numbers(4),
    scale: numbers(3),
  }),
  scenes: list({ nodes: z.array(whole).default([]) }),
  scene: whole.optional(),
});

export type GltfJson = z.infer<typeof gltfSchema>;

/** For each node that a VRM file's table of bones lists, that bone's name. @param extensions The file's own. */
export function humanBonesOf(extensions: GltfJson['extensions']): Map<number, string> {
  const bones = Object.values(extensions ?? {}).flatMap((table) => table?.humanoid?.humanBones ?? []);
  return new Map(bones.map(({ bone, node }) => [node, bone]));
}
