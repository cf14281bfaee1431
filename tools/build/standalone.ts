import { cp, rm } from 'node:fs/promises';
import { build } from 'esbuild';
import { NODE_ENTRIES } from './node-entries.ts';

// The command line with all that it needs but Node and Dawn, for a machine that has a GPU and no network.

const FOLDER = 'out/standalone';
const COPIES = {
  'package.json': 'package.json',
  scenes: 'scenes',
  'assets/clips': 'assets/clips',
  'assets/controllers': 'assets/controllers',
  'assets/flesh': 'assets/flesh',
  'node_modules/@mujoco/mujoco/mujoco.wasm': 'dist/mujoco.wasm',
};

await rm(FOLDER, { recursive: true, force: true });
await build({
  entryPoints: NODE_ENTRIES,
  outdir: `${FOLDER}/dist`,
  bundle: true,
  format: 'esm',
  platform: 'node',
  external: ['webgpu', 'jolt-physics', '@tensorflow/*'],
  splitting: true,
  // CommonJS dependencies ask for Node's own modules by `require`.
  banner: {
    js: `const require = process.getBuiltinModule('module').createRequire(import.meta.url), __filename = import.meta.filename;`,
  },
  logLevel: 'warning',
});
for (const [from, to] of Object.entries(COPIES)) await cp(from, `${FOLDER}/${to}`, { recursive: true });
console.log(`Copy ${FOLDER} to the machine, and run: node dist/cli.js bench body --backend gpu --quality high`);
