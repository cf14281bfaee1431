import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { openPage, readPixels, serveFolder, turnFramesByHand } from '../../tools/testing/browser.ts';
import { scratchFolder } from '../../tools/testing/cli.ts';
import { mannequin, withFlexing, writeGlb } from '../../tools/testing/mannequin.ts';

test('the crowd page plays ten, switches to plain skinning, and takes or refuses a file', async (context) => {
  const { page, errors } = await openPage(context, { size: [480, 250] });
  const folder = scratchFolder();
  for (const name of ['index.html', 'clips']) cpSync(`examples/crowd/${name}`, join(folder, name), { recursive: true });
  const outdir = join(folder, 'out');
  await build({ entryPoints: ['examples/crowd/main.js'], outdir, bundle: true, splitting: true, format: 'esm' });
  const turn = await turnFramesByHand(page);
  await page.goto(await serveFolder(context, folder));
  await page.addStyleTag({ content: 'header { opacity: 0 }' });
  const settled = async () => {
    await page.waitForFunction("!document.getElementById('message').value.startsWith('Loading')", null, {
      polling: 100,
    });
    return page.textContent('#message');
  };
  const choose = async (name: string, bytes: Uint8Array) => {
    await page.setInputFiles('#file', { name, mimeType: 'model/gltf-binary', buffer: Buffer.from(bytes) });
    return settled();
  };
  const play = async (frames: number) => {
    await turn(frames);
    return readPixels(page);
  };
  type Pixels = Awaited<ReturnType<typeof play>>;
  const unlike = (a: Pixels, b: Pixels) => a.filter(({ red }, i) => Math.abs(red - b[i].red) > 8).length;

  expect(await settled()).toBe('');
  const ours = await play(9);
  expect(ours.filter(({ red, blue }) => red > blue + 30).length).toBeGreaterThan(3000);
  expect(await page.textContent('#counter')).toMatch(/^10 characters · \d+ fps · Fascicle \d+\.\d ms a frame$/);

  expect(await choose('<b>.glb', new TextEncoder().encode('no model'))).toContain('<b>.glb cannot be shown');
  expect(await choose('armless.glb', await writeGlb(mannequin({ without: /Arm|Hand/ })))).toContain('no joint');
  expect(await choose('still.glb', await writeGlb(mannequin()))).toBe('');
  expect(await choose('flexing.glb', await writeGlb(withFlexing(mannequin())))).toBe('');
  const [muscled, again] = [await play(20), await play(6)];
  expect(unlike(ours, muscled)).toBeGreaterThan(3000);
  await page.locator('#plain').dispatchEvent('click');
  expect(unlike(again, await play(6))).toBeGreaterThan(50 + 5 * unlike(muscled, again));
  expect(await page.textContent('#counter')).toMatch(/^10 characters/);
  expect(errors).toEqual([]);
});
