import { exec } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import type { Page } from 'playwright-core';
import * as vite from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { devDependencies } from '../../package.json';
import { openPage, pageRunning, serveFolder } from '../testing/browser.ts';

// The package as its users get it: installed outside the checkout.

const scratch = mkdtempSync(join(tmpdir(), 'fascicle-package-'));
const [source, game, fromGit] = ['source', 'game', 'from-git'].map((name) => join(scratch, name));
const installed = join(game, 'node_modules/fascicle');
afterAll(() => rmSync(scratch, { recursive: true }));

/** Through the shell, since on Windows `npm` is a batch file. */
async function run(folder: string, ...words: string[]): Promise<string> {
  // Vitest sets NODE_ENV, and npm its own variables, which a user's shell would not have.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV)/.test(name)));
  const line = words.map((word) => (/^[\w-]+$/.test(word) ? word : `"${word}"`)).join(' ');
  return (await promisify(exec)(line, { cwd: folder, env })).stdout;
}

async function install(folder: string, ...packages: string[]): Promise<void> {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(folder, '.npmrc'), 'allow-git=root');
  await run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages);
}

async function expectWalk(folder: string): Promise<void> {
  const args = ['run', 'walk', '--no-tissue', '--seconds', '1', '--json'];
  const report = JSON.parse(await run(folder, 'npx', '--no', 'fascicle', ...args));
  expect(report).toMatchObject({ mode: 'policy', seconds: 1, fell: false });
}

beforeAll(async () => {
  const files = (await run('.', 'git', 'ls-files', '--cached', '--others', '--exclude-standard')).split('\n');
  for (const file of [...files.filter(existsSync), 'dist']) cpSync(file, join(source, file), { recursive: true });
  // `npm test` has just built dist, so only the git test builds it again.
  const tarball = await run(source, 'npm', 'pack', '--ignore-scripts', '--silent');
  const peers = (['three', 'pixi.js'] as const).map((name) => `${name}@${devDependencies[name]}`);
  await install(game, '--ignore-scripts', join(source, tarball.trim()), ...peers);
});

describe('in Node', () => {
  test('the tarball runs the walk', () => expectWalk(game));

  test('a git URL builds itself, and runs the walk', async () => {
    const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
    for (const args of [['init'], ['add', '.', ':!*.tgz'], [...author, 'commit', '--no-verify', '-m', 'test']]) {
      await run(source, 'git', ...args);
    }
    await install(fromGit, `git+${pathToFileURL(source)}`);
    await expectWalk(fromGit);
  });

  test('in a checkout, npx runs the command without building it again', async () => {
    // With no tools installed here, a build would fail.
    const checkout = join(scratch, 'checkout');
    cpSync('tools/build', join(checkout, 'tools/build'), { recursive: true });
    cpSync('package.json', join(checkout, 'package.json'));
    mkdirSync(join(checkout, 'dist'));
    writeFileSync(join(checkout, 'dist/cli.js'), '#!/usr/bin/env node\nconsole.log("as built");');
    expect(await run(checkout, 'npx', '--cache', join(scratch, 'cache'), 'fascicle')).toContain('as built');
  });

  test('the example script runs, on threads, and lets the process end', async () => {
    cpSync('examples/weak-arm.js', join(game, 'weak-arm.js'));
    const [healthy, weakened] = (await run(game, process.execPath, 'weak-arm.js')).match(/(?<=brachialis )\d+/g) ?? [];
    expect(Number(weakened)).toBeGreaterThan(Number(healthy));
  });

  test('its types are found, and refuse a mistake', async () => {
    const code = `import { createRuntime } from 'fascicle';
      const hero = await (await createRuntime()).spawn('walk', { quality: 'low' });
      export const force: number = hero.muscle('soleus_r').force;
      // @ts-expect-error
      hero.setQuality('ultra');`;
    writeFileSync(join(game, 'typed.ts'), code);
    const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--target', 'es2022'];
    await run(game, process.execPath, resolve('node_modules/typescript/bin/tsc'), ...flags, 'typed.ts');
  });

  test('its JSON Schema takes the shipped scenes, and refuses a misspelt key', () => {
    const read = (...path: string[]) => JSON.parse(readFileSync(join(installed, ...path), 'utf8'));
    const schema = z.fromJSONSchema(read('dist/scene.schema.json'));
    const scenes = readdirSync(join(installed, 'scenes')).filter((name) => name.endsWith('.json'));
    expect(scenes).toContain('crowd.json');
    for (const name of scenes) expect(schema.safeParse(read('scenes', name)).error, name).toBeUndefined();
    expect(schema.safeParse({ ...read('scenes/curl.json'), qualty: 'low' }).success).toBe(false);
  });
});

const GAME = `import { createRuntime } from 'fascicle';
  import { ProfilerOverlay } from 'fascicle/pixi';
  import { CharacterView } from 'fascicle/three';
  import { Object3D } from 'three';
  window.result = (async () => {
    let built = false;
    const runtime = await createRuntime({ threads: 2 });
    const arm = await runtime.spawn('curl', { onProgress: () => { built = true; } });
    const walker = await runtime.spawn('walk', { tissue: false });
    const own = await runtime.spawn('/own.json', { tissue: false });
    const missing = await runtime.spawn('/missing.json').catch((error) => error.name);
    const adapters = new CharacterView(arm) instanceof Object3D && typeof ProfilerOverlay === 'function';
    for (let frame = 0; frame < 24; frame++) runtime.advance(1 / 60);
    const bulge = Math.max(...arm.mesh.vertices.floats.slice(0, 8 * arm.mesh.vertexCount).filter((_, i) => i % 8 === 7));
    const { adapter } = runtime.backend;

    let lastWorker, onFault;
    const fault = new Promise((resolve) => { onFault = resolve; });
    window.Worker = class extends Worker { constructor(url) { lastWorker = super(url); } };
    const remote = await createRuntime({ worker: true, threads: 2, onFault });
    const remoteArm = await remote.spawn('curl');
    remoteArm.drawn = true;
    for (let frame = 0; frame < 24; frame++) await (remote.advance(1 / 60), remote.finish());
    const isSame = remoteArm.mesh.vertices.floats.every((x, i) => x === arm.mesh.vertices.floats[i]);
    const worker = { isSame, adapter: remote.backend.adapter };
    lastWorker.terminate();
    worker.fault = (await fault).code;
    return { worker, built, adapter, adapters, missing, own: own.name, bulge, walked: walker.jointPosition()[2], hash: await runtime.stateHash() };
  })();`;

const OWN_SCENE = {
  version: 1,
  characters: [
    {
      name: 'mine',
      figure: { source: 'human', region: 'rightArm' },
      clip: { file: 'fascicle:/assets/clips/curl.json' },
    },
  ],
};

async function play(page: Page, url: string): Promise<{ built: boolean; adapter: string; hash: string }> {
  await page.goto(url);
  const result = await page.evaluate<Awaited<ReturnType<typeof play>> & { bulge: number; walked: number }>('result');
  expect(result).toMatchObject({ adapters: true, own: 'mine', missing: 'InputError' });
  expect(result).toMatchObject({
    worker: { isSame: true, adapter: `${result.adapter}, in a worker`, fault: 'WORKER_LOST' },
  });
  expect(result.bulge).toBeGreaterThan(0.01);
  expect(result.walked).toBeGreaterThan(0.3);
  return result;
}

describe('in a browser', () => {
  const viteOptions = { root: game, configFile: false, logLevel: 'error' } as const;
  beforeAll(() => {
    mkdirSync(join(game, 'public'));
    writeFileSync(join(game, 'public/own.json'), JSON.stringify(OWN_SCENE));
    writeFileSync(join(game, 'index.html'), pageRunning('/main.js'));
    writeFileSync(join(game, 'main.js'), GAME);
  });

  test("Vite's development server needs no configuration", async (context) => {
    const { page, errors } = await openPage(context);
    const server = await vite.createServer({ ...viteOptions, server: { host: '127.0.0.1', port: 0 } });
    context.onTestFinished(() => server.close());
    await server.listen();
    await play(page, `${server.resolvedUrls?.local[0]}`);
    expect(errors).toEqual([]);
  });

  test("nor do Vite's build and esbuild; a body is built once, and an isolated page uses threads", async (context) => {
    const { page, errors } = await openPage(context);
    await vite.build(viteOptions);
    const outdir = join(game, 'dist/esbuild');
    const { warnings } = await esbuild.build({ entryPoints: [join(game, 'main.js')], bundle: true, outdir });
    expect(warnings).toEqual([]);
    writeFileSync(join(outdir, 'index.html'), pageRunning('main.js'));
    const url = await serveFolder(context, join(game, 'dist'));
    const [plain, isolated] = [await play(page, url), await play(page, `${url}esbuild/?isolated`)];
    expect(plain).toMatchObject({ built: true, adapter: 'WASM SIMD, 1 thread' });
    expect(isolated).toMatchObject({ built: false, adapter: 'WASM SIMD, 2 threads', hash: plain.hash });
    expect(errors.filter((error) => !error.includes('404'))).toEqual([]);
  });

  test('the core is under 150 kB gzipped, and no entry holds Node or trainer code', async () => {
    const { outputFiles, metafile } = await esbuild.build({
      stdin: { contents: "export * from 'fascicle';", resolveDir: game },
      ...{ bundle: true, splitting: true, format: 'esm', minify: true, outdir: 'unused', write: false, metafile: true },
    });
    // All that is loaded for any character: both back ends too, but not MuJoCo, the readers or the shipped files.
    const { outputs } = metafile;
    const core = new Set(Object.keys(outputs).filter((path) => /\/(stdin|backend|tissue-worker)[^/]*$/.test(path)));
    for (const path of core)
      for (const { kind, path: next } of outputs[path].imports) if (kind === 'import-statement') core.add(next);
    const files = outputFiles.filter(({ path }) => core.has(`unused/${basename(path)}`));
    const kilobytes = files.reduce((sum, { contents }) => sum + gzipSync(contents).length, 0) / 1000;
    console.info(`The core is ${kilobytes.toFixed(0)} kB gzipped.`);
    expect(files.map(({ text }) => text).join()).toContain('solve-tissue');
    expect(kilobytes).toBeLessThan(150);

    const folder = join(installed, 'dist/browser');
    const code = readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.js'))
      .map((name) => readFileSync(join(folder, name), 'utf8'))
      .join('\n');
    // esbuild heads each module with its path.
    expect(code).toMatch(/^\/\/ api\/runtime\.ts$/m);
    expect(
      code.match(/(from |import |import\(|require\()["']node:\w+|^\/\/ (tools\/|engine\/.*\/learner).*/gm),
    ).toBeNull();
  });
});
