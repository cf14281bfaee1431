import { execFileSync } from 'node:child_process';
import { chmod, mkdir, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { z } from 'zod';
import { dependencies, peerDependencies } from '../../package.json';
import { sceneSchema } from '../../scenes/schema.ts';
import { bundleForBrowser, coreInOnePiece, NODE_BOUND, nodeSystemApart } from './browser.ts';
import { buildStamp } from './builder-stamp.ts';
import { buildWasm, buildWgsl, WASM_KERNELS } from './kernels.ts';
import { NODE_ENTRIES } from './node-entries.ts';
import { notePackages, writeNotices } from './notices.ts';
import { hashSources, SOURCES_FILE } from './sources.js';

const BROWSER_ENTRIES = {
  index: 'api/browser/index.ts',
  three: 'api/three/index.ts',
  pixi: 'api/pixi/index.ts',
};

async function bundleNode(): Promise<void> {
  await build({
    entryPoints: NODE_ENTRIES,
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    external: [...Object.keys(dependencies), 'jolt-physics'],
    plugins: [notePackages],
    logLevel: 'warning',
  });
  await chmod('dist/cli.js', 0o755);
}

async function bundleBrowser(): Promise<void> {
  const bundled = [...NODE_BOUND, 'wgpu-matrix', 'zod'];
  const external = Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !bundled.includes(name));
  await bundleForBrowser({
    entryPoints: BROWSER_ENTRIES,
    outdir: 'dist/browser',
    external,
    plugins: [nodeSystemApart, coreInOnePiece(BROWSER_ENTRIES.index)],
  });
}

/** The viewer's page holds its own three.js and Pixi, since a user need not install either. */
async function bundleViewer(): Promise<void> {
  const entryPoints = ['main.ts', 'index.html', 'style.css'].map((file) => `tools/view/page/${file}`);
  await bundleForBrowser({ entryPoints, outdir: 'dist/view', loader: { '.html': 'copy' }, minify: true });
}

async function declareTypes(): Promise<void> {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tools/build/tsconfig.types.json'], {
    stdio: 'inherit',
  });
}

async function writeSceneSchema(): Promise<void> {
  const schema = z.toJSONSchema(sceneSchema, { io: 'input', target: 'draft-7' });
  await mkdir('dist', { recursive: true });
  await writeFile(
    'dist/scene.schema.json',
    `${JSON.stringify({ title: 'Fascicle scene', ...schema }, undefined, 2)}\n`,
  );
}

const steps: Record<string, () => Promise<void>> = {
  wgsl: buildWgsl,
  stamp: buildStamp,
  bundle: bundleNode,
  browser: bundleBrowser,
  view: bundleViewer,
  notices: writeNotices,
  types: declareTypes,
  schema: writeSceneSchema,
};

// `npm run build -- tissue bundle` runs just those steps. `--fresh` first clears away the chunks of earlier builds.
const asked = process.argv.slice(2).filter((word) => word !== '--fresh');
const names = asked.length > 0 ? asked : Object.keys({ ...WASM_KERNELS, ...steps });
const sources = asked.length === 0 && hashSources();
await rm(process.argv.includes('--fresh') ? 'dist' : SOURCES_FILE, { recursive: true, force: true });
await buildWasm(names.filter((name) => name in WASM_KERNELS));
for (const name of names) if (!(name in WASM_KERNELS)) await steps[name]();
if (sources) await writeFile(SOURCES_FILE, sources);
