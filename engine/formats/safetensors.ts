import { z } from 'zod';
import { InputError } from '../core/errors.ts';
import { hashBytes } from '../core/hash.ts';
import type { Tensor, TensorFile } from '../core/tensors.ts';

// The safetensors container: the header's length in 8 bytes, a JSON header, then the numbers.

const DTYPES = { F32: Float32Array, U32: Uint32Array, U8: Uint8Array, I8: Int8Array };
const DTYPE_NAMES = Object.keys(DTYPES) as (keyof typeof DTYPES)[];

const count = z.int().nonnegative();
const headerSchema = z.looseObject({ __metadata__: z.record(z.string(), z.string()).default({}) });
const entrySchema = z.object({
  dtype: z.enum(DTYPE_NAMES),
  shape: z.array(count),
  data_offsets: z.tuple([count, count]),
});

/** With a `checksum` in its metadata, which `readSafetensors` checks. */
export function writeSafetensors(contents: TensorFile): Uint8Array {
  return packSafetensors({ ...contents, metadata: { ...contents.metadata, checksum: checksumOf(contents) } });
}

/** Of what the file holds and not of its layout, so that another library may save it again. */
function checksumOf({ tensors, metadata: { checksum: _, ...metadata } }: TensorFile): string {
  const names = Object.keys(tensors).sort();
  const header = [Object.entries(metadata).sort(), names.map((name) => [name, tensors[name].shape])];
  return hashBytes([new TextEncoder().encode(JSON.stringify(header)), ...names.map((name) => bytesOf(tensors[name]))]);
}

const bytesOf = ({ data }: Tensor) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength);

/** Without a checksum. */
export function packSafetensors({ tensors, metadata }: TensorFile): Uint8Array {
  let size = 0;
  const entries = Object.entries(tensors).map(([name, { shape, data }]) => {
    size += data.byteLength;
    const dtype = DTYPE_NAMES.find((candidate) => data instanceof DTYPES[candidate]);
    return [name, { dtype, shape, data_offsets: [size - data.byteLength, size] }];
  });
  const header = new TextEncoder().encode(JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }));
  let offset = 8 + Math.ceil(header.length / 8) * 8;
  const bytes = new Uint8Array(offset + size).fill(' '.charCodeAt(0), 8, offset);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(offset - 8), true);
  bytes.set(header, 8);
  for (const tensor of Object.values(tensors)) {
    bytes.set(bytesOf(tensor), offset);
    offset += tensor.data.byteLength;
  }
  return bytes;
}

/** Files of version 0.1.0 have no checksum, and are taken on trust. */
export function readSafetensors(bytes: Uint8Array, file: string): TensorFile {
  const damaged = (problem: string) => new InputError(file, problem, 'Give a whole file, as Fascicle wrote it.');
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = 8 + (bytes.length >= 8 ? Number(view.getBigUint64(0, true)) : 0);
  let header: z.infer<typeof headerSchema>;
  try {
    header = headerSchema.parse(JSON.parse(new TextDecoder().decode(bytes.subarray(8, start))));
  } catch {
    throw damaged('it has no safetensors header');
  }
  const { __metadata__: written, ...entries } = header;
  const { checksum, ...metadata } = written;
  let unread = bytes.length - start;
  const tensors = Object.entries(entries).map(([name, entry]): [string, Tensor] => {
    const { data: described } = entrySchema.safeParse(entry);
    if (!described) throw damaged(`"${name}" is not a tensor of ${DTYPE_NAMES.join(', ')}`);
    const { shape } = described;
    const Type = DTYPES[described.dtype];
    const [from, to] = described.data_offsets;
    const size = shape.reduce((product, edge) => product * edge, Type.BYTES_PER_ELEMENT);
    if (to - from !== size) throw damaged(`"${name}" does not fit its shape`);
    unread -= size;
    if (start + to > bytes.length || unread < 0) throw damaged(`it is cut short in "${name}"`);
    // Copied, because a view would need the file's bytes to be aligned.
    return [name, { shape, data: new Type(new Uint8Array(bytes.subarray(start + from, start + to)).buffer) }];
  });
  const contents = { tensors: Object.fromEntries(tensors), metadata };
  if (checksum !== undefined && checksum !== checksumOf(contents))
    throw damaged('it is damaged: its checksum is wrong');
  return contents;
}
