import { query } from 'bitecs';
import { describe, expect, test } from 'vitest';
import { openRuntime, SKELETON_ONLY, stepFor, worldSurface } from '../tools/testing/runtime.ts';
import { largestGap } from '../tools/testing/states.ts';
import { type Fault, InputError, Profiler } from './node/index.ts';

describe('advance', () => {
  async function curlAt(hertz: number) {
    const runtime = await openRuntime();
    const arm = await runtime.spawn('curl', SKELETON_ONLY);
    const drawn: number[][] = [];
    for (let frame = 1; frame <= hertz; frame++) {
      runtime.advance(1 / hertz);
      if ((6 * frame) % hertz === 0) drawn.push(arm.jointPosition('rightHand'));
    }
    return { time: runtime.time, hash: await runtime.stateHash(), drawn: drawn.flat() };
  }

  test('gives the same motion at 30, 60 and 144 Hz', async () => {
    const usual = await curlAt(60);
    expect(usual.time).toBe(1);
    for (const other of [await curlAt(30), await curlAt(144)]) {
      expect([other.time, other.hash]).toEqual([usual.time, usual.hash]);
      expect(largestGap(other.drawn, usual.drawn)).toBeLessThan(1e-9);
    }
  });

  test('draws bones and muscles between the last two ticks', async () => {
    const runtime = await openRuntime();
    const arm = await runtime.spawn('curl');
    arm.drawn = true;
    stepFor(runtime, 45);
    const frames = [0, 1 / 120, 1 / 120].map((seconds) => {
      const ticks = runtime.advance(seconds);
      return { ticks, hand: arm.jointPosition('rightHand'), skin: worldSurface(arm) };
    });
    expect(frames.map(({ ticks }) => ticks)).toEqual([0, 1, 0]);
    for (const key of ['hand', 'skin'] as const) {
      const [start, middle, end] = frames.map((frame) => frame[key]);
      const halfway = start.map((value, i) => (value + end[i]) / 2);
      expect(largestGap(start, end)).toBeGreaterThan(0.003);
      expect(largestGap(middle, halfway)).toBeLessThan(0.05 * largestGap(start, end));
    }
  });

  test('drops a long pause, and refuses a time that is no number', async () => {
    const [paused, steady] = [await openRuntime(), await openRuntime()];
    for (const runtime of [paused, steady]) await runtime.spawn('curl', SKELETON_ONLY);
    expect([paused.advance(3600), paused.advance(-1), paused.advance(1 / 60)]).toEqual([4, 0, 1]);
    expect(() => paused.advance(Number.NaN)).toThrow('advance: NaN is not allowed');
    stepFor(steady, 5);
    expect(await paused.stateHash()).toBe(await steady.stateHash());
  });
});

describe('spawn', () => {
  test('places a character, and shares what it has loaded', async () => {
    const runtime = await openRuntime();
    const positions = [0, 2].map((x) => runtime.spawn('curl', { position: [x, 1] }));
    const [first, second] = await Promise.all(positions);
    const { Anatomy } = runtime.world.components;
    expect(second.jointPosition()[0] - first.jointPosition()[0]).toBeCloseTo(2, 9);
    expect(Anatomy.tissue[second.entity].packed).toBe(Anatomy.tissue[first.entity].packed);
    expect(second.figure).toBe(first.figure);
  });

  test('names what is wrong, and adds nothing', async () => {
    const runtime = await openRuntime();
    await expect(runtime.spawn('crul')).rejects.toThrow(/crul: no scene has this name.*curl/);
    await expect(runtime.spawn('curl', { quality: 'ultra' as 'low' })).rejects.toThrow('spawn quality: "ultra"');
    await expect(runtime.spawn('curl', { position: [0, Number.NaN] })).rejects.toThrow('spawn position[1]: NaN');
    await expect(runtime.spawn('curl', { controller: 'none.safetensors' })).rejects.toThrow(InputError);
    expect(runtime.characters).toEqual([]);
  });
});

test('a system of our own runs where it is put, until it is taken out', async () => {
  const runtime = await openRuntime();
  const arm = await runtime.spawn('curl', SKELETON_ONLY);
  const { Tendon } = runtime.world.components;
  let runs = 0;
  const limp = {
    name: 'limp',
    run() {
      runs++;
      for (const tendon of query(runtime.world, [Tendon])) Tendon.activation[tendon] = 0;
    },
  };
  const start = arm.jointPosition('rightHand')[1];
  const remove = runtime.addSystem(limp, { before: 'step-skeletons' });
  stepFor(runtime, 60);
  expect(runs).toBe(120);
  expect(arm.jointPosition('rightHand')[1]).toBeLessThan(start + 0.05);
  remove();
  stepFor(runtime, 30);
  expect(runs).toBe(120);
  expect(arm.jointPosition('rightHand')[1]).toBeGreaterThan(start + 0.2);
  expect(() => runtime.addSystem(limp, { after: 'render' })).toThrow(/no system "render".*solve-tissue/);
});

test.for(['blend-poses', 'deform-surfaces', 'deform-skins'])('a system next to %s runs once a frame', async (after) => {
  const runtime = await openRuntime();
  const ticks: number[] = [];
  const watch = { name: 'watch', run: ({ tick }) => ticks.push(tick) };
  const remove = runtime.addSystem(watch, { after });
  expect(() => runtime.addSystem(watch, { after: 'sample-clips' })).toThrow('another has this name');
  for (const length of [3, 2]) runtime.advance(length / 60);
  remove();
  runtime.step();
  expect(ticks).toEqual([3, 5]);
});

test.for([
  { column: 'activation', after: 'activate-muscles' },
  { column: 'activation', after: 'fade-tissue' },
  { column: 'strength', after: 'sample-clips' },
] as const)('a character fed NaN as $column after $after is reset and reported, alone', async ({ column, after }) => {
  async function curl(poison: boolean) {
    const faults: Fault[] = [];
    const runtime = await openRuntime({ onFault: (fault) => faults.push(fault) });
    const arms = await runtime.spawnAll('curl', { tissue: { substeps: 2 } });
    const { Character, Tendon } = runtime.world.components;
    const run = () => {
      if (poison && runtime.world.tick === 5) Tendon[column][Character.tendons[arms[0].entity][20]] = Number.NaN;
    };
    runtime.addSystem({ name: 'poison', run }, { after });
    for (const arm of arms) arm.drawn = true;
    stepFor(runtime, 20);
    return { faults, arms, skins: arms.map(worldSurface) };
  }
  const [sound, poisoned] = [await curl(false), await curl(true)];
  expect(sound.faults).toEqual([]);
  expect(poisoned.faults.map(({ code, tick }) => [code, tick])).toEqual([['DIVERGED', 5]]);
  expect(poisoned.faults[0].character).toBe(poisoned.arms[0]);
  expect(poisoned.skins[0].every(Number.isFinite)).toBe(true);
  expect(largestGap(poisoned.skins[0], sound.skins[0])).toBeLessThan(0.02);
  expect(largestGap(poisoned.skins[1], sound.skins[1])).toBe(0);
});

test('the same scene and inputs give the same state on any number of threads', async () => {
  async function hashOn(threads: number, impulse: number) {
    const runtime = await openRuntime({ threads });
    const [arm] = await runtime.spawnAll('curl');
    arm.push([0, 0, impulse], 'rightHand');
    stepFor(runtime, 12);
    expect(runtime.backend?.adapter).toContain(`${threads} thread`);
    return runtime.stateHash();
  }
  const alone = await hashOn(1, 1);
  expect([await hashOn(2, 1), await hashOn(3, 1)]).toEqual([alone, alone]);
  expect(await hashOn(1, 1.001)).not.toBe(alone);
});

test("a profiler keeps the latest ticks, and the solver's stages fit within their system", async () => {
  const runtime = await openRuntime();
  await runtime.spawn('curl');
  stepFor(runtime, 10);
  const profiler = new Profiler(4);
  runtime.profiler = profiler;
  for (let frame = 0; frame < 3; frame++) runtime.advance(1 / 30);
  await runtime.finish();
  const { prepareCycle, cycle } = profiler.stages();
  expect([...new Set(profiler.spans.map(({ tick }) => tick))].sort()).toEqual([12, 13, 14, 15]);
  expect(cycle.meanMs).toBeGreaterThan(0);
  expect(prepareCycle.meanMs + cycle.meanMs).toBeLessThanOrEqual(profiler.systems()['solve-tissue'].meanMs);
});

test('a stale handle throws a readable error, even once its entity is another character', async () => {
  const runtime = await openRuntime();
  const arm = await runtime.spawn('curl', SKELETON_ONLY);
  const { entity } = arm;
  const biceps = arm.muscle('biceps_brachii_r');
  arm.despawn();
  arm.despawn();
  const heir = await runtime.spawn('curl', SKELETON_ONLY);
  expect([heir.entity, arm.alive, heir.alive]).toEqual([entity, false, true]);
  for (const use of [() => arm.push([1, 0, 0]), () => arm.mesh, () => biceps.force]) {
    expect(use).toThrow('"empty hand" was despawned');
  }
  const late = runtime.spawn('curl');
  runtime.dispose();
  runtime.dispose();
  await expect(late).rejects.toThrow('disposed of');
  expect(() => heir.poses).toThrow('disposed of');
  expect(() => runtime.advance(1)).toThrow('disposed of');
});
