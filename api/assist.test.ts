import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { measureHit, measureRagdoll, measureTracking } from '../tools/bench/play.ts';
import { scratchFolder } from '../tools/testing/cli.ts';
import { openRuntime, stepFor } from '../tools/testing/runtime.ts';
import type { Character, StateChange } from './node/index.ts';

const ASSISTED = { tissue: false, skeleton: 'assisted' } as const;
const STANDING = {
  ...ASSISTED,
  clip: { name: 'stand.json', bytes: new TextEncoder().encode('{ "version": 1, "seconds": 1, "joints": {} }') },
};
const weightOf = ({ figure }: Character) => 9.81 * figure.bones.reduce((sum, { mass }) => sum + mass, 0);
const distance = (a: number[], b: number[]) => Math.hypot(...a.map((x, k) => x - b[k]));

test('an assisted walk stays on its clip, with little help', async () => {
  const { jointDeg, fell, meanForce } = await measureTracking({}, 3);
  expect(fell).toBe(false);
  expect(jointDeg).toBeLessThan(4);
  expect(meanForce).toBeLessThan(0.15);
});

test('a shove moves the head and is recovered from, and a knock on a hand moves only the arm', async () => {
  const shove = await measureHit('chest', [0, 0, -60], 2);
  expect([shove.fell, shove.headMoved > 0.1, shove.backSeconds < 1.5]).toEqual([false, true, true]);
  expect(shove.peakForce).toBeLessThan(1.5001);
  const knock = await measureHit('rightHand', [0, 0, -15], 1);
  expect(knock.boneMoved).toBeGreaterThan(3 * knock.rootMoved);
});

test.for([0.001, 1 / 60])('a blow that lasts %d s weakens the assist as a longer one does', async (seconds) => {
  const runtime = await openRuntime();
  const foe = await runtime.spawn('follow', STANDING);
  foe.push([0, 0, (0.8 * weightOf(foe)) / 9.81], 'chest', seconds);
  runtime.step();
  expect(runtime.world.components.Assist.poise[foe.entity]).toBeCloseTo(0.5, 1);
});

test.for([1, -1])(
  'thrown along %d z, it falls, gets up and tells of it, and a snapshot in mid-fall is exact',
  async (way) => {
    const changes: StateChange[] = [];
    const runtime = await openRuntime({ onStateChange: (change) => changes.push(change) });
    const foe = await runtime.spawn('follow', STANDING);
    foe.push([0, 0, 300 * way], 'chest');
    stepFor(runtime, 20);
    const snapshot = await runtime.snapshot();
    stepFor(runtime, 460);
    expect(changes.map(({ state }) => state)).toEqual(['falling', 'down', 'rising', 'upright']);
    expect(foe.jointPosition('head')[1]).toBeGreaterThan(1.45);
    const hash = await runtime.stateHash();
    await foe.setSkeleton('posed');
    runtime.restore(snapshot);
    expect([foe.skeleton, foe.state]).toEqual(['assisted', 'falling']);
    stepFor(runtime, 460);
    expect(await runtime.stateHash()).toBe(hash);
  },
);

test.for([
  ['forward', [0, 0, 200], /Hand|LowerArm/],
  ['to its left', [200, 0, 0], /left(Hand|LowerArm)/],
  ['to its right', [-200, 0, 0], /right(Hand|LowerArm)/],
] as const)('falling %s, it braces at the blow and lands on a hand or a forearm first', async ([, impulse, arm]) => {
  const runtime = await openRuntime();
  const foe = await runtime.spawn('follow', ASSISTED);
  const effort = () => foe.muscle('biceps_brachii_r').activation + foe.muscle('triceps_brachii_r').activation;
  stepFor(runtime, 30);
  const calm = effort();
  foe.push(impulse, 'chest');
  stepFor(runtime, 4);
  expect(effort()).toBeGreaterThan(calm + 0.2);
  const landed = () =>
    foe.contacts.map(({ bone }) => foe.figure.bones[bone].name).find((name) => !/Leg|Foot|Toe/.test(name));
  while (!landed() && runtime.time < 2) runtime.step();
  expect(landed()).toMatch(arm);
});

test('thrown on its face, no joint whips as it lands or as it stands up', async () => {
  const { backSeconds, laterStepDeg, risingStepDeg } = await measureHit('chest', [0, 0, 300], 6);
  expect(backSeconds).toBeLessThan(6);
  expect(laterStepDeg).toBeLessThan(30);
  expect(risingStepDeg).toBeLessThan(20);
});

test("it gets up by a user's clip, and one that does not get up is refused", async () => {
  const runtime = await openRuntime();
  const file = join(scratchFolder(), 'quick.json');
  const keys = JSON.parse(readFileSync('assets/clips/get-up-back.json', 'utf8'));
  writeFileSync(file, JSON.stringify({ ...keys, seconds: 2 }));
  const foe = await runtime.spawn('follow', { ...STANDING, getUp: [file] });
  foe.push([0, 0, -250], 'chest');
  const places: number[][] = [];
  while (runtime.time < 5) {
    runtime.step();
    if (foe.state === 'rising') places.push(foe.jointPosition());
  }
  // Its last key is at 0.95 of the cycle, and it takes 0.35 s more to come to rest.
  expect(places.length / 60).toBeCloseTo(2.25, 1);
  expect(60 * distance(places.at(-1), places.at(-2))).toBeLessThan(0.15);
  expect([foe.state, foe.jointPosition('head')[1] > 1.45]).toEqual(['upright', true]);
  await expect(runtime.spawn('follow', { ...STANDING, getUp: ['assets/clips/squat.json'] })).rejects.toThrow(
    /squat.json.*does not get up/,
  );
});

test('with no assist and no strength it lies still, within its limits', async () => {
  const { state, spin, pastLimitDeg } = await measureRagdoll();
  expect(state).toBe('down');
  expect(spin).toBeLessThan(0.1);
  expect(pastLimitDeg).toBeLessThan(3);
});

test('a trained character that has fallen stops playing its clip', async () => {
  const runtime = await openRuntime();
  const walker = await runtime.spawn('walk', { tissue: false });
  walker.push([200, 0, 0], 'chest');
  stepFor(runtime, 240);
  const foot = walker.jointPosition('leftFoot');
  stepFor(runtime, 30);
  expect([walker.state, walker.assist]).toEqual(['down', 0]);
  expect(distance(foot, walker.jointPosition('leftFoot'))).toBeLessThan(0.02);
});

test('it switches between posed and assisted without a jump, even from the floor', async () => {
  const runtime = await openRuntime();
  const foe = await runtime.spawn('follow', { tissue: false });
  const steps = (ticks: number) =>
    Array.from({ length: ticks }, () => {
      const head = foe.jointPosition('head');
      runtime.step();
      return distance(head, foe.jointPosition('head'));
    });
  const walking = Math.max(...steps(70));
  await foe.setSkeleton('assisted');
  expect(Math.max(...steps(20))).toBeLessThan(1.3 * walking);
  foe.push([300, 0, 0], 'chest');
  stepFor(runtime, 100);
  await foe.setSkeleton('posed');
  expect(Math.max(...steps(100))).toBeLessThan(0.08);
  expect(foe.jointPosition('head')[1]).toBeGreaterThan(1.4);
});

test('a dead arm hangs straight down', async () => {
  const runtime = await openRuntime();
  const foe = await runtime.spawn('follow', STANDING);
  expect(() => foe.setStrength('leftUpperArm', -1)).toThrow(/setStrength.*-1/);
  foe.setStrength('leftUpperArm', 0);
  stepFor(runtime, 180);
  const [shoulder, hand] = [foe.jointPosition('leftUpperArm'), foe.jointPosition('leftHand')];
  expect((shoulder[1] - hand[1]) / distance(shoulder, hand)).toBeGreaterThan(0.95);
  expect(foe.jointPosition('rightHand')[1] - hand[1]).toBeGreaterThan(0.35);
});

test('a weakened leg limps: it is stood on for less time, and the walk is slower', async () => {
  const runtime = await openRuntime();
  const foe = await runtime.spawn('follow', ASSISTED);
  foe.setStrength('leftUpperLeg', 0.3);
  const stances = { left: 0, right: 0 };
  for (let tick = 0; tick < 240; tick++) {
    runtime.step();
    const touching = foe.contacts.map(({ bone }) => foe.figure.bones[bone].name).join();
    for (const side of ['left', 'right'] as const) stances[side] += Number(touching.includes(side));
  }
  expect(foe.state).toBe('upright');
  expect(stances.left).toBeLessThan(0.8 * stances.right);
  expect(foe.jointPosition()[2] / 4).toSatisfy((speed: number) => speed > 0.8 && speed < 1.15);
  const { force, steps } = runtime.world.components.Assist.totals[foe.entity];
  expect(force / steps).toBeLessThan(0.3);
});

test('it walks up a slope on its own legs, and a snapshot there is exact', async () => {
  const runtime = await openRuntime();
  const tilt = Math.PI / 18;
  const rotation = [-Math.sin(tilt / 2), 0, 0, Math.cos(tilt / 2)] as const;
  runtime.addCollider({ shape: 'plane', position: [0, 0, 0.7], rotation });
  const foe = await runtime.spawn('follow', ASSISTED);
  stepFor(runtime, 150);
  const snapshot = await runtime.snapshot();
  stepFor(runtime, 30);
  const [, y, z] = foe.jointPosition();
  const { force, steps } = runtime.world.components.Assist.totals[foe.entity];
  expect([z > 3.3, force / steps < 0.2]).toEqual([true, true]);
  expect(y - (z - 0.7) * Math.tan(tilt)).toBeCloseTo(0.88, 1);
  const hash = await runtime.stateHash();
  runtime.restore(snapshot);
  stepFor(runtime, 30);
  expect(await runtime.stateHash()).toBe(hash);
});

test('a clip that was made on a flat floor climbs stairs', async () => {
  const runtime = await openRuntime();
  for (let stair = 1; stair <= 10; stair++)
    runtime.addCollider({
      shape: 'box',
      size: [2, 0.17 * stair, 0.3],
      position: [0, 0.085 * stair, 0.9 + 0.3 * stair],
    });
  const foe = await runtime.spawn('follow', ASSISTED);
  stepFor(runtime, 180);
  expect([foe.state, foe.jointPosition()[1] > 1.7]).toEqual(['upright', true]);
});

test('it walks into a wall and stays on its feet, and a snapshot there is exact', async () => {
  const runtime = await openRuntime();
  runtime.addCollider({ shape: 'box', size: [4, 3, 0.2], position: [0, 1.5, 1] });
  const foe = await runtime.spawn('follow', ASSISTED);
  stepFor(runtime, 70);
  const snapshot = await runtime.snapshot();
  stepFor(runtime, 50);
  expect([foe.state, foe.jointPosition()[2] < 0.9]).toEqual(['upright', true]);
  const hash = await runtime.stateHash();
  runtime.restore(snapshot);
  stepFor(runtime, 50);
  expect(await runtime.stateHash()).toBe(hash);
});

test('it rides a moving platform, and falls when that is gone', async () => {
  const runtime = await openRuntime();
  const platform = runtime.addCollider({ shape: 'box', size: [2, 0.2, 2], position: [0, -0.1, 0] });
  const foe = await runtime.spawn('follow', STANDING);
  const [, standing] = foe.jointPosition();
  for (let tick = 1; tick <= 90; tick++) {
    const gone = (tick / 90) ** 2;
    platform.moveTo([0, gone - 0.1, gone]);
    runtime.step();
  }
  expect(distance(foe.jointPosition(), [0, standing + 1, 1])).toBeLessThan(0.1);
  platform.remove();
  stepFor(runtime, 40);
  expect(foe.state).toBe('falling');
});

test('its contacts and its assist together carry its weight, and a moving collider knocks it over', async () => {
  const runtime = await openRuntime();
  const foe = await runtime.spawn('follow', STANDING);
  stepFor(runtime, 60);
  const lift = runtime.world.components.Assist.wrench[foe.entity][1];
  expect(foe.contacts.reduce((sum, { force }) => sum + force[1], lift) / weightOf(foe)).toBeCloseTo(1, 1);
  const ram = runtime.addCollider({ shape: 'box', size: [1, 0.5, 0.5], position: [0, 1.2, -0.6] });
  for (let tick = 0; tick < 20; tick++) {
    ram.moveTo([0, 1.2, -0.6 + 0.07 * tick]);
    runtime.step();
  }
  expect(foe.state).toBe('falling');
});

test('two characters push each other equally', async () => {
  const runtime = await openRuntime();
  const [thrown, struck] = [
    await runtime.spawn('follow', STANDING),
    await runtime.spawn('follow', { ...STANDING, position: [0, 0.6] }),
  ];
  const from = (own: Character, other: Character) =>
    own.contacts.filter(({ collider }) => runtime.world.components.Bone.character[collider] === other.entity);
  thrown.push([0, 0, 250], 'chest');
  for (let tick = 0; tick < 30; tick++) {
    runtime.step();
    const both = [...from(thrown, struck), ...from(struck, thrown)];
    expect(both.reduce((sum, { force }) => sum + force[2], 0)).toBeCloseTo(0, 6);
  }
  expect(struck.jointPosition('chest')[2]).toBeGreaterThan(0.7);
});

test('a bad push is named, and a character that diverges is reset while another goes on', async () => {
  const faults: string[] = [];
  const runtime = await openRuntime({ onFault: ({ code }) => faults.push(code) });
  const [foe, other] = [
    await runtime.spawn('follow', ASSISTED),
    await runtime.spawn('follow', { ...ASSISTED, position: [5, 0] }),
  ];
  expect(() => foe.push([0, Number.NaN, 0])).toThrow(/impulse\[1\].*NaN/);
  expect(() => foe.push([1, 0, 0], 'tail')).toThrow(/tail/);
  foe.push([1e12, 0, 0], 'leftHand');
  stepFor(runtime, 60);
  expect([faults, foe.state, other.state]).toEqual([['DIVERGED'], 'upright', 'upright']);
});

test.for([
  ['follow', 0],
  ['follow', 1],
  ['play', 0],
] as const)('a fallen %s character that diverges is stood up again, on ground at %d m', async ([scene, height]) => {
  const states: string[] = [];
  const runtime = await openRuntime({ onFault: () => {}, onStateChange: ({ state }) => states.push(state) });
  const lift = height > 0 && runtime.addCollider({ shape: 'box', size: [9, 0.2, 9], position: [0, -0.1, 0] });
  const foe = await runtime.spawn(scene, scene === 'play' ? { tissue: false } : STANDING);
  for (let tick = 1; lift && tick <= 60; tick++) {
    lift.moveTo([0, (height * (1 - Math.cos((Math.PI * tick) / 60))) / 2 - 0.1, 0]);
    runtime.step();
  }
  foe.push([0, 0, -300], 'chest');
  stepFor(runtime, 70);
  expect(foe.jointPosition()[1] - height).toBeLessThan(0.5);
  states.length = 0;
  foe.push([1e30, 0, 0]);
  for (let tick = 0; tick < 30; tick++) {
    runtime.step();
    expect(Math.abs(foe.jointPosition()[1] - height - 0.95)).toBeLessThan(0.1);
  }
  expect(states).toEqual(['upright']);
});

test('thrown down on a moving platform, it gets up there', async () => {
  const states: string[] = [];
  const runtime = await openRuntime({ onStateChange: ({ state }) => states.push(state) });
  const platform = runtime.addCollider({ shape: 'box', size: [9, 0.2, 9], position: [0, -0.1, 0] });
  const foe = await runtime.spawn('follow', STANDING);
  let risesAt = 0;
  for (let tick = 1, x = 0; tick <= 420; tick++) {
    x += Math.min(tick / 30, 1) / 60;
    platform.moveTo([x, Math.min(tick / 300, 0.1) - 0.1, 0]);
    if (tick === 40) foe.push([0, 0, -300], 'chest');
    runtime.step();
    if (foe.state === 'down') risesAt = foe.jointPosition()[0] - x;
    if (tick === 420) expect(Math.abs(foe.jointPosition()[0] - x - risesAt)).toBeLessThan(0.5);
  }
  expect(states).toEqual(['falling', 'down', 'rising', 'upright']);
});

test('switched to assisted as it pushes off, its foot does not flick', async () => {
  const runtime = await openRuntime();
  const foe = await runtime.spawn('follow', { tissue: false });
  stepFor(runtime, 125);
  await foe.setSkeleton('assisted');
  const rotations = () => foe.figure.bones.map(({ name }) => [...foe.boneRotation(name)]);
  for (let tick = 0; tick < 20; tick++) {
    const before = rotations();
    runtime.step();
    const cosines = rotations().map((q, bone) => Math.abs(q.reduce((sum, x, k) => sum + x * before[bone][k], 0)));
    // The clip's own fastest is 10°.
    expect((360 / Math.PI) * Math.acos(Math.min(...cosines))).toBeLessThan(12);
  }
});
