import { mkdtemp, readdir, readFile, rm, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { spindle, toyArm } from '../../tools/testing/toy-arm.ts';
import { cachedBody } from './body-cache.ts';

const source = { ...toyArm, description: { ...toyArm.description, bodyShare: 0.005 } };
let folder: string;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'fascicle-cache-'));
  vi.stubEnv('FASCICLE_CACHE', folder);
});
afterEach(() => rm(folder, { recursive: true }));

async function wasBuilt(from: Parameters<typeof cachedBody>[0], quality: 'low' | 'medium' = 'low'): Promise<boolean> {
  const onProgress = vi.fn();
  await cachedBody(from, { quality, onProgress });
  return onProgress.mock.calls.length > 0;
}

test('a body is built once, and again when any input changes', async () => {
  const first = await cachedBody(source, { quality: 'low' });
  expect((await cachedBody(source, { quality: 'low' })).muscles).toEqual(first.muscles);
  expect(await wasBuilt(structuredClone(source))).toBe(false);
  expect(await wasBuilt(source, 'medium')).toBe(true);
  expect(await wasBuilt({ ...source, surfaces: source.surfaces.with(3, spindle('brace_l', 0.039)) })).toBe(true);
  expect(await wasBuilt({ ...source, figure: { ...source.figure, lines: source.figure.lines.slice(0, 1) } })).toBe(
    true,
  );
  expect(await wasBuilt({ ...source, description: { ...source.description, minVolumeCm3: 1 } })).toBe(true);
});

test('a generated source is generated only when its settings are new', async () => {
  const generate = vi.fn(() => source);
  for (const height of [1.7, 1.7, 1.8]) await cachedBody({ settings: { height }, generate }, { quality: 'low' });
  expect(generate).toHaveBeenCalledTimes(2);
});

test('an entry with one wrong byte is built anew', async () => {
  await wasBuilt(source);
  const path = join(folder, (await readdir(folder))[0]);
  const bytes = await readFile(path);
  bytes[bytes.length - 1] ^= 1;
  await writeFile(path, bytes);
  expect([await wasBuilt(source), await wasBuilt(source)]).toEqual([true, false]);
});

test('unused entries make way, and other files stay', async () => {
  await wasBuilt(source);
  await utimes(join(folder, (await readdir(folder))[0]), 0, 0);
  const names = [...Array.from({ length: 30 }, (_, i) => `${String(i).padStart(64, '0')}.cached-body`), 'notes.txt'];
  for (const name of names) await writeFile(join(folder, name), '').then(() => utimes(join(folder, name), 1, 1));
  await wasBuilt(source);
  await wasBuilt(source, 'medium');
  expect(await readdir(folder)).toHaveLength(25);
  expect(await readdir(folder)).toContain('notes.txt');
  expect(await wasBuilt(source)).toBe(false);
});

test('a cache that cannot be written costs a warning, not the body', async () => {
  await writeFile(join(folder, 'file'), '');
  vi.stubEnv('FASCICLE_CACHE', join(folder, 'file', 'cache'));
  const onWarning = vi.fn();
  expect((await cachedBody(source, { quality: 'low', onWarning })).muscles).toHaveLength(2);
  expect(onWarning).toHaveBeenCalledWith(expect.stringContaining('cannot be cached'));
});
