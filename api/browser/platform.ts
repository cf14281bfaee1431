import { shippedFiles } from 'embedded:shipped';
import { InputError } from '../../engine/core/errors.ts';
import { checkSize, type Platform, SHIPPED, sceneReference } from '../platform.ts';
import { openBackend } from './backends.ts';
import { unpack } from './embedded.ts';
import { startJobWorker } from './start-job-worker.ts';

/** Paths are URLs. Those of shipped files lead to modules of this package, and all others are fetched. */
export const browserPlatform: Platform = {
  findScene(scene) {
    const shipped = Object.keys(shippedFiles).flatMap((path) => path.match(/^scenes\/(.+)\.json$/)?.[1] ?? []);
    return sceneReference(scene, shipped);
  },
  resolve(reference, from) {
    if (reference.startsWith(SHIPPED)) return reference;
    return new URL(reference.replaceAll('\\', '/'), new URL(from, globalThis.document?.baseURI ?? location.href)).href;
  },
  read: (url, maxMegabytes) => (url.startsWith(SHIPPED) ? readShipped(url) : download(url, maxMegabytes)),
  buildBody: async (...order) => (await import('./bodies.ts')).buildBody(...order),
  openBackend,
  startJobWorker,
};

async function readShipped(url: string): Promise<Uint8Array> {
  const load = shippedFiles[url.slice(SHIPPED.length)];
  if (!load) throw new InputError(url, 'no such file', 'Check the path.');
  return unpack(await load());
}

async function download(url: string, maxMegabytes: number): Promise<Uint8Array> {
  const refuse = (problem: string): never => {
    throw new InputError(url, problem, 'Check the path, and that the server offers the file to this page.');
  };
  const response = await fetch(url).catch(() => refuse('it cannot be fetched'));
  if (!response.ok) refuse(`the server answers ${response.status}`);
  // Development servers answer with the page itself for a file that they do not have.
  if (response.headers.get('content-type')?.startsWith('text/html')) refuse('the server answers with a web page');
  checkSize(url, Number(response.headers.get('content-length')), maxMegabytes);
  const bytes = new Uint8Array(await response.arrayBuffer());
  checkSize(url, bytes.length, maxMegabytes);
  return bytes;
}
