import { readdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { relative, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { notePackages } from './notices.ts';
import { shakeMatrices } from './shake-matrices.ts';

const SHIPPED_FOLDERS = ['scenes', 'assets/clips', 'assets/controllers', 'assets/flesh'];
/** These name Node's own modules, which would stop a user's bundler. So the browser's entries hold mended copies. */
export const NODE_BOUND = ['@mujoco/mujoco', '@gltf-transform/core', '@gltf-transform/extensions', 'draco3dgltf'];

/** These find their .wasm files by address, which a bundle has none of. Each has a module that stands in front of it. */
const STAND_INS: Record<string, string> = {
  '@mujoco/mujoco': resolve('api/browser/mujoco.ts'),
  draco3dgltf: resolve('api/browser/draco.ts'),
};

/** Bundles code that uses the browser platform into modules that need nothing beside them. */
export function bundleForBrowser(options: BuildOptions) {
  return build({
    bundle: true,
    splitting: true,
    format: 'esm',
    target: 'es2022',
    logLevel: 'warning',
    ...options,
    plugins: [notePackages, embedFiles, standIns, withoutNode, shakeZod, shakeMatrices, ...(options.plugins ?? [])],
  });
}

/**
 * Keeps the one module that imports three.js's node system outright in a folder that is marked free of side effects.
 * Otherwise a user's esbuild puts that system in the first download of a WebGL page that has no use for it.
 */
export const nodeSystemApart: Plugin = {
  name: 'node-system-apart',
  setup({ onResolve, initialOptions: { outdir } }) {
    onResolve({ filter: /\/solver-texture\.ts$/ }, async ({ path, resolveDir }) => {
      await build({ entryPoints: [resolve(resolveDir, path)], outdir: `${outdir}/webgpu`, target: 'es2022' });
      await writeFile(`${outdir}/webgpu/package.json`, '{ "type": "module", "sideEffects": false }\n');
      return { path: './webgpu/solver-texture.js', external: true };
    });
  },
};

/**
 * esbuild gives a chunk to each set of entries that share code, which would cut the core into dozens of small files.
 * So what the core loads on demand is made to import the whole of it, which by then is there anyway.
 */
export function coreInOnePiece(core: string): Plugin {
  return {
    name: 'core-in-one-piece',
    setup(bundler) {
      const namespace = 'on-demand';
      bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir, importer }) =>
        kind === 'dynamic-import' && !/api.three/.test(importer)
          ? { namespace, path: relative('.', resolve(resolveDir, path)).replaceAll('\\', '/') }
          : undefined,
      );
      bundler.onLoad({ namespace, filter: /./ }, ({ path }) => ({
        contents: `import './${core}'; export * from './${path}';`,
        resolveDir: '.',
      }));
    },
  };
}

/** Makes the modules that api/browser/embedded-modules.d.ts declares. */
const embedFiles: Plugin = {
  name: 'embedded',
  setup(bundler) {
    const namespace = 'embedded';
    const load = (prefix: string, read: (path: string) => Promise<Uint8Array>) =>
      bundler.onLoad({ namespace, filter: new RegExp(`^${prefix}`) }, async ({ path }) => ({
        contents: `export default "${gzipSync(await read(path.slice(prefix.length))).toString('base64')}";`,
      }));
    bundler.onResolve({ filter: /^embedded:/ }, ({ path }) => ({ namespace, path: path.replace('embedded:', '') }));
    bundler.onLoad({ namespace, filter: /^shipped$/ }, async () => ({ contents: await listShipped() }));
    load('file/', (path) => readFile(path.startsWith('@') ? createRequire(import.meta.url).resolve(path) : path));
    load('worker/', bundleWorker);
  },
};

const standIns: Plugin = {
  name: 'stand-ins',
  setup(bundler) {
    bundler.onResolve({ filter: /^(@mujoco\/mujoco|draco3dgltf)$/ }, ({ path, importer }) =>
      importer === STAND_INS[path] ? undefined : { path: STAND_INS[path] },
    );
  },
};

/** Cuts off the imports that the packages in `NODE_BOUND` make only when they run in Node. */
const withoutNode: Plugin = {
  name: 'without-node',
  setup(bundler) {
    bundler.onLoad(
      { filter: /(@mujoco.mujoco.mujoco|@gltf-transform.core.dist.index|draco_decoder_gltf_nodejs)\.js$/ },
      async ({ path }) => ({
        contents: (await readFile(path, 'utf8')).replaceAll(/(import|require)\("(module|node:\w+)"\)/g, 'undefined'),
      }),
    );
  },
};

/**
 * Bundlers leave out the unused parts of zod, such as its many languages, only if it is imported as a namespace.
 * What no page calls but hangs from its schemas is cut off: the writer of JSON Schema, `and`, and formats such as `email`.
 */
const shakeZod: Plugin = {
  name: 'shake-zod',
  setup(bundler) {
    bundler.onLoad({ filter: /zod.v4.classic.schemas\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8'))
        .replaceAll(/\b(processors\.\w+Processor|create\w+JSONSchemaMethod)\(.*\)/g, 'undefined')
        .replaceAll(/\w+\(\w+\) \{\s+return (this\.check\(core\._\w+\(Zod|intersection\(this).*\s+\},/g, ''),
    }));
    bundler.onLoad({ filter: /\.ts$/, namespace: 'file' }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace("import { z } from 'zod'", "import * as z from 'zod'"),
      loader: 'ts',
    }));
  },
};

async function listShipped(): Promise<string> {
  const entries: string[] = [];
  for (const folder of SHIPPED_FOLDERS) {
    const names = (await readdir(folder)).filter((name) => /\.(json|safetensors)$/.test(name)).sort();
    entries.push(...names.map((name) => `"${folder}/${name}": () => import("embedded:file/${folder}/${name}")`));
  }
  return `export const shippedFiles = {${entries.join(',\n')}};`;
}

async function bundleWorker(entry: string): Promise<Uint8Array> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    plugins: [notePackages, embedFiles, shakeZod],
  });
  return outputFiles[0].contents;
}
