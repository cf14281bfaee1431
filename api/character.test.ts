import { expect, test } from 'vitest';
import { PointTree } from '../engine/core/geometry/point-tree.ts';
import { openRuntime, SKELETON_ONLY, stepFor, worldSurface } from '../tools/testing/runtime.ts';
import { largestGap } from '../tools/testing/states.ts';
import { type Character, Profiler, type Runtime } from './node/index.ts';

test('a weight that is picked up acts as one that the scene gives', async () => {
  const runtime = await openRuntime();
  const [empty, loaded] = await runtime.spawnAll('curl', SKELETON_ONLY);
  const unloaded = await runtime.spawn('curl', SKELETON_ONLY);
  empty.carry('rightHand', 5);
  stepFor(runtime, 45);
  const [picked, given, none] = [empty, loaded, unloaded].map((arm) => arm.muscle('biceps_brachii_r').force);
  expect(picked).toBeCloseTo(given, 3);
  expect(picked).toBeGreaterThan(2 * none);
});

test("a muscle's readings are those of its lines, and an override or a weakness reaches them all", async () => {
  const runtime = await openRuntime();
  const [strong, weak] = [await runtime.spawn('curl', SKELETON_ONLY), await runtime.spawn('curl', SKELETON_ONLY)];
  const biceps = [strong, weak].map((arm) => arm.muscle('biceps_brachii_r'));
  for (const muscle of biceps) muscle.override = 0.8;
  biceps[1].strength = 0.5;
  runtime.step();
  const heads = strong.muscles.filter(({ name }) => name.startsWith('biceps'));
  expect(heads.map(({ activation }) => activation)).toEqual([0.8, 0.8]);
  expect(biceps[0].force).toBe(heads[0].force + heads[1].force);
  expect(biceps[1].force / biceps[0].force).toBeCloseTo(0.5, 1);
  biceps[0].override = undefined;
  stepFor(runtime, 20);
  expect(biceps[0].activation).toBeLessThan(0.3);
  expect(biceps.map(({ override }) => override)).toEqual([undefined, 0.8]);
});

test('bad arguments are refused by name', async () => {
  const arm = await (await openRuntime()).spawn('curl', SKELETON_ONLY);
  expect(() => arm.push([0, Number.NaN, 0])).toThrow('push impulse[1]: NaN');
  expect(() => arm.push([0, 1])).toThrow('not three numbers');
  expect(() => Object.assign(arm, { tissueEnabled: true })).toThrow('setQuality');
  expect(() => arm.carry('leftFoot', 1)).toThrow(/no bone "leftFoot".*rightHand/);
  expect(() => arm.carry('rightHand', -1)).toThrow('from 0 to 1000');
  expect(() => arm.muscle('biceps')).toThrow('"biceps"');
  expect(() => Object.assign(arm.muscles[0], { override: 2 })).toThrow('override: 2');
});

test('a walker starts at its heading, turns to another, and gives way to a push', async () => {
  const runtime = await openRuntime();
  const east = await runtime.spawn('walk', { ...SKELETON_ONLY, heading: Math.PI / 2 });
  const [steered, pushed] = [await runtime.spawn('walk', SKELETON_ONLY), await runtime.spawn('walk', SKELETON_ONLY)];
  pushed.push([15, 0, 0], 'chest');
  stepFor(runtime, 15);
  expect(pushed.jointPosition('chest')[0] - steered.jointPosition('chest')[0]).toBeGreaterThan(0.02);
  steered.steer(-1);
  stepFor(runtime, 135);
  const [x, , z] = east.jointPosition();
  expect(x).toBeGreaterThan(2);
  expect(Math.abs(z)).toBeLessThan(0.5);
  expect(steered.heading).toBeCloseTo(-1, 9);
  expect(steered.jointPosition()[0]).toBeLessThan(-0.5);
});

test('a walker that is hit too hard to simulate starts again where it stood', async () => {
  const codes: string[] = [];
  const runtime = await openRuntime({ onFault: ({ code }) => codes.push(code) });
  const walker = await runtime.spawn('walk', { ...SKELETON_ONLY, heading: Math.PI / 2 });
  stepFor(runtime, 60);
  const before = walker.jointPosition();
  walker.push([1e12, 0, 0]);
  runtime.step();
  expect(codes).toEqual(['DIVERGED']);
  expect(largestGap(walker.jointPosition(), before)).toBeLessThan(0.1);
});

/** The largest change in `measure` from one tick to the next. */
function largestJump(runtime: Runtime, ticks: number, measure: () => Float64Array): number {
  let [last, largest] = [measure(), 0];
  for (let tick = 0; tick < ticks; tick++) {
    runtime.step();
    const now = measure();
    [last, largest] = [now, Math.max(largest, largestGap(now, last))];
  }
  return largest;
}

async function flexedTwins(): Promise<[Runtime, Character, Character]> {
  const runtime = await openRuntime();
  const [arm, twin] = [await runtime.spawn('curl'), await runtime.spawn('curl')];
  for (const each of [arm, twin]) {
    each.drawn = true;
    each.carry('rightHand', 5);
  }
  stepFor(runtime, 30);
  return [runtime, arm, twin];
}

test('tissue is switched off and on without a jump, and costs no solving while it is off', async () => {
  const [runtime, arm, twin] = await flexedTwins();
  const apart = () => {
    const reference = worldSurface(twin);
    return worldSurface(arm).map((value, i) => value - reference[i]);
  };
  const distance = () => largestGap(worldSurface(arm), worldSurface(twin));
  arm.tissueEnabled = false;
  const goingOff = largestJump(runtime, 20, apart);
  const whole = distance();
  expect(whole).toBeGreaterThan(0.005);
  arm.tissueEnabled = true;
  expect(Math.max(goingOff, largestJump(runtime, 30, apart))).toBeLessThan(0.25 * whole);
  expect(distance()).toBeLessThan(0.25 * whole);

  for (const each of [arm, twin]) each.tissueEnabled = false;
  stepFor(runtime, 20);
  runtime.profiler = new Profiler();
  runtime.step();
  await runtime.finish();
  expect(Object.keys(runtime.profiler.stages())).toEqual(['skinTargets', 'deformSurfaces']);
});

/** The rms distance of one character's muscle surfaces from another's, which may be meshed differently. */
function surfaceGap(character: Character, reference: Character): number {
  const { mesh } = reference;
  if (!mesh || !character.mesh || !('floats' in mesh.vertices)) throw new Error('Both need tissue on the CPU.');
  const { floats } = mesh.vertices;
  const [ours, theirs] = [worldSurface(character), worldSurface(reference)];
  let sum = 0;
  for (const [muscle, { first, count }] of character.mesh.muscles.entries()) {
    const other = mesh.muscles[muscle];
    const tree = new PointTree(Float32Array.from(theirs.subarray(3 * other.first, 3 * (other.first + other.count))));
    for (let vertex = first; vertex < first + count; vertex++) {
      const near = other.first + tree.nearest(ours, vertex);
      const alongNormal = (k: number) => (ours[3 * vertex + k] - theirs[3 * near + k]) * floats[8 * near + 4 + k];
      sum += (alongNormal(0) + alongNormal(1) + alongNormal(2)) ** 2;
    }
  }
  return Math.sqrt(sum / character.mesh.vertexCount);
}

test('quality changes while a character runs, by way of plain skinning, without touching its skeleton', async () => {
  const [runtime, arm, twin] = await flexedTwins();
  const gap = () => surfaceGap(arm, twin);
  const { Anatomy, Muscle } = runtime.world.components;
  const volumes = () => new Map(Anatomy.muscles[arm.entity].map((muscle) => [muscle, Muscle.name[muscle]]));
  const held = volumes();
  await arm.setQuality('medium');
  twin.tissueEnabled = false;
  stepFor(runtime, 16);
  expect([arm.quality, gap()]).toEqual(['low', 0]);
  runtime.step();
  // Two lattices skin a muscle a little differently, so this step remains.
  console.info(`The surface moves ${(1000 * gap()).toFixed(1)} mm rms at the swap.`);
  expect([arm.quality, twin.quality]).toEqual(['medium', 'low']);
  expect(gap()).toBeLessThan(0.002);
  stepFor(runtime, 15);
  expect(Anatomy.tissue[arm.entity].presence).toBe(1);
  expect(arm.poses).toEqual(twin.poses);
  // A game's system may hold a muscle's entity.
  expect(volumes()).toEqual(held);
});

test('a clip may be given as a URL', async () => {
  const runtime = await openRuntime();
  const clip = new URL('../assets/clips/run.json', import.meta.url);
  const follower = await runtime.spawn('follow', { ...SKELETON_ONLY, clip });
  const start = follower.jointPosition('hips')[2];
  stepFor(runtime, 41);
  expect(follower.jointPosition('hips')[2] - start).toBeCloseTo(1.38, 0);
});

test('a character that began without tissue can be given it', async () => {
  const arm = await (await openRuntime()).spawn('curl', SKELETON_ONLY);
  arm.drawn = true;
  expect([arm.mesh, arm.quality, arm.tissueEnabled]).toEqual([undefined, undefined, false]);
  await arm.setQuality('low');
  const heights = worldSurface(arm).filter((_, i) => i % 3 === 1);
  expect(heights.reduce((a, b) => Math.max(a, b))).toBeCloseTo(arm.jointPosition('rightUpperArm')[1], 0);
});
