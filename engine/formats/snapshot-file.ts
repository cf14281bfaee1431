import { InputError } from '../core/errors.ts';
import { hashBytes } from '../core/hash.ts';
import { readRevision } from '../core/physics-revision.ts';
import type { Snapshot } from '../simulation/snapshot.ts';
import { packSafetensors, readSafetensors } from './safetensors.ts';

// A safetensors file of numbered byte strings and the level's height fields, then a checksum of it.

const FORMAT = 'fascicle-snapshot';
const VERSION = '1';
const CHECKSUM_LETTERS = 16;

export function writeSnapshot({
  tick,
  cast,
  parts,
  revisions,
  tensions,
  reactions,
  level = [],
}: Snapshot): Uint8Array<ArrayBuffer> {
  const fields = level.flatMap(({ serial, shape }) =>
    'heights' in shape ? [[`heights.${serial}`, shape.heights] as const] : [],
  );
  const colliders = JSON.stringify(level, (key, value) => (key === 'heights' ? undefined : value));
  const file = packSafetensors({
    metadata: {
      format: FORMAT,
      version: VERSION,
      tick: `${tick}`,
      cast: JSON.stringify(cast),
      physicsRevisions: revisions.join(),
      tensions: JSON.stringify(tensions),
      reactions: JSON.stringify(reactions),
      colliders,
    },
    tensors: Object.fromEntries(
      [...parts.entries(), ...fields].map(([name, data]) => [name, { shape: [data.length], data }]),
    ),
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
  const parts = Object.entries(tensors).flatMap(([name, { data }]) =>
    /^\d+$/.test(name) ? [new Uint8Array(data.buffer)] : [],
  );
  const cast: string[] = JSON.parse(metadata.cast);
  const revisions = cast.map((_, i) => readRevision(metadata.physicsRevisions?.split(',')[i], 'snapshot'));
  const level: Snapshot['level'] = metadata.colliders ? JSON.parse(metadata.colliders) : undefined;
  for (const { serial, shape } of level ?? []) {
    if (shape.type === 'heightfield') Object.assign(shape, { heights: tensors[`heights.${serial}`].data });
  }
  return {
    tick: Number(metadata.tick),
    cast,
    parts,
    revisions,
    tensions: JSON.parse(metadata.tensions ?? '[]'),
    reactions: JSON.parse(metadata.reactions ?? '[]'),
    level,
  };
}
