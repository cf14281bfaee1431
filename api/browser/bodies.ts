import type { BuildOptions } from '../../engine/authoring/anatomy/build.ts';
import { InputError } from '../../engine/core/errors.ts';
import { readBody } from '../../engine/formats/body-file.ts';
import type { Body } from '../../engine/simulation/anatomy/body.ts';
import { BUILDER_STAMP } from '../node/generated/builder-stamp.ts';
import type { BodyRecipe, BodyWorkers } from '../platform.ts';
import type { BodyNews, BodyOrder } from './body-worker.ts';
import { startWorker, workerFailure } from './embedded.ts';

const CACHE = 'fascicle-bodies';
const MOST_ENTRIES = 8;

/** Builds the built-in human in a worker, and keeps it in the browser's cache storage where the page may use that. */
export async function buildBody(recipe: BodyRecipe, options: BuildOptions, workers?: BodyWorkers): Promise<Body> {
  if ('file' in recipe) {
    const remedy = 'Make a body of it with `fascicle build`, and name that as the anatomy.';
    throw new InputError(recipe.file, 'a browser does not build an anatomy from its meshes', remedy);
  }
  const order = { human: recipe.human, quality: options.quality };
  const key = `/${BUILDER_STAMP}?${encodeURIComponent(JSON.stringify(order))}`;
  const reader = workers ?? { readBody };
  const cached = await recall(key)
    .then((bytes) => bytes && reader.readBody(bytes, key))
    .catch(() => undefined);
  if (cached) return cached;
  const bytes = await buildInWorker(order, options);
  await store(key, bytes).catch(() => {
    options.onWarning?.('The body cannot be cached here, so it will be built again on the next visit.');
  });
  return reader.readBody(bytes, 'the built-in human');
}

async function recall(key: string): Promise<Uint8Array | undefined> {
  const response = await (await caches.open(CACHE)).match(key);
  return response && new Uint8Array(await response.arrayBuffer());
}

/** Adds an entry, and drops the oldest ones. */
async function store(key: string, bytes: Uint8Array): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.put(key, new Response(bytes as Uint8Array<ArrayBuffer>));
  for (const old of (await cache.keys()).slice(0, -MOST_ENTRIES)) await cache.delete(old);
}

async function buildInWorker(order: BodyOrder, { onProgress, onWarning }: BuildOptions): Promise<Uint8Array> {
  onProgress?.(0, 'shaping muscles');
  const worker = await startWorker(await import('embedded:worker/api/browser/body-worker.ts'));
  return new Promise<Uint8Array>((resolve, reject) => {
    worker.onerror = (event) => reject(workerFailure(event));
    worker.onmessage = ({ data }: MessageEvent<BodyNews>) => {
      if ('bytes' in data) resolve(data.bytes);
      else if ('warning' in data) onWarning?.(data.warning);
      else onProgress?.(data.share, data.step);
    };
    worker.postMessage(order);
  }).finally(() => worker.terminate());
}
