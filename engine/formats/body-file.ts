import { z } from 'zod';
import { InputError } from '../core/errors.ts';
import type { Body } from '../simulation/anatomy/body.ts';
import { findFault } from './body-check.ts';
import { readSafetensors, writeSafetensors } from './safetensors.ts';

// A safetensors file with one tensor for each type of number. Its metadata holds the body as JSON, in which every
// typed array has given way to the range that it takes up in its type's tensor.

const FORMAT = 'fascicle-body';
const VERSION = '1';
const POOLS = { Float32Array, Uint32Array, Uint8Array, Int8Array };
type PoolName = keyof typeof POOLS;
type Pooled<Name extends PoolName = PoolName> = (typeof POOLS)[Name]['prototype'];

export function writeBody(body: Body): Uint8Array {
  const pools = Object.entries(POOLS).map(([name, Type]) => ({
    name,
    Type,
    length: 0,
    arrays: [] as [Pooled, number][],
  }));
  const json = JSON.stringify(body, (_, value) => {
    const pool = pools.find(({ Type }) => value instanceof Type);
    if (!pool) return value;
    pool.arrays.push([value, pool.length]);
    pool.length += value.length;
    return [pool.length - value.length, pool.length];
  });
  const tensors = pools.map(({ name, Type, length, arrays }) => {
    const data = new Type(length);
    for (const [array, offset] of arrays) data.set(array, offset);
    return [name, { shape: [length], data }];
  });
  return writeSafetensors({
    tensors: Object.fromEntries(tensors),
    metadata: { format: FORMAT, version: VERSION, body: json },
  });
}

export function readBody(bytes: Uint8Array, file: string): Body {
  const refuse = (problem: string) => new InputError(file, problem, 'Make it anew with `fascicle build`.');
  const { tensors, metadata } = readSafetensors(bytes, file);
  if (metadata.format !== FORMAT) throw refuse('it is not a body file');
  if (metadata.version !== VERSION) throw refuse(`it is of version ${metadata.version}, not ${VERSION}`);
  let json: unknown;
  try {
    json = JSON.parse(metadata.body);
  } catch {
    throw refuse('its contents are not JSON');
  }
  const { data: body, error } = bodySchema((name) => tensors[name]?.data).safeParse(json);
  if (!body) throw refuse(`${error.issues[0].path.join('.')} is damaged`);
  const floats = tensors.Float32Array?.data ?? [];
  for (let i = 0; i < floats.length; i++) if (!Number.isFinite(floats[i])) throw refuse('a number is not finite');
  const fault = findFault(body);
  if (fault) throw refuse(fault);
  return body;
}

function bodySchema(tensor: (name: PoolName) => unknown): z.ZodType<Body> {
  const index = z.int().nonnegative();
  const pooled = <Name extends PoolName>(name: Name) => {
    const pool = tensor(name) as Pooled;
    return z
      .tuple([index, index])
      .refine(([from, to]) => pool instanceof POOLS[name] && from <= to && to <= pool.length)
      .transform(([from, to]) => pool.subarray(from, to) as Pooled<Name>);
  };
  const [floats, indices, bytes] = [pooled('Float32Array'), pooled('Uint32Array'), pooled('Uint8Array')];
  const number = z.number();
  const vec3 = z.tuple([number, number, number]);
  const points = z.object({ tets: indices, weights: floats });
  const mesh = z.object({ positions: floats, tets: indices });
  const bone = z.object({
    name: z.string(),
    parent: z.int().min(-1),
    centre: vec3,
    tPose: z.tuple([number, number, number, number]),
    follows: z.string().optional(),
    hinge: z.object({ axis: vec3, share: number }).optional(),
    rhythm: z.object({ bone: index, shaft: vec3, axis: vec3, share: number, from: number }).optional(),
  });
  const field = z.object({
    origin: vec3,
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
    rig: z.object({ bones: z.array(bone).min(1), feet: z.array(index) }),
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
