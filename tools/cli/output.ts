import { rmSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from '../../engine/core/errors.ts';

/** Writes a file by its name within an output folder. */
export type Save = (name: string, data: string | Uint8Array) => Promise<void>;

/** The file appears whole or not at all. Its folder is made if need be. */
export async function writeOutput(path: string, data: string | Uint8Array): Promise<void> {
  const contents = typeof data === 'string' ? data : Buffer.from(data.buffer, data.byteOffset, data.length);
  await mkdir(dirname(path), { recursive: true }).catch(refuse(path));
  await writeFileAtomic(path, contents).catch(refuse(path));
}

/**
 * What `fill` saves waits in a hidden folder, and moves into `folder` only if `fill` succeeds. Each top-level file or
 * folder then replaces its namesake, so that no frames of an earlier run are left among the new ones.
 */
export async function writeFolder<T>(folder: string, fill: (save: Save) => Promise<T>): Promise<T> {
  const made = await mkdir(folder, { recursive: true }).catch(refuse(folder));
  const stage = await mkdtemp(join(folder, '.fascicle-')).catch(refuse(folder));
  const discard = () => rmSync(stage, { recursive: true, force: true });
  process.once('exit', discard);
  try {
    const result = await fill(async (name, data) => {
      await mkdir(dirname(join(stage, name)), { recursive: true });
      await writeFile(join(stage, name), data);
    });
    for (const entry of await readdir(stage, { withFileTypes: true })) {
      if (entry.isDirectory()) await rm(join(folder, entry.name), { recursive: true, force: true });
      await rename(join(stage, entry.name), join(folder, entry.name)).catch(refuse(join(folder, entry.name)));
    }
    return result;
  } finally {
    process.off('exit', discard);
    discard();
    if (made) await removeEmptyFolders(resolve(folder), resolve(made));
  }
}

async function removeEmptyFolders(innermost: string, outermost: string): Promise<void> {
  if ((await readdir(innermost)).length > 0) return;
  await rmdir(innermost);
  if (innermost !== outermost) await removeEmptyFolders(dirname(innermost), outermost);
}

function refuse(path: string) {
  return ({ code }: NodeJS.ErrnoException): never => {
    throw new InputError(path, `it cannot be written (${code})`, 'Choose another place for the output.');
  };
}
