import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { BodySource, BuildOptions } from '../../engine/authoring/anatomy/build.ts';
import { readBody, writeBody } from '../../engine/formats/body-file.ts';
import type { Body } from '../../engine/simulation/anatomy/body.ts';
import { BUILDER_STAMP } from './generated/builder-stamp.ts';

/** A source that this package generates, and need not generate again once its body is cached. */
interface GeneratedSource {
  /** Plain data that decides what `generate` returns. */
  readonly settings: unknown;
  generate(): BodySource | Promise<BodySource>;
}

/** An entry is a checksum, then a body file. */
const CHECKSUM_BYTES = 32;
const ENTRY_NAME = /^[0-9a-f]{64}\.cached-body$/;
const MOST_ENTRIES = 24;

/** Builds a body on first use, and reads it from the cache after that. */
export async function cachedBody(source: BodySource | GeneratedSource, options: BuildOptions): Promise<Body> {
  const folder = cacheFolder();
  const inputs = 'generate' in source ? source.settings : [source.description, source.surfaces, source.figure];
  const path = join(folder, `${hashOf([BUILDER_STAMP, options.quality, inputs])}.cached-body`);
  const entry = await readFile(path).catch(() => Buffer.alloc(0));
  const stored = entry.subarray(CHECKSUM_BYTES);
  if (checksum(stored).equals(entry.subarray(0, CHECKSUM_BYTES))) {
    // The time marks it as in use. A cache that is read-only still serves.
    await utimes(path, new Date(), new Date()).catch(() => {});
    return readBody(stored, path);
  }

  const { buildBody } = await import('../../engine/authoring/anatomy/build.ts');
  const body = await buildBody({ ...('generate' in source ? await source.generate() : source), ...options });
  await store(folder, path, writeBody(body)).catch(({ code }: NodeJS.ErrnoException) => {
    options.onWarning?.(
      `${folder}: the body cannot be cached (${code}). Set FASCICLE_CACHE to a folder you can write to.`,
    );
  });
  return body;
}

function cacheFolder(): string {
  const { FASCICLE_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const usual = join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  return FASCICLE_CACHE || join(XDG_CACHE_HOME || LOCALAPPDATA || usual, 'fascicle');
}

const checksum = (bytes: Uint8Array): Buffer => createHash('sha256').update(bytes).digest();

function hashOf(inputs: unknown): string {
  const json = JSON.stringify(inputs, (_, value) =>
    ArrayBuffer.isView(value)
      ? checksum(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)).toString('hex')
      : value,
  );
  return checksum(Buffer.from(json)).toString('hex');
}

/** Adds an entry, and drops those that have gone unused the longest. */
async function store(folder: string, path: string, bytes: Uint8Array): Promise<void> {
  await mkdir(folder, { recursive: true });
  await writeFileAtomic(path, Buffer.concat([checksum(bytes), bytes]));
  const paths = (await readdir(folder)).filter((name) => ENTRY_NAME.test(name)).map((name) => join(folder, name));
  const entries = await Promise.all(paths.map(async (file) => ({ file, time: (await stat(file)).mtimeMs })));
  for (const { file } of entries.sort((a, b) => b.time - a.time).slice(MOST_ENTRIES)) await rm(file, { force: true });
}
