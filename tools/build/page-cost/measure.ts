// What the learned tier costs a page, bundled from the built package: `npm run page-cost -- CHARACTER.glb`.
// Times are processor time, so a busy machine changes them little, and they leave out the network.

import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import type { Browser } from 'playwright-core';
import * as vite from 'vite';
import { sum } from '../../../engine/core/math.ts';
import { findChromium, launchChromium, pageRunning, startServer } from '../../testing/chromium.ts';

const COPIES = 9;
const FRAMES = { warm: 240, one: 240, ten: 60 };

interface TraceEvent {
  readonly name: string;
  readonly tid: number;
  /** Microseconds of its thread's processor time. */
  readonly tdur?: number;
}

const bundlers: Record<string, (game: string, outDir: string) => Promise<unknown>> = {
  async esbuild(game, outdir) {
    const entryPoints = [join(game, 'game.js')];
    await esbuild.build({ entryPoints, outdir, bundle: true, splitting: true, format: 'esm', minify: true });
    writeFileSync(join(outdir, 'index.html'), pageRunning('game.js'));
  },
  vite: (root, outDir) => vite.build({ root, configFile: false, logLevel: 'error', build: { outDir } }),
};

async function measure(browser: Browser, folder: string): Promise<Record<string, number>> {
  const server = await startServer(folder);
  const page = await browser.newPage();
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  const spent = async (call: string) => {
    const read = async () => (await session.send('Performance.getMetrics')).metrics;
    const [before, , after] = [await read(), await page.evaluate(call), await read()];
    const ms = Object.fromEntries(after.map(({ name, value }, i) => [name, 1000 * (value - before[i].value)]));
    return { main: ms.ThreadTime, all: ms.ProcessTime };
  };
  const megabytes = async () => {
    await session.send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
    return (usedSize + backingStorageSize) / 1e6;
  };
  await page.goto(server.url);
  await page.evaluate('game.open()');

  const fetched: string[] = [];
  page.on(
    'request',
    (request) => request.url().startsWith(server.url) && fetched.push(new URL(request.url()).pathname),
  );
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline', 'devtools.timeline'] });
  const start = await spent('console.timeStamp(), game.start()');
  const events: TraceEvent[] = JSON.parse(`${await browser.stopTracing()}`).traceEvents;
  const mainThread = events.find(({ name }) => name === 'TimeStamp')?.tid;
  const tasks = events.filter(({ name, tid }) => name === 'RunTask' && tid === mainThread);

  await page.evaluate(`game.play(${FRAMES.warm})`);
  const one = await spent(`game.play(${FRAMES.one})`);
  const alone = await megabytes();
  const copies = await spent(`game.copy(${COPIES})`);
  await page.evaluate(`game.play(${FRAMES.ten})`);
  const crowded = await megabytes();
  const ten = await spent(`game.play(${FRAMES.ten})`);
  await page.close();
  server.close();
  return {
    'download, gzipped, MB': sum(fetched.map((path) => gzipSync(readFileSync(join(folder, path))).length)) / 1e6,
    'to moving muscles, main thread, ms': start.main,
    'to moving muscles, all threads, ms': start.all,
    'its longest task, ms': Math.max(...tasks.map(({ tdur = 0 }) => tdur / 1000)),
    'another copy, ms': copies.main / COPIES,
    'another copy, MB': (crowded - alone) / COPIES,
    'a frame of one, ms': one.main / FRAMES.one,
    'a frame of ten, ms': ten.main / FRAMES.ten,
  };
}

const [character, ...asked] = process.argv.slice(2);
const chromium = findChromium();
if (!character) throw new Error('Name a rigged humanoid: npm run page-cost -- CHARACTER.glb [esbuild] [vite]');
if (!chromium) throw new Error('This needs Chromium on PATH, or in FASCICLE_CHROMIUM.');
const game = mkdtempSync(join(tmpdir(), 'fascicle-page-'));
const browser = await launchChromium(chromium);
try {
  mkdirSync(join(game, 'node_modules'));
  symlinkSync(resolve('.'), join(game, 'node_modules/fascicle'), 'junction');
  symlinkSync(resolve('node_modules/three'), join(game, 'node_modules/three'), 'junction');
  for (const file of ['game.js', 'muscles.js']) copyFileSync(`tools/build/page-cost/${file}`, join(game, file));
  writeFileSync(join(game, 'index.html'), pageRunning('/game.js'));
  const table: Record<string, Record<string, number>> = {};
  for (const name of asked.length > 0 ? asked : Object.keys(bundlers)) {
    const folder = join(game, name);
    await bundlers[name](game, folder);
    copyFileSync(character, join(folder, 'character.glb'));
    for (const [row, value] of Object.entries(await measure(browser, folder))) {
      table[row] = { ...table[row], [name]: Number(value.toPrecision(3)) };
    }
  }
  console.table(table);
} finally {
  await browser.close();
  rmSync(game, { recursive: true });
}
