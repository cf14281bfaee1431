import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** All that decides a built body, apart from its inputs. */
const FOLDERS = [
  'engine/authoring/anatomy',
  'engine/authoring/human',
  'engine/authoring/meshing',
  'engine/core/geometry',
  'assets/human',
];
const FILES = [
  'engine/simulation/anatomy/retarget.ts',
  'engine/formats/body-file.ts',
  'engine/formats/pooled-file.ts',
  'engine/formats/safetensors.ts',
];

/** Hashes the builder's code for the body cache, so that no body outlives the code that made it. */
export async function buildStamp(): Promise<void> {
  const listed = await Promise.all(
    FOLDERS.map(async (folder) => (await readdir(folder, { recursive: true })).map((name) => join(folder, name))),
  );
  const sources = listed.flat().filter((file) => /(?<!\.test)\.(ts|json)$/.test(file));
  const hash = createHash('sha256');
  for (const file of [...FILES, ...sources.sort()]) hash.update(await readFile(file));
  await mkdir('api/node/generated', { recursive: true });
  await writeFile('api/node/generated/builder-stamp.ts', `export const BUILDER_STAMP = '${hash.digest('hex')}';\n`);
}
