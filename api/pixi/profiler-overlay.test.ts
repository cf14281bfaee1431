import { expect, test } from 'vitest';
import { openPage, readPixels, serveScript } from '../../tools/testing/browser.ts';
import { scratchFolder } from '../../tools/testing/cli.ts';

const HOST = `import { createRuntime, Profiler } from 'fascicle';
  import { ProfilerOverlay } from 'fascicle/pixi';
  import { Application } from 'pixi.js';

  window.started = (async () => {
    const app = new Application();
    await app.init({ resizeTo: window, autoStart: false });
    document.body.append(app.canvas);
    const runtime = await createRuntime();
    const arm = await runtime.spawn('curl', { tissue: false });
    const overlay = app.stage.addChild(new ProfilerOverlay(runtime));
    overlay.plot(arm, 'brachialis_r');
    for (const activation of [0, 0, 1, 1]) {
      arm.muscle('brachialis_r').override = activation;
      for (let tick = 0; tick < 20; tick++) runtime.step();
      app.render();
    }
    const texts = (node) => (node.visible ? (node.text ?? node.children.flatMap(texts)) : []);
    Object.assign(window, { app, runtime, arm, overlay, texts, Profiler, ProfilerOverlay });
  })();`;

test('it lists the systems, plots a muscle until its character goes, and takes its profiler away', async (context) => {
  const { page, errors } = await openPage(context, { size: [280, 560] });
  await page.goto(await serveScript(context, scratchFolder(), HOST));
  await page.evaluate('started');
  const expected = ['activate-muscles', 'step-skeletons', 'brachialis_r', '1.00'];
  expect(await page.evaluate('texts(overlay)')).toEqual(expect.arrayContaining(expected));

  // One second of a three-second window 240 pixels wide, rising by the plot's 32 pixels.
  const curve = (await readPixels(page)).filter(({ red, blue }) => red > blue + 60);
  const [first, last] = [curve.toSorted((a, b) => a.x - b.x)[0], curve.toSorted((a, b) => b.x - a.x)[0]];
  expect(Math.abs(last.x - first.x - 80)).toBeLessThan(3);
  expect(Math.abs(first.y - last.y - 32)).toBeLessThan(3);

  expect(await page.evaluate('arm.despawn(), app.render(), texts(overlay)')).not.toContain('brachialis_r');
  expect(await page.evaluate('overlay.destroy(), app.render(), runtime.profiler')).toBeUndefined();

  const spans = [
    ['pose-anatomy', 'skinTargets'],
    ['pose-anatomy'],
    ['solve-tissue', 'cycle'],
    ['solve-tissue'],
    ['deform-skins'],
  ];
  const rows: string[] = await page.evaluate(`{
    runtime.profiler = new Profiler();
    for (const [name, stage] of ${JSON.stringify(spans)}) runtime.profiler.record({ name, stage, tick: 0, startMs: 0, ms: 1 });
    texts(new ProfilerOverlay(runtime));
  }`);
  const listed = ['tick, ms', 'pose-anatomy', '  · skinTargets', 'solve-tissue', '  · cycle', 'deform-skins'];
  expect(rows.filter((_, i) => i % 2 === 0)).toEqual(listed);
  expect(errors).toEqual([]);
});
