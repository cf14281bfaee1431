import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { openPage, readPixels, serveFolder, turnFramesByHand } from '../../tools/testing/browser.ts';
import { scratchFolder } from '../../tools/testing/cli.ts';

const GAMEPAD = `{
  window.pad = { axes: [0.1, -0.1], buttons: Array.from({ length: 17 }, () => ({ pressed: false })) };
  navigator.getGamepads = () => [null, pad];
}`;

test('a weight is fetched by keys and brought home by gamepad, and either restarts the round', async (context) => {
  const { page, errors } = await openPage(context);
  const folder = scratchFolder();
  cpSync('examples/game/index.html', join(folder, 'index.html'));
  const outdir = join(folder, 'out');
  await build({ entryPoints: ['examples/game/main.js'], outdir, bundle: true, splitting: true, format: 'esm' });
  const play = await turnFramesByHand(page);
  await page.addInitScript(GAMEPAD);
  await page.goto(await serveFolder(context, folder));
  await page.addStyleTag({ content: 'header, footer { opacity: 0 }' });
  const score = async () => `${await page.textContent('#score')}`;
  while (errors.length === 0 && !(await score())) await page.waitForTimeout(200).then(() => play(1, false));
  expect(errors).toEqual([]);
  /** Gives the seconds that it took. */
  async function playUntil(text: string, most: number): Promise<number> {
    let seconds = 0;
    for (; seconds < most && !(await score()).includes(text); seconds += 0.2) await play(3, false);
    expect(await score()).toContain(text);
    return seconds;
  }

  await page.keyboard.down('w');
  const walking = await playUntil('0 of 3 home · carrying 5 kg', 5);
  await page.keyboard.up('w');
  await play(1);
  const skin = (await readPixels(page)).filter(({ x, red, green }) => Math.abs(x - 160) < 25 && red > green + 25);
  expect(skin.length).toBeGreaterThan(500);
  await play(15, false);
  await page.evaluate('pad.axes = [0, 1]');
  await playUntil('1 of 3 home · carrying 0 kg · falls 0', 10);

  await page.evaluate('pad.axes = [0, -0.5]; pad.buttons[9].pressed = true');
  await play(1, false);
  expect(await score()).toBe('0 of 3 home · carrying 0 kg · falls 0 · 0.1 s');
  // Half a tilt is slower than a key, and Start does nothing more while it is held.
  expect(await playUntil('carrying 5 kg', 8)).toBeGreaterThan(1.2 * walking);
  await page.keyboard.press('r');
  await play(1, false);
  expect(await score()).toBe('0 of 3 home · carrying 0 kg · falls 0 · 0.1 s');
  expect(errors).toEqual([]);
});
