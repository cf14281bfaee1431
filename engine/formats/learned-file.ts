import { z } from 'zod';
import { SHELL_STRIDE, SHELL_TAPS } from '../../shaders/skin-layout.ts';
import { POSE_STRIDE } from '../core/geometry/poses.ts';
import type { LearnedModel } from '../simulation/skin/learned-model.ts';
import type { Envelope } from '../simulation/skin/shell.ts';
import { type PoolSchemas, readPooled, writePooled } from './pooled-file.ts';
import { rigSchema } from './rig-schema.ts';

const FORMAT = {
  format: 'fascicle-learned-model',
  version: '1',
  noun: 'model',
  remedy: 'Make it anew with `fascicle distill`.',
};

/** Floats keep only so many bits, so that a page downloads half as much: 0.03 mm of a position, and 0.2 % of the rest. */
const [POSITION_BITS, OTHER_BITS] = [16, 9];

export function writeLearnedModel(model: LearnedModel): Uint8Array {
  const { shell, skin, regions } = model;
  const isTaps = (word: number) => (word >> 2) % SHELL_STRIDE === SHELL_TAPS && word % 4 < 2;
  const records = shell.records.map((bits, word) => (isTaps(word) ? bits : roundBits(bits, OTHER_BITS)));
  return writePooled(FORMAT, {
    ...model,
    shell: { ...packEnvelope(shell), records },
    skin: packEnvelope(skin),
    regions: regions.map((region) => ({ ...region, weights: rounded(region.weights, OTHER_BITS + 3) })),
  });
}

const roundBits = (bits: number, kept: number): number => (bits + (1 << (22 - kept))) & (-1 << (23 - kept));

const rounded = (values: Float32Array, kept: number): Float32Array =>
  new Float32Array(new Uint32Array(values.slice().buffer).map((bits) => roundBits(bits, kept)).buffer);

/** Triangles are stored as steps from the corner before, and weights as bytes that sum to 255. */
function packEnvelope<Whole extends Envelope>(envelope: Whole) {
  const { positions, triangles, joints, weights, bindPoses, figurePoses } = envelope;
  const bytes = Uint8Array.from(weights, (weight) => Math.round(255 * weight));
  for (let first = 0; first < bytes.length; first += 4)
    bytes[first] = 255 - bytes[first + 1] - bytes[first + 2] - bytes[first + 3];
  return {
    ...envelope,
    positions: rounded(positions, POSITION_BITS),
    triangles: triangles.map((vertex, corner) => vertex - (triangles[corner - 1] ?? 0)),
    joints: Uint8Array.from(joints),
    weights: bytes,
    bindPoses: [...bindPoses],
    figurePoses: [...figurePoses],
  };
}

export const readLearnedModel = (bytes: Uint8Array, file: string): LearnedModel =>
  readPooled(FORMAT, bytes, file, modelSchema, findFault);

function modelSchema(pooled: PoolSchemas): z.ZodType<LearnedModel> {
  const [floats, indices, bytes] = [pooled('Float32Array'), pooled('Uint32Array'), pooled('Uint8Array')];
  const index = z.int().nonnegative();
  const numbers = z.array(z.number());
  const poses = numbers.transform((values) => Float64Array.from(values));
  const envelope = z.object({
    positions: floats,
    triangles: indices.transform((steps) => {
      for (let corner = 1; corner < steps.length; corner++) steps[corner] += steps[corner - 1];
      return steps;
    }),
    joints: bytes.transform((joints) => new Uint16Array(joints)),
    weights: bytes.transform((weights) => new Float32Array(weights).map((weight) => weight / 255)),
    rig: rigSchema,
    bindPoses: poses,
    figurePoses: poses,
  });
  return z.object({
    shell: envelope.extend({
      records: indices,
      muscles: z.array(z.object({ name: z.string(), lines: z.array(z.string()) })),
      pads: z.array(z.object({ vertex: index, bone: z.string(), offset: numbers.length(3) })),
    }),
    skin: envelope,
    inputs: z.object({
      bones: z.array(z.object({ name: z.string(), parent: z.int().min(-1), offset: numbers.length(3) })),
      muscles: z.array(
        z.object({
          muscle: index,
          bones: z.array(index),
          offsets: numbers,
          restLength: z.number(),
          fibreLength: z.number().positive(),
        }),
      ),
    }),
    lows: floats,
    highs: floats,
    regions: z
      .array(
        z.object({
          name: z.string(),
          vertices: indices,
          features: indices,
          weights: floats,
          modes: pooled('Int8Array'),
        }),
      )
      .min(1),
  });
}

/** The kernels trust every index. */
function findFault({ shell, skin, lows, regions }: LearnedModel): string | undefined {
  for (const [name, { positions, triangles, joints, weights, rig, bindPoses }] of Object.entries({ shell, skin })) {
    const count = positions.length / 3;
    const fits =
      triangles.every((vertex) => vertex < count) &&
      joints.every((joint) => joint < rig.bones.length) &&
      [joints, weights].every(({ length }) => length === 4 * count) &&
      bindPoses.length === POSE_STRIDE * rig.bones.length;
    if (!fits) return `its ${name} is damaged`;
  }
  const moving = shell.records.length / 4 / SHELL_STRIDE;
  if (!Number.isInteger(moving) || 3 * moving > shell.positions.length) return 'its shell is damaged';
  const damaged = regions.find(
    ({ vertices, features, weights, modes }) =>
      vertices.some((vertex) => vertex >= moving) ||
      features.some((feature) => feature >= lows.length) ||
      (vertices.length | features.length) % 4 !== 0 ||
      modes.length * features.length !== weights.length * vertices.length,
  );
  return damaged && `its region "${damaged.name}" is damaged`;
}
