import { z } from 'zod';
import type { ColliderShape } from '../../../components/collider.ts';

/** Metres. Farther out, a double no longer holds the micrometres by which contacts are told apart. */
const FARTHEST = 1e6;
const THINNEST = 0.001;
const MOST_POINTS_A_SIDE = 4097;

const AT_ORIGIN = [0, 0, 0, 0, 0, 0, 1];

const metres = z.number().min(-FARTHEST).max(FARTHEST);
const extent = z.number().min(THINNEST).max(FARTHEST);

/** Takes a typed array as the plain one that it stands for. */
const listed = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value), schema);

export const poseSchema = z.object({
  position: listed(z.tuple([metres, metres, metres])).optional(),
  rotation: listed(z.tuple([z.number(), z.number(), z.number(), z.number()]))
    .refine(
      (q) => Math.abs(Math.hypot(...q) - 1) < 0.05,
      'Give a quaternion of length 1 as [x, y, z, w], such as [0, 0, 0, 1]',
    )
    .optional(),
});

export const frictionSchema = z.number().min(0).max(10);

const common = {
  ...poseSchema.shape,
  name: z.string().min(1).optional(),
  friction: frictionSchema.default(1),
  water: z.boolean().default(false),
};

const extents = z.tuple([extent, extent, extent], 'Give its whole extents in metres, as [x, y, z]');

const sphereSize = z
  .union([extent, listed(extents)], 'Give its diameter in metres, once or three times')
  .transform((size): [number, number, number] => (typeof size === 'number' ? [size, size, size] : size))
  .refine(([x, y, z]) => x === y && y === z, 'Give its diameter, or the same three times');

const capsuleSize = listed(extents).refine(
  ([x, y, z]) => x === z && y >= x,
  'Give [diameter, height, diameter], with a height, caps included, of at least the diameter',
);

const side = <Schema extends z.ZodType>(item: Schema) =>
  z.array(item, 'Give rows of heights, each an array').min(2).max(MOST_POINTS_A_SIDE);

const heights = side(listed(side(metres))).refine(
  (rows) => rows.every(({ length }) => length === rows[0].length),
  'Give rows of one length',
);

/** A collider as `addCollider` and a scene's `colliders` take it. */
export const colliderSchema = z.discriminatedUnion('shape', [
  z.strictObject({ ...common, shape: z.literal('plane') }),
  z.strictObject({ ...common, shape: z.literal('box'), size: listed(extents) }),
  z.strictObject({ ...common, shape: z.literal('sphere'), size: sphereSize }),
  z.strictObject({ ...common, shape: z.literal('capsule'), size: capsuleSize }),
  z.strictObject({
    ...common,
    shape: z.literal('heightfield'),
    size: listed(z.tuple([extent, extent], 'Give its whole extents over the ground in metres, as [x, z]')),
    heights,
  }),
]);

export type ColliderDescription = z.output<typeof colliderSchema>;

/** A position and a unit quaternion. What is left out is as in `before`. */
export function poseOf(
  { position, rotation }: z.output<typeof poseSchema>,
  before: Iterable<number> = AT_ORIGIN,
): number[] {
  const kept = [...before];
  const turn = rotation?.map((part) => part / Math.hypot(...rotation));
  return [...(position ?? kept.slice(0, 3)), ...(turn ?? kept.slice(3))];
}

export function shapeOf(description: ColliderDescription): ColliderShape {
  if (description.shape === 'plane') return { type: 'plane' };
  if (description.shape !== 'heightfield') return { type: description.shape, size: description.size };
  const { size, heights: rows } = description;
  const columns = rows[0].length;
  const heights = new Float32Array(rows.length * columns);
  for (const [i, row] of rows.entries()) heights.set(row, i * columns);
  const highest = heights.reduce((a, b) => Math.max(a, b));
  return { type: 'heightfield', size: [size[0], highest, size[1]], columns, heights };
}
