import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const files = execFileSync('git', ['ls-files', '*.md', '*.ts', '*.js'], { encoding: 'utf8' })
  .split('\n')
  .filter(existsSync);

/** As GitHub makes them of a page's headings. */
const anchors = (page) =>
  Array.from(readFileSync(page, 'utf8').matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** A page's links start from its own folder, and a comment's from the root. */
function linksOf(file) {
  const isPage = file.endsWith('.md');
  const pattern = isPage ? /\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g : /\b(docs\/[\w/-]+\.md)(?:#([\w-]+))?/g;
  return Array.from(readFileSync(file, 'utf8').matchAll(pattern), ([, path, anchor]) => ({
    file,
    target: path ? join(isPage ? dirname(file) : '', path) : file,
    anchor,
  }));
}

test('every link to the manual leads to a file and a heading', () => {
  const links = files.flatMap(linksOf);
  expect(links.length).toBeGreaterThan(50);
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchors(target).includes(anchor)),
  );
  expect(broken).toEqual([]);
});
