import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Plugin } from 'esbuild';
import { minify } from 'vite';

const SOURCE_FOLDERS = ['api', 'components', 'engine', 'scenes', 'systems', 'tools/view'];

/**
 * wgpu-matrix makes each namespace in a function that returns all its members, so no bundler can leave one out.
 * This strikes from those lists what no source names, as in `vec3d.add`, and a minifier then drops the functions.
 */
export const shakeMatrices: Plugin = {
  name: 'shake-matrices',
  setup(bundler) {
    bundler.onLoad({ filter: /wgpu-matrix\.module\.js$/ }, async ({ path }) => {
      const library = await readFile(path, 'utf8');
      const calls = [library, ...(await readSources())].join('\n').matchAll(/\b(vec\d|mat\d|quat)[dn]?\s*\.(\w+)/g);
      const named = new Set([...calls].map(([, space, member]) => `${space}.${member}`));
      const spaces = new Map([...library.matchAll(/(\w+): getAPI(\S*)\(/g)].map(([, space, id]) => [id, space]));
      const shaken = library.replaceAll(
        /(function getAPIImpl(\S*)\(.*?\n {4}return \{)([\w\s,]+)/gs,
        (_, head: string, id: string, members: string) =>
          head + members.split(',').filter((member) => named.has(`${spaces.get(id)}.${member.trim()}`)),
      );
      return { contents: (await minify(path, shaken, { mangle: false })).code };
    });
  },
};

async function readSources(): Promise<string[]> {
  const sources: string[] = [];
  for (const folder of SOURCE_FOLDERS)
    for (const file of await readdir(folder, { recursive: true }))
      if (/(?<!\.test)\.ts$/.test(file)) sources.push(await readFile(join(folder, file), 'utf8'));
  return sources;
}
