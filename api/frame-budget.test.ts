import { expect, onTestFinished, test, vi } from 'vitest';
import { createWorld } from '../engine/simulation/world.ts';
import { openRuntime } from '../tools/testing/runtime.ts';
import { FrameBudget } from './frame-budget.ts';

/** Characters that change quality at once, under a budget of 5 ms. `play` gives it each frame's cost. */
function cast(...traits) {
  const characters = traits.map((own, entity) => ({
    entity,
    name: `actor ${entity}`,
    alive: true,
    async setQuality(quality) {
      this.quality = quality;
    },
    ...own,
  }));
  const [world, warn] = [createWorld(), vi.fn()];
  const budget = new FrameBudget(5, world, warn);
  async function play(frames: number, costOf: (frame: number) => number, ticks = 1) {
    for (let frame = 0; frame < frames; frame++) {
      budget.record(costOf(frame), ticks, characters);
      await new Promise(setImmediate);
    }
    return characters.map(({ quality }) => quality);
  }
  return { characters, world, warn, play };
}

test('it lowers the highest quality first, a step at a time, and stops once the budget holds', async () => {
  const { characters, play } = cast({ quality: 'high' }, { quality: 'medium' }, { quality: undefined });
  const costs = { high: 9, medium: 4, low: 2, learned: 0.5 };
  const cost = () => costs[characters[0].quality] + costs[characters[1].quality];
  expect(await play(59, cost)).toEqual(['high', 'medium', undefined]);
  expect(await play(1, cost)).toEqual(['medium', 'medium', undefined]);
  expect(await play(600, cost)).toEqual(['low', 'low', undefined]);
  expect(await play(600, () => 6)).toEqual(['learned', 'learned', undefined]);
  expect(await play(600, () => 0.1)).toEqual(['learned', 'learned', undefined]);
});

test('hitches lower nothing, nor do the frames of a load or a fade, but very slow frames are judged soon', async () => {
  const { characters, play } = cast({ quality: 'high' });
  expect(await play(600, (frame) => (frame % 10 === 0 ? 3000 : 4))).toEqual(['high']);

  const slow = cast({ quality: 'high' });
  expect(await slow.play(5, () => 400, 4)).toEqual(['medium']);
  expect(await slow.play(200, (frame) => (frame < 32 ? 400 : 4))).toEqual(['medium']);

  characters[0].setQuality = vi.fn(() => new Promise(() => {}));
  await play(600, () => 400);
  expect(characters[0].setQuality).toHaveBeenCalledOnce();
});

test('drawn muscles stay unless a skin covers them, and a quality that will not load is warned of once', async () => {
  const bare = { quality: 'medium', drawn: true };
  const refusing = { quality: 'medium', setQuality: () => Promise.reject(new Error('No such body.')) };
  const { world, warn, play } = cast(bare, bare, refusing);
  world.components.Skins.layers[1] = [{}];
  expect(await play(600, () => 6)).toEqual(['low', 'learned', 'medium']);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/"actor 2".*No such body/)]]);
});

async function playFrames(runtime, frames: number, ticks = 1) {
  for (let frame = 0; frame < frames; frame++) {
    runtime.advance(ticks / 60);
    await runtime.finish();
  }
}

test('a runtime holds each tick to its budget, however many a frame has, and goes as far as learned', async () => {
  const runtime = await openRuntime({ frameBudgetMs: 300 });
  const hero = await runtime.spawn('follow', { tissue: { substeps: 1 } });
  let nowMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => nowMs);
  onTestFinished(() => clock.mockRestore());
  runtime.addSystem({ name: 'slow', run: () => (nowMs += 200) }, { after: 'solve-tissue' });
  const setQuality = vi.spyOn(hero, 'setQuality');
  await playFrames(runtime, 5, 2);
  expect(setQuality).not.toHaveBeenCalled();

  runtime.frameBudgetMs = 100;
  await playFrames(runtime, 5);
  await setQuality.mock.results[0].value;
  expect(hero.quality).toBe('learned');
  for (const bad of [0, Number.NaN, '4']) expect(() => (runtime.frameBudgetMs = bad)).toThrow(/frameBudgetMs/);
  expect(runtime.frameBudgetMs).toBe(100);
});

test("a GPU's time counts too, though no frame waits for it", async () => {
  const onWarning = vi.fn();
  const runtime = await openRuntime({ frameBudgetMs: 1e6, onWarning });
  const arm = await runtime.spawn('curl', { tissue: { substeps: 1 } });
  const setQuality = vi.spyOn(arm, 'setQuality');
  Object.assign(runtime.world.backend, { kind: 'gpu', finish: async () => ({ cycle: 6e5, findContacts: 6e5 }) });
  await playFrames(runtime, 5);
  expect(setQuality).toHaveBeenCalledExactlyOnceWith('learned');
  await vi.waitFor(() => expect(onWarning).toHaveBeenCalledWith(expect.stringContaining('another anatomy')), 60_000);
});
