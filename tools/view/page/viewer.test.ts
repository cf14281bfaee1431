import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { isFlesh, openPage, readPixels } from '../../testing/browser.ts';
import { scratchFolder, writeArmScene } from '../../testing/cli.ts';
import { mannequin, writeGlb } from '../../testing/mannequin.ts';
import { dataFile } from '../../testing/needs.ts';
import { startViewer } from '../../testing/viewer.ts';

const SIZE = [360, 300] as const;
const MARKUP = '<img src=x onerror=alert(1)>';

const waitForText = (page: Page, id: string, text: string) =>
  page.locator(`#${id}`, { hasText: text }).waitFor({ state: 'attached' });

/** The settings are folded away in so small a window. */
const toggle = (page: Page, name: string) => page.locator(`[name=${name}], [value=${name}]`).dispatchEvent('click');

async function choose(page: Page, name: string, value: string): Promise<void> {
  await page.locator(`[name=${name}]`).selectOption(value, { force: true });
}

const slide = (page: Page, name: string, value: number) =>
  page.locator(`[name=${name}]`).evaluate((slider: HTMLInputElement, to) => {
    slider.value = `${to}`;
    slider.dispatchEvent(new Event('input'));
  }, value);

const loaded = (page: Page) => page.locator('#loading').waitFor({ state: 'hidden' });

async function step(page: Page, ticks: number): Promise<void> {
  await page.locator('#step').evaluate((button: HTMLElement, count) => {
    for (let tick = 0; tick < count; tick++) button.click();
  }, ticks);
}

/** The pixels of the stage alone, once it has been drawn again. */
async function look(page: Page) {
  await page.evaluate(async () => {
    for (const panel of document.querySelectorAll<HTMLElement>('.panel, #profiler')) panel.style.opacity = '0';
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
  });
  return readPixels(page);
}

/** The middle of the flesh in the row that lies this share of the way down it. */
async function findFlesh(page: Page, share: number): Promise<{ x: number; y: number }> {
  const flesh = (await look(page)).filter(isFlesh);
  expect(flesh.length).toBeGreaterThan(500);
  const row = flesh.filter(({ y }) => y === flesh[Math.floor(share * flesh.length)].y);
  return row[row.length >> 1];
}

async function clickMuscle(page: Page): Promise<void> {
  const { x, y } = await findFlesh(page, 0.2);
  await page.mouse.click(x, y);
  await waitForText(page, 'muscle-name', '_r');
  expect(await page.textContent('#muscle-name')).toMatch(/deltoid|pectoralis/);
  const clicked = (await look(page))[y * SIZE[0] + x];
  expect(clicked.green).toBeGreaterThan(1.5 * clicked.red);
}

test('without WebGPU it steps, picks, switches layers and reloads, and names stay text', async (context) => {
  const { page, errors } = await openPage(context, { size: SIZE });
  const folder = scratchFolder();
  const scene = writeArmScene(folder, { name: MARKUP });
  await page.goto(`${await startViewer(scene, '--threads', '2')}?paused`);
  await waitForText(page, 'status', 'WebGL2');
  expect(await page.textContent('#status')).toContain('2 threads');
  await step(page, 6);
  await waitForText(page, 'time', '0.10 s');
  await clickMuscle(page);
  expect(await page.textContent('#muscle-figures')).toContain(MARKUP);

  await toggle(page, 'muscles');
  expect((await look(page)).filter(isFlesh)).toEqual([]);
  await toggle(page, 'tets');
  await expect
    .poll(async () => (await look(page)).filter(({ red, blue }) => blue > red + 50).length, { timeout: 60_000 })
    .toBeGreaterThan(50);
  await toggle(page, 'profiler');
  await page.locator('#profiler').waitFor();

  await toggle(page, 'collision');
  await waitForText(page, 'time', '0.00 s');
  expect(await page.isChecked('[name=collision]')).toBe(false);
  expect(errors).toEqual([]);

  writeFileSync(scene, JSON.stringify({ version: 1, characters: [], [MARKUP]: 1 }));
  await waitForText(page, 'error', 'scene.json');
  writeArmScene(folder, {}, { tissue: { enabled: false } });
  await waitForText(page, 'status', 'line muscles only');
  expect(await page.isHidden('#error')).toBe(true);
  expect(await page.locator('img').count()).toBe(0);
});

test('a drag pushes the body, and --seconds pauses it', async (context) => {
  const { page, errors } = await openPage(context, { size: SIZE });
  const scene = writeArmScene(scratchFolder());
  await page.goto(`${await startViewer(scene, '--no-tissue', '--strength', '0', '--seconds', '0.35')}?paused`);
  await waitForText(page, 'status', 'line muscles only');
  const grip = await findFlesh(page, 0.8);
  await page.mouse.move(grip.x, grip.y);
  await page.mouse.down();
  await page.mouse.move(grip.x + 150, grip.y);
  await step(page, 18);
  await page.mouse.up();
  expect((await findFlesh(page, 0.8)).x).toBeGreaterThan(grip.x + 10);

  await page.click('#play');
  await waitForText(page, 'time', '0.35 s');
  expect(await page.textContent('#play')).toBe('Play');
  expect(errors).toEqual([]);
});

/** Drops a file on the left half of the window, which takes clips, or on the right, which takes characters. */
async function drop(page: Page, half: 'left' | 'right', name: string, bytes: Buffer): Promise<void> {
  const width = page.viewportSize()?.width ?? 0;
  const dataTransfer = await page.evaluateHandle(
    ([fileName, base64]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], fileName));
      return transfer;
    },
    [name, bytes.toString('base64')],
  );
  await page.evaluate(
    ([transfer, clientX]) => {
      const event = (type: string) => new DragEvent(type, { dataTransfer: transfer, clientX, bubbles: true });
      dispatchEvent(event('dragenter'));
      document.elementFromPoint(clientX, 50)?.dispatchEvent(event('drop'));
    },
    [dataTransfer, width * (half === 'left' ? 0.25 : 0.75)] as const,
  );
}

test('it shows the skin beside plain skinning, and the two differ only by the gain', async (context) => {
  const { page, errors } = await openPage(context, { size: SIZE });
  const scene = writeArmScene(scratchFolder(), { start: 1.2, loads: [{ bone: 'rightHand', mass: 8 }] });
  await page.goto(`${await startViewer(scene, '--threads', '1')}?paused`);
  await waitForText(page, 'status', 'WebGL2');
  await toggle(page, 'compare');
  await page.waitForSelector('#divider:not([hidden])', { state: 'attached' });
  await page.locator('#divider').evaluate((divider) => divider.style.setProperty('opacity', '0'));
  await toggle(page, 'skin');
  await step(page, 6);
  await waitForText(page, 'time', '0.10 s');
  async function compare() {
    const pixels = await look(page);
    const left = pixels.filter(({ x }) => x < SIZE[0] / 2);
    const unlike = left.filter(({ x, y, red }) => Math.abs(red - pixels[y * SIZE[0] + x + SIZE[0] / 2].red) > 12);
    const skin = left.filter((pixel) => pixel.red > pixel.blue + 30 && !isFlesh(pixel));
    return { skin: skin.length, unlike: unlike.length };
  }
  const simulated = await compare();
  await slide(page, 'gain', 0);
  const plain = await compare();
  expect(plain.skin).toBeGreaterThan(500);
  expect(simulated.unlike).toBeGreaterThan(30 + 5 * plain.unlike);

  const skin = (await look(page)).filter(({ x, red, blue }) => x > SIZE[0] / 2 && red > blue + 30);
  const row = skin.filter(({ y }) => y === skin[Math.floor(0.2 * skin.length)].y);
  await page.mouse.click(row[row.length >> 1].x, row[0].y);
  await waitForText(page, 'muscle-name', '_r');
  expect(await page.textContent('#muscle-name')).toMatch(/deltoid|pectoralis/);

  await slide(page, 'gain', 1);
  let before = await look(page);
  for (const [name, value] of Object.entries({ bulge: 4, shading: 0 })) {
    await slide(page, name, value);
    const after = await look(page);
    expect(after.filter(({ red }, i) => red !== before[i].red).length, name).toBeGreaterThan(20);
    before = after;
  }
  expect(errors).toEqual([]);
});

test('it plays a dropped clip on a dropped character, and says what is wrong with a bad file', async (context) => {
  const [man, clips] = ['CesiumMan', 'human-base-animations'].map((name) =>
    dataFile(context, `characters/${name}.glb`),
  );
  const { page, errors } = await openPage(context, { size: SIZE });
  const scene = writeArmScene(scratchFolder(), { figure: { source: 'human' } }, { tissue: { substeps: 1 } });
  await page.goto(`${await startViewer(scene, '--threads', '1')}?paused`);
  await page.locator('[name=scene] option').first().waitFor({ state: 'attached' });
  await drop(page, 'right', 'broken.bvh', Buffer.from('HIERARCHY'));
  await waitForText(page, 'error', 'Your clip broken.bvh');
  await drop(page, 'right', basename(man), readFileSync(man));
  await drop(page, 'left', basename(clips), readFileSync(clips));
  await waitForText(page, 'clip-name', basename(clips));
  await loaded(page);
  expect(await page.inputValue('[name=animation]')).toMatch(/^Walk/);
  await step(page, 8);
  const swaying = await look(page);
  await slide(page, 'jiggle', 0);
  const pixels = await look(page);
  expect(pixels.filter(({ red }, i) => red !== swaying[i].red).length).toBeGreaterThan(20);
  // His texture has green stripes, and nothing else on the stage is green.
  expect(pixels.filter(({ red, green, blue }) => green > 1.2 * red && green > 1.5 * blue).length).toBeGreaterThan(100);
  expect(pixels.filter(isFlesh)).toEqual([]);

  // With a see-through skin, flesh must show only where the solid one did.
  await toggle(page, 'skin');
  for (const name of ['bones', 'muscles']) await toggle(page, name);
  const empty = await look(page);
  const isSkin = ({ x, y }) => pixels[y * SIZE[0] + x].blue !== empty[y * SIZE[0] + x].blue;
  for (const name of ['skin', 'muscles']) await toggle(page, name);
  await look(page);
  const flesh = (await look(page)).filter(({ red, green, blue }) => red > 1.3 * Math.max(green, blue));
  expect(flesh.length).toBeGreaterThan(500);
  expect(flesh.filter(isSkin).length / flesh.length).toBeGreaterThan(0.97);
  expect([errors, await page.isHidden('#error')]).toEqual([[], true]);
});

test('learned muscles come with a skin, which can be picked, and go under a dropped character', async (context) => {
  const { page, errors } = await openPage(context, { size: SIZE });
  await page.goto(`${await startViewer('follow', '--quality', 'learned')}?paused`);
  await waitForText(page, 'status', 'Learned');
  expect(await page.isChecked('[name=skin]')).toBe(true);
  expect(await page.isDisabled('[name=muscles]')).toBe(true);
  const findSkin = async () => (await look(page)).filter(({ red, blue }) => red > blue + 30);
  const skin = await findSkin();
  expect(skin.length).toBeGreaterThan(1000);
  const row = skin.filter(({ y }) => y === skin[Math.floor(0.75 * skin.length)].y);
  await page.mouse.click(row[row.length >> 2].x, row[0].y);
  await waitForText(page, 'muscle-figures', 'activation');

  await toggle(page, 'compare');
  await page.waitForSelector('#divider:not([hidden])', { state: 'attached' });
  await drop(page, 'right', 'knight.glb', Buffer.from(await writeGlb(mannequin())));
  await loaded(page);
  await step(page, 2);
  await waitForText(page, 'time', '0.03 s');
  expect((await findSkin()).length).toBeLessThan(skin.length / 4);
  expect(errors).toEqual([]);
});

test('a change that is refused is taken back, and a dropped clip stays with its scene', async (context) => {
  const { page, errors } = await openPage(context, { size: [200, 150] });
  await page.goto(`${await startViewer(writeArmScene(scratchFolder()), '--threads', '1')}?paused`);
  await waitForText(page, 'status', 'CPU');
  async function refuse(change: () => Promise<void>, message: string) {
    await change();
    await waitForText(page, 'error', message);
    await step(page, 1);
    await page.keyboard.press('r');
    await loaded(page);
    expect(await page.isHidden('#error')).toBe(true);
    await waitForText(page, 'time', '0.00 s');
  }
  await refuse(() => drop(page, 'left', 'broken.bvh', Buffer.from('HIERARCHY')), 'broken.bvh');
  expect(await page.textContent('#clip-name')).toBe('Choose or drop…');
  await refuse(() => choose(page, 'backend', 'gpu'), 'no WebGPU adapter');
  expect(await page.inputValue('[name=backend]')).toBe('auto');

  await drop(page, 'right', 'hero.glb', Buffer.from('glTF'));
  await drop(page, 'left', 'mine.json', readFileSync('assets/clips/curl.json'));
  await waitForText(page, 'clip-name', 'mine.json');
  await loaded(page);
  expect(await page.textContent('#warnings')).toContain('hero.glb is left out');
  const asked = page.waitForRequest(/file\?scene=curl&path=.*clips.*curl\.json/);
  await choose(page, 'scene', 'curl');
  await asked;
  expect(await page.textContent('#clip-name')).toBe('Choose or drop…');
  expect(errors).toEqual([]);
});

test("it draws a scene's colliders, and the floor only if the scene has one", async (context) => {
  const { page, errors } = await openPage(context, { size: [120, 120] });
  const folder = scratchFolder();
  await page.goto(`${await startViewer(writeArmScene(folder), '--no-tissue')}?paused`);
  async function lightPixels(scene?: object) {
    if (scene) {
      await step(page, 1);
      await waitForText(page, 'time', '0.02 s');
      writeArmScene(folder, {}, scene);
    }
    await waitForText(page, 'time', '0.00 s');
    return (await look(page)).filter(({ red, blue }) => blue > 60 && blue >= red).length;
  }
  const floor = await lightPixels();
  const empty = await lightPixels({ floor: false });
  const wall = await lightPixels({ floor: false, colliders: [{ shape: 'box', size: [1, 9, 9], position: [1, 0, 0] }] });
  expect(empty).toBeLessThan(floor / 2);
  expect(wall).toBeGreaterThan(0.8 * 120 * 120);
  expect(errors).toEqual([]);
});

test('a posed scene can be restarted assisted, and a drag throws it down', async (context) => {
  const { page, errors } = await openPage(context, { size: SIZE });
  await page.goto(`${await startViewer('follow', '--no-tissue')}?paused`);
  await waitForText(page, 'status', 'line muscles only');
  await step(page, 3);
  await waitForText(page, 'time', '0.05 s');
  await toggle(page, 'assisted');
  await waitForText(page, 'time', '0.00 s');
  await loaded(page);
  await step(page, 6);
  await waitForText(page, 'time', '0.10 s');
  async function shape() {
    const flesh = (await look(page)).filter(isFlesh);
    const [wide, tall] = (['x', 'y'] as const).map((axis) => new Set(flesh.map((pixel) => pixel[axis])).size);
    return tall / wide;
  }
  expect(await shape()).toBeGreaterThan(1.5);
  const chest = await findFlesh(page, 0.25);
  await page.mouse.move(chest.x, chest.y);
  await page.mouse.down();
  await page.mouse.move(chest.x + 170, chest.y);
  await step(page, 36);
  await page.mouse.up();
  await step(page, 60);
  expect(await shape()).toBeLessThan(1);
  expect([await page.isChecked('[name=assisted]'), errors]).toEqual([true, []]);
});

test('keys drive a playable character as the camera sees it, and leave the menu of scenes alone', async (context) => {
  const { page, errors } = await openPage(context, { size: SIZE });
  await page.goto(`${await startViewer('play', '--no-tissue')}?paused`);
  await page.waitForSelector('#drive:not([hidden])', { state: 'attached' });
  await toggle(page, 'track');
  await page.focus('[name=scene]');
  const start = await findFlesh(page, 0.5);
  for (const key of ['w', 'd']) await page.keyboard.down(key);
  await page.keyboard.up('w');
  await step(page, 70);
  await waitForText(page, 'time', '1.17 s');
  const end = await findFlesh(page, 0.5);
  expect(end.x - start.x).toBeGreaterThan(30);
  expect([await page.inputValue('[name=scene]'), errors]).toEqual(['play', []]);
});

test('keys work after any control, the profiler opens paused, and a small window has room for all', async (context) => {
  const { page, errors } = await openPage(context, { size: [740, 440] });
  await page.goto(`${await startViewer(writeArmScene(scratchFolder()), '--no-tissue')}?paused`);
  await waitForText(page, 'status', 'line muscles only');
  const settings = () => page.locator('#controls').evaluate((form: HTMLFormElement) => `${[...new FormData(form)]}`);
  for (const control of ['#step', '[name=speed]', '[name=scene]', '[name=track]', 'summary']) {
    await page.focus(control);
    const before = await settings();
    for (const label of ['Pause', 'Play']) {
      await page.keyboard.press('Space');
      expect(await page.textContent('#play'), control).toBe(label);
    }
    expect(await settings()).toBe(before);
  }
  await page.focus('[name=scene]');
  await page.keyboard.press('.');
  await page.keyboard.press('Shift+R');
  await loaded(page);
  await waitForText(page, 'time', '0.00 s');
  expect(await page.inputValue('[name=scene]')).toMatch(/scene\.json$/);

  await step(page, 3);
  await page.focus('[name=track]');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  const profiler = page.locator('#profiler');
  await profiler.waitFor();
  const bars = (await readPixels(page)).filter(({ x, red, blue }) => x > 460 && blue > red + 100);
  expect(new Set(bars.map(({ y }) => y)).size).toBeGreaterThan(5 * 5);

  await drop(page, 'left', 'broken.bvh', Buffer.from('HIERARCHY'));
  await waitForText(page, 'error', 'broken.bvh');
  await page.mouse.move(300, 330);
  await page.mouse.down();
  await page.mouse.move(30, 30);
  await page.mouse.up();
  expect(await page.evaluate(() => `${getSelection()}`)).toBe('');
  await look(page);
  for (const [width, height] of [
    [740, 440],
    [360, 640],
    [1000, 300],
  ]) {
    await page.setViewportSize({ width, height });
    await look(page);
    const boxes = await page.evaluate(() => {
      (document.querySelector('#card') as HTMLElement).hidden = false;
      const panels = document.querySelectorAll('#settings, #transport, #timings, #card, #notices');
      return [...panels].map((panel) => ({ id: panel.id, ...panel.getBoundingClientRect().toJSON() }));
    });
    const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    expect(boxes.filter((a) => a.right > width || a.bottom > height || boxes.some((b) => meet(a, b)))).toEqual([]);
  }
  expect(errors).toEqual([]);
});

test("on WebGPU it solves on the renderer's device, picks there, and gives a benchmark to copy", async (context) => {
  const { page, errors } = await openPage(context, { webgpu: true, size: SIZE });
  await page.goto(
    `${await startViewer(writeArmScene(scratchFolder(), {}, { tissue: { substeps: 1 } }), '--backend', 'gpu')}?paused`,
  );
  await waitForText(page, 'status', 'Drawn with WebGPU');
  expect(await page.textContent('#status')).toContain('GPU:');
  await clickMuscle(page);

  const hosts = new Set<string>();
  page.on('request', (request) => hosts.add(`${request.method()} ${new URL(request.url()).origin}`));
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.locator('#measure').dispatchEvent('click');
  await page.click('#copy');
  await waitForText(page, 'copy', 'Copied');
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toMatch(/^Fascicle .*: scene\.json at low quality\nAdapter: .*\(software\)\nIt is a software adapter/);
  expect(copied).toMatch(/^Agrees with the CPU: 0\.\d+ mm rms.*^solve-tissue +\d/ms);
  expect([...hosts]).toEqual([`GET ${new URL(page.url()).origin}`]);
  expect(errors).toEqual([]);
});
