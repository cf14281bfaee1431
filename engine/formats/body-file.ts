import { z } from 'zod';
import type { Body } from '../simulation/anatomy/body.ts';
import { findFault } from './body-check.ts';
import { type PoolSchemas, readPooled, writePooled } from './pooled-file.ts';
import { rigSchema, vec3Schema } from './rig-schema.ts';

const FORMAT = { format: 'fascicle-body', version: '1', noun: 'body', remedy: 'Make it anew with `fascicle build`.' };

export const writeBody = (body: Body): Uint8Array => writePooled(FORMAT, body);

export const readBody = (bytes: Uint8Array, file: string): Body =>
  readPooled(FORMAT, bytes, file, bodySchema, findFault);

function bodySchema(pooled: PoolSchemas): z.ZodType<Body> {
  const index = z.int().nonnegative();
  const [floats, indices, bytes] = [pooled('Float32Array'), pooled('Uint32Array'), pooled('Uint8Array')];
  const number = z.number();
  const points = z.object({ tets: indices, weights: floats });
  const mesh = z.object({ positions: floats, tets: indices });
  const field = z.object({
    origin: vec3Schema,
    spacing: number.positive(),
    size: z.tuple([index.min(2), index.min(2), index.min(2)]),
    distances: pooled('Int8Array'),
  });
  const muscle = z.object({
    name: z.string(),
    lines: z.array(z.string()),
    restFibreLength: number,
    lattice: mesh.extend({ fill: floats, cage: mesh.extend({ parents: indices }) }),
    fibres: floats,
    tendon: floats,
    skin: z.object({ bones: bytes, weights: floats }),
    belly: z.object({ across: floats, along: floats }),
    pins: points.extend({ bones: bytes, stiffness: floats }),
    probes: points.extend({ areas: floats }),
    obstacles: z.array(index),
    surface: points.extend({ triangles: indices, tendon: floats }),
  });
  return z.object({
    quality: z.enum(['low', 'medium', 'high']),
    rig: rigSchema,
    boneSurfaces: z.array(z.object({ name: z.string(), positions: floats, triangles: indices })),
    fields: z.array(field.nullable().transform((value) => value ?? undefined)),
    muscles: z.array(muscle),
    links: z.array(
      z.object({
        muscles: z.tuple([index, index]),
        points: z.tuple([points, points]),
        normals: floats,
        stiffness: floats,
      }),
    ),
  });
}
