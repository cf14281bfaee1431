import { existsSync, readdirSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { BuildOptions } from '../../engine/authoring/anatomy/build.ts';
import { InputError } from '../../engine/core/errors.ts';
import type { Body } from '../../engine/simulation/anatomy/body.ts';
import { type BodyRecipe, type BodyWorkers, checkSize, type Platform, SHIPPED, sceneReference } from '../platform.ts';
import { openBackend, startJobWorker } from './backends.ts';
import { cachedBody } from './body-cache.ts';
import { packagePath } from './package-path.ts';

const DATA_PREFIX = '$FASCICLE_DATA/';

export const nodePlatform: Platform = {
  findScene,
  resolve: resolveReference,
  read: readInput,
  buildBody,
  openBackend,
  startJobWorker,
};

export async function readInput(path: string, maxMegabytes: number): Promise<Uint8Array> {
  const refuse = ({ code }: NodeJS.ErrnoException): never => {
    throw new InputError(path, code === 'ENOENT' ? 'no such file' : `it cannot be read (${code})`, 'Check the path.');
  };
  const stats = await stat(path).catch(refuse);
  if (!stats.isFile()) throw new InputError(path, 'it is not a file', 'Check the path.');
  checkSize(path, stats.size, maxMegabytes);
  return readFile(path).catch(refuse);
}

/** A path is relative to the file that holds it, or starts with `fascicle:/` or `$FASCICLE_DATA/`. */
function resolveReference(written: string, from: string): string {
  if (written.startsWith('file:')) return fileURLToPath(written);
  const reference = written.replaceAll('\\', '/');
  if (reference.startsWith(SHIPPED)) return packagePath(reference.slice(SHIPPED.length));
  if (!reference.startsWith(DATA_PREFIX)) return isAbsolute(reference) ? reference : join(dirname(from), reference);
  const wanted = reference.slice(DATA_PREFIX.length);
  const root = process.env.FASCICLE_DATA;
  if (root && existsSync(join(root, wanted))) return join(root, wanted);
  const problem = root ? `which is not under FASCICLE_DATA (${root})` : 'and FASCICLE_DATA is not set';
  const remedy = 'Set FASCICLE_DATA to the folder that holds it.';
  throw new InputError(from, `it needs the third-party file ${wanted}, ${problem}`, remedy);
}

function findScene(scene: string): string {
  if (scene.startsWith('file:')) return fileURLToPath(scene);
  const files = readdirSync(packagePath('scenes')).filter((file) => file.endsWith('.json'));
  const shipped = files.map((file) => basename(file, '.json'));
  const reference = sceneReference(scene, shipped);
  return reference.startsWith(SHIPPED) ? resolveReference(reference, '') : reference;
}

async function buildBody(recipe: BodyRecipe, options: BuildOptions, workers?: BodyWorkers): Promise<Body> {
  if (workers) return workers.buildBody(recipe, options);
  if ('file' in recipe) {
    const { loadAnatomy } = await import('../load-anatomy.ts');
    return cachedBody({ ...(await loadAnatomy(nodePlatform, recipe.file)), figure: recipe.figure }, options);
  }
  const { humanAnatomy } = await import('../../engine/authoring/human/anatomy.ts');
  const { humanFigure } = await import('../../engine/authoring/human/generate.ts');
  const generate = () => ({ ...humanAnatomy(recipe.human), figure: humanFigure(recipe.human) });
  return cachedBody({ settings: recipe.human, generate }, options);
}
