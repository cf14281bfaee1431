import { once } from 'node:events';
import { readdir } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { packagePath } from '../../api/node/package-path.ts';
import { InputError } from '../../engine/core/errors.ts';
import type { SceneOptions } from '../cli/scene-options.ts';
import { route, type ServerState } from './routes.ts';
import { ServedScene } from './served-scene.ts';

const LOOPBACK = '127.0.0.1';
/** A site that points a name of its own at loopback sends that name. Any port will do, so that one can be forwarded. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

const HEADERS = {
  // These two isolate the page, which lets it share memory with the solver's threads.
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
  'Cross-Origin-Resource-Policy': 'same-origin',
  // MuJoCo's bindings and Pixi compile functions as they start.
  'Content-Security-Policy':
    "default-src 'self' blob: data:; script-src 'self' 'unsafe-eval'; worker-src blob:; frame-ancestors 'none'",
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

/**
 * Serves the viewer for a scene, with the shipped scenes beside it, until the process ends.
 * @param port Zero takes any free one.
 * @returns The page's address.
 */
export async function serveViewer(first: string, overrides: SceneOptions, port: number): Promise<string> {
  const listeners = new Set<ServerResponse>();
  const scenes = new Map<string, ServedScene>();
  const state: ServerState = {
    scenes,
    announce(event) {
      for (const listener of listeners) listener.write(`data: ${JSON.stringify(event)}\n\n`);
    },
  };
  // A clip, a controller or a character belongs to the scene that it was given with.
  const { quality, backend, threads, tissue, skin, fat, gain } = overrides;
  const shipped = (await readdir(packagePath('scenes'))).flatMap((file) => file.match(/^(.+)\.json$/)?.[1] ?? []);
  for (const scene of new Set([first, ...shipped])) {
    const own = scene === first ? overrides : { quality, backend, threads, tissue, skin, fat, gain };
    scenes.set(scene, new ServedScene(scene, own, () => state.announce({ scene, changed: true })));
  }
  await scenes.get(first)?.load();

  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    if (!isOwn(request)) refuse(response, 403, 'The viewer answers only its own page, at its loopback address.');
    else if (request.method !== 'GET') refuse(response.setHeader('Allow', 'GET'), 405, 'The viewer only serves.');
    else if (request.url === '/news') subscribe(response, listeners);
    else answer(state, request, response).catch((error: Error) => refuse(response, 422, error.message));
  });
  await once(server.listen(port, LOOPBACK), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    throw new InputError(`--port ${port}`, `it cannot be listened on (${code})`, 'Give another, or leave it out.');
  });
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
}

/** Another site may link to the page, but not set the server to work. */
function isOwn({ headers, url }: IncomingMessage): boolean {
  const foreign = /^(cross|same)-site$/.test(`${headers['sec-fetch-site']}`);
  return OWN_HOST.test(headers.host ?? '') && (!foreign || url === '/');
}

async function answer(state: ServerState, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const abandoned = new AbortController();
  response.once('close', () => abandoned.abort());
  const reply = await route(state, new URL(request.url ?? '/', `http://${LOOPBACK}`), abandoned.signal);
  if (reply) response.writeHead(200, { 'Content-Type': reply.type }).end(reply.content);
  else refuse(response, 404, 'The viewer serves only its own page, and the files that the scene names.');
}

function subscribe(response: ServerResponse, listeners: Set<ServerResponse>): void {
  response.writeHead(200, { 'Content-Type': 'text/event-stream' }).flushHeaders();
  listeners.add(response.once('close', () => listeners.delete(response)));
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(reason);
}
