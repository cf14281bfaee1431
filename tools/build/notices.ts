import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Plugin } from 'esbuild';

const bundledFolders = new Set<string>();

/** Notes each package that is copied into a bundle. It must come before any plugin that loads files. */
export const notePackages: Plugin = {
  name: 'note-packages',
  setup(bundler) {
    bundler.onLoad({ filter: /node_modules/, namespace: 'file' }, ({ path }) => {
      const folder = path.match(/^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/)?.[0];
      if (folder) bundledFolders.add(folder);
      return undefined;
    });
  },
};

/** Gives the licences of the packages that were bundled earlier in this build. */
export async function writeNotices(): Promise<void> {
  const notices = [...bundledFolders].sort().map(async (folder) => {
    const { name, version, license } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
    const file = (await readdir(folder)).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file ? await readFile(join(folder, file), 'utf8') : `https://spdx.org/licenses/${license}.html\n`;
    return `==== ${name} ${version} (${license}), from https://www.npmjs.com/package/${name}\n\n${text}`;
  });
  const head = 'The bundles in this folder hold code of these packages, under their own licences.\n';
  await writeFile('dist/THIRD-PARTY.txt', [head, ...(await Promise.all(notices))].join('\n'));
}
