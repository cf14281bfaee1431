import { z } from 'zod';
import { InputError } from '../core/errors.ts';
import { readSafetensors, writeSafetensors } from './safetensors.ts';

// A safetensors file with one tensor for each type of number. Its metadata holds some plain data as JSON, in which
// every typed array has given way to the range that it takes up in its type's tensor.

const POOLS = { Float32Array, Uint32Array, Uint8Array, Int8Array };
type PoolName = keyof typeof POOLS;
type Pooled<Name extends PoolName = PoolName> = (typeof POOLS)[Name]['prototype'];

/** Gives the schema of a typed array. */
export type PoolSchemas = <Name extends PoolName>(name: Name) => z.ZodType<Pooled<Name>>;

export interface PooledFormat {
  readonly format: string;
  readonly version: string;
  /** What it holds, as messages and its metadata name that. */
  readonly noun: string;
  readonly remedy: string;
}

export function writePooled({ format, version, noun }: PooledFormat, contents: object): Uint8Array {
  const pools = Object.entries(POOLS).map(([name, Type]) => ({
    name,
    Type,
    length: 0,
    arrays: [] as [Pooled, number][],
  }));
  const json = JSON.stringify(contents, (_, value) => {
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
  return writeSafetensors({ tensors: Object.fromEntries(tensors), metadata: { format, version, [noun]: json } });
}

/** @param findFault Says what is wrong with contents of the right shape, such as an index that is out of range. */
export function readPooled<Contents>(
  { format, version, noun, remedy }: PooledFormat,
  bytes: Uint8Array,
  file: string,
  schemaOf: (pooled: PoolSchemas) => z.ZodType<Contents>,
  findFault: (contents: Contents) => string | undefined,
): Contents {
  const refuse = (problem: string) => new InputError(file, problem, remedy);
  const { tensors, metadata } = readSafetensors(bytes, file);
  if (metadata.format !== format) throw refuse(`it is not a ${noun} file`);
  if (metadata.version !== version) throw refuse(`it is of version ${metadata.version}, not ${version}`);
  let json: unknown;
  try {
    json = JSON.parse(metadata[noun]);
  } catch {
    throw refuse('its contents are not JSON');
  }
  const index = z.int().nonnegative();
  const pooled = <Name extends PoolName>(name: Name) => {
    const pool = tensors[name]?.data as Pooled;
    return z
      .tuple([index, index])
      .refine(([from, to]) => pool instanceof POOLS[name] && from <= to && to <= pool.length)
      .transform(([from, to]) => pool.subarray(from, to) as Pooled<Name>);
  };
  const { data: contents, error } = schemaOf(pooled).safeParse(json);
  if (error) throw refuse(`${error.issues[0].path.join('.')} is damaged`);
  const floats = tensors.Float32Array?.data ?? [];
  for (let i = 0; i < floats.length; i++) if (!Number.isFinite(floats[i])) throw refuse('a number is not finite');
  const fault = findFault(contents);
  if (fault) throw refuse(fault);
  return contents;
}
