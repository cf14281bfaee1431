import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const FOLDERS = ['api', 'assets', 'components', 'engine', 'scenes', 'shaders', 'systems', 'tools'];
const FILES = ['package.json', 'package-lock.json', 'tsconfig.json'];

/** Where a whole build notes what it was made from. */
export const SOURCES_FILE = 'dist/sources.sha256';

/** Of all that a build can read. */
export function hashSources() {
  const listed = FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  );
  const hash = createHash('sha256');
  for (const file of [...FILES, ...listed.sort()]) {
    const isSource = !/generated|\.test\.ts$/.test(file) && statSync(file, { throwIfNoEntry: false })?.isFile();
    if (isSource) hash.update(file).update(readFileSync(file));
  }
  return hash.digest('hex');
}
