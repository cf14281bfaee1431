import { InputError } from '../core/errors.ts';
import type { Snapshot } from '../simulation/snapshot.ts';
import { readSafetensors, writeSafetensors } from './safetensors.ts';

// A safetensors file of byte strings, then a checksum of it.

const FORMAT = 'fascicle-snapshot';
const VERSION = '1';
const CHECKSUM_LETTERS = 16;

export function writeSnapshot({ tick, cast, parts }: Snapshot): Uint8Array<ArrayBuffer> {
  const file = writeSafetensors({
    metadata: { format: FORMAT, version: VERSION, tick: `${tick}`, cast: JSON.stringify(cast) },
    tensors: Object.fromEntries(parts.map((data, index) => [index, { shape: [data.length], data }])),
  });
  const bytes = new Uint8Array(file.length + CHECKSUM_LETTERS);
  bytes.set(file);
  bytes.set(new TextEncoder().encode(hashBytes([file])), file.length);
  return bytes;
}

export function readSnapshot(bytes: Uint8Array): Snapshot {
  const refuse = (problem: string) => new InputError('snapshot', problem, 'Give the bytes that `snapshot()` returned.');
  if (!ArrayBuffer.isView(bytes)) throw refuse('it is not a Uint8Array');
  const file = bytes.subarray(0, -CHECKSUM_LETTERS);
  if (new TextDecoder().decode(bytes.subarray(-CHECKSUM_LETTERS)) !== hashBytes([file])) {
    throw refuse('it is damaged or cut short');
  }
  const { metadata, tensors } = readSafetensors(file, 'snapshot');
  if (metadata.format !== FORMAT || metadata.version !== VERSION) {
    throw refuse(`it is a ${metadata.format} of version ${metadata.version}, and this Fascicle reads ${VERSION}`);
  }
  const parts = Object.values(tensors).map(({ data }) => new Uint8Array(data.buffer));
  return { tick: Number(metadata.tick), cast: JSON.parse(metadata.cast), parts };
}

/**
 * Sixteen hex digits that any one changed byte is sure to change: two lanes of multiply and shift, each step of which
 * can be undone. Web Crypto would do, but it is asynchronous, and missing from pages served over plain HTTP.
 */
export function hashBytes(parts: readonly Uint8Array[]): string {
  let [a, b] = [1, 2];
  for (const bytes of parts) {
    for (let i = 0; i < bytes.length; i++) {
      a = Math.imul(a ^ (a >>> 15) ^ bytes[i], 0x85ebca6b) + 1;
      b = Math.imul(b ^ (b >>> 13) ^ bytes[i], 0xc2b2ae35) + 1;
    }
  }
  return [a, b].map((lane) => (lane >>> 0).toString(16).padStart(8, '0')).join('');
}
