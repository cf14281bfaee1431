import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import type { Browser, Page } from 'playwright-core';
import { PNG } from 'pngjs';
import { afterAll, type TestContext, vi } from 'vitest';
import { findChromium, launchChromium, pageRunning, startServer } from './chromium.ts';
import { skipWithout } from './needs.ts';

/** Software rendering on a busy machine takes many seconds over its first frame. */
const PATIENCE_MS = 300_000;
vi.setConfig({ testTimeout: 2 * PATIENCE_MS });

interface PageOptions {
  /** Whether the page gets a WebGPU adapter. It always gets WebGL2. Both are in software. */
  readonly webgpu?: boolean;
  readonly size?: readonly [width: number, height: number];
}

/** The tests of one file share a browser, by whether it has WebGPU. */
const browsers = new Map<boolean, Browser>();
afterAll(() => Promise.all([...browsers.values()].map((browser) => browser.close())));

/** A page in a headless Chromium, which lasts as long as the test, and all the errors that it has thrown or logged. */
export async function openPage(
  context: TestContext,
  { webgpu = false, size: [width, height] = [320, 240] }: PageOptions = {},
): Promise<{ page: Page; errors: string[] }> {
  const executablePath = findChromium() ?? skipWithout(context, 'needs Chromium on PATH, or in FASCICLE_CHROMIUM');
  const browser = browsers.get(webgpu) ?? (await launchChromium(executablePath, webgpu));
  browsers.set(webgpu, browser);
  const page = await browser.newPage({ viewport: { width, height } });
  context.onTestFinished(() => page.close(), PATIENCE_MS);
  page.setDefaultTimeout(PATIENCE_MS);
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => {
    if (message.type() === 'error') errors.push(message.text());
  });
  return { page, errors };
}

/** Serves a folder for as long as the test lasts. */
export async function serveFolder({ onTestFinished }: TestContext, folder: string): Promise<string> {
  const { url, close } = await startServer(folder);
  onTestFinished(close);
  return url;
}

/** Serves a folder with a page in it that runs `script`, which may import the built package. */
export async function serveScript(context: TestContext, folder: string, script: string): Promise<string> {
  const stdin = { contents: script, resolveDir: '.' };
  await build({ stdin, outdir: folder, bundle: true, splitting: true, format: 'esm' });
  writeFileSync(join(folder, 'index.html'), pageRunning('stdin.js'));
  return serveFolder(context, folder);
}

export { pageRunning };

const BY_HAND = `{
  const { drawElements } = WebGL2RenderingContext.prototype;
  let [next, now] = [];
  window.requestAnimationFrame = (callback) => void (next = callback);
  window.play = (frames, draws) => {
    now ??= performance.now();
    while (frames-- > 0) {
      WebGL2RenderingContext.prototype.drawElements = draws && frames === 0 ? drawElements : () => {};
      next?.((now += 1000 / 15));
    }
  };
}`;

/**
 * Drawing in software is slow, so the test turns a WebGL page's frames, 15 a second, and at most the last of a run is
 * drawn. Call it before the page is opened.
 */
export async function turnFramesByHand(page: Page): Promise<(frames: number, draws?: boolean) => Promise<void>> {
  await page.addInitScript(BY_HAND);
  return (frames, draws = true) => page.evaluate(`play(${frames}, ${draws})`);
}

type Pixel = { x: number; y: number; red: number; green: number; blue: number };

/** What the page shows, row by row. Channels are from 0 to 255. */
export async function readPixels(page: Page): Promise<Pixel[]> {
  const { data, width, height } = PNG.sync.read(await page.screenshot());
  return Array.from({ length: width * height }, (_, i) => ({
    x: i % width,
    y: Math.floor(i / width),
    red: data[4 * i],
    green: data[4 * i + 1],
    blue: data[4 * i + 2],
  }));
}

/** Of the colour of a muscle near rest, in any light. */
export const isFlesh = ({ red, green, blue }: Pixel): boolean => red > 60 && red > 2 * Math.max(green, blue);
