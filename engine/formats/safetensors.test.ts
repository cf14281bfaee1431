import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packSafetensors, readSafetensors, writeSafetensors } from './safetensors.ts';

const contents = { tensors: { weights: { shape: [3], data: Float32Array.of(1, 2, 3) } }, metadata: { version: '1' } };

test('a file opens as it was written, with its checksum or without', () => {
  for (const write of [writeSafetensors, packSafetensors])
    expect(readSafetensors(write(contents), 'a')).toEqual(contents);
});

test('a changed number or a changed word is noticed', () => {
  const bytes = Buffer.from(writeSafetensors(contents));
  for (const at of [bytes.length - 1, bytes.indexOf('"1"') + 1]) {
    expect(() => readSafetensors(bytes.with(at, 50), 'a')).toThrow('a: it is damaged: its checksum is wrong');
  }
});

test.for(readdirSync('assets/controllers').filter((name) => name.endsWith('.safetensors')))(
  'zeroed bytes in %s are noticed',
  (name) => {
    const bytes = readFileSync(`assets/controllers/${name}`);
    expect(() => readSafetensors(bytes.fill(0, bytes.length >> 1, (bytes.length >> 1) + 64), name)).toThrow('checksum');
  },
);
