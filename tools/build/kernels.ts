import { execFileSync } from 'node:child_process';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as layout from '../../shaders/layout.ts';
import * as skinLayout from '../../shaders/skin-layout.ts';
import * as skinTuning from '../../shaders/skin-tuning.ts';
import * as tuning from '../../shaders/tuning.ts';

// Kernels become source modules under shaders/generated, so that no bundler has to find a .wasm or .wgsl file.

const COMPILER = resolve('tools/build/compile-kernels.js');
const PAGES_IN_4_GIB = 65536;
const THREADED = ['--enable', 'threads', '--sharedMemory', '--maximumMemory', `${PAGES_IN_4_GIB}`];

/** Each is compiled from shaders/wasm/NAME/index.ts, with these further options, and imports its memory. */
export const WASM_KERNELS: Record<string, readonly string[]> = {
  drive: [],
  network: [],
  skin: [],
  tissue: [...THREADED, '--noExportMemory'],
};

export async function buildWasm(names: readonly string[]): Promise<void> {
  if (names.length === 0) return;
  const folder = await mkdtemp(join(tmpdir(), 'fascicle-kernels-'));
  try {
    await copySources(folder);
    const options = ['-O3', '--noAssert', '--runtime', 'stub', '--enable', 'simd', '--importMemory'];
    const argsOf = (name: string) => [
      `shaders/wasm/${name}/index.ts`,
      '--outFile',
      `${name}.wasm`,
      ...options,
      ...WASM_KERNELS[name],
    ];
    execFileSync(process.execPath, [COMPILER, JSON.stringify(names.map(argsOf))], { cwd: folder, stdio: 'pipe' });
    for (const name of names) await writeModule(`${name}-wasm`, await readFile(join(folder, `${name}.wasm`), 'base64'));
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** The linter cannot parse a decorator on a function, so the sources hold `@inline` in a comment. The copies do not. */
async function copySources(folder: string): Promise<void> {
  for (const file of await readdir('shaders', { recursive: true })) {
    if (!file.endsWith('.ts')) continue;
    const [source, copy] = [join('shaders', file), join(folder, 'shaders', file)];
    await mkdir(dirname(copy), { recursive: true });
    await writeFile(copy, (await readFile(source, 'utf8')).replaceAll(/^\/\/ @inline$/gm, '@inline'));
  }
}

/** Joins the files of each folder of WGSL into one module, headed by the constants that they share with their WASM twins. */
export async function buildWgsl(): Promise<void> {
  await joinWgsl('tissue-wgsl', 'shaders/wgsl', layout);
  await joinWgsl('skin-wgsl', 'shaders/wgsl/skin', { ...skinLayout, ...skinTuning }, 'shaders/wgsl/quads.wgsl');
}

async function joinWgsl(module: string, folder: string, numbers: object, ...borrowed: string[]): Promise<void> {
  const constants = Object.entries({ ...numbers, ...tuning }).map(([name, value]) => `const ${name} = ${value};`);
  const own = (await readdir(folder)).filter((file) => file.endsWith('.wgsl')).sort();
  const files = [...borrowed, ...own.map((file) => `${folder}/${file}`)].map((file) => readFile(file, 'utf8'));
  const code = [...constants, ...(await Promise.all(files))].join('\n');
  // No bundler would take the comments out of a string.
  await writeModule(module, code.replaceAll(/\/\*.*?\*\/|\/\/[^\n]*|^ +/gms, ''));
}

async function writeModule(name: string, text: string): Promise<void> {
  await mkdir('shaders/generated', { recursive: true });
  await writeFileAtomic(`shaders/generated/${name}.ts`, `export default ${JSON.stringify(text)} as string;\n`);
}
