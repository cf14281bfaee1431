import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const BROWSER_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const QUIET = ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];
const SOFTWARE_WEBGL = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
/** With only the first of these, drawing to a canvas loses the device. */
const SOFTWARE_WEBGPU = ['--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-vulkan=swiftshader'];
const ISOLATION = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

export function findChromium(): string | undefined {
  const { FASCICLE_CHROMIUM, PATH = '' } = process.env;
  const onPath = BROWSER_NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  return FASCICLE_CHROMIUM || onPath.find((path) => existsSync(path));
}

/** Headless, and drawing in software. */
export function launchChromium(executablePath: string, webgpu = false): Promise<Browser> {
  return chromium.launch({ executablePath, args: [...QUIET, ...SOFTWARE_WEBGL, ...(webgpu ? SOFTWARE_WEBGPU : [])] });
}

/** Serves a folder on loopback. A page that is asked for with `?isolated` may use threads. */
export async function startServer(folder: string): Promise<{ url: string; close(): void }> {
  const server = createServer(({ url = '/' }, response) => {
    const { pathname, searchParams } = new URL(url, 'http://127.0.0.1');
    const isPage = pathname.endsWith('/');
    const file = join(folder, pathname, isPage ? 'index.html' : '');
    if (!existsSync(file)) return void response.writeHead(404).end();
    const type = isPage ? 'text/html' : 'text/javascript';
    response.writeHead(200, { 'content-type': type, ...(searchParams.has('isolated') && ISOLATION) });
    response.end(readFileSync(file));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, close: () => void server.close() };
}

export const pageRunning = (script: string): string =>
  `<!doctype html><link rel="icon" href="data:,"><body style="margin: 0; background: black"><script type="module" src="${script}"></script>`;
