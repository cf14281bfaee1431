import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../tools/testing/cli.ts';
import { openRuntime, stepFor } from '../tools/testing/runtime.ts';
import type { StateChange } from './node/index.ts';
import { nodePlatform } from './node/platform.ts';
import { loadScene } from './scene.ts';

const BARE = { tissue: false } as const;

async function openPlayer(options = {}) {
  const runtime = await openRuntime(options);
  return { runtime, player: await runtime.spawn('play', BARE) };
}

test('it stands, goes where it is sent and stops, and only the ground holds it up', async () => {
  const { runtime, player } = await openPlayer();
  const weight = 9.81 * player.figure.bones.reduce((sum, { mass }) => sum + mass, 0);
  const foot = player.jointPosition('leftFoot');
  stepFor(runtime, 60);
  expect(Math.hypot(...player.jointPosition('leftFoot').map((x, k) => x - foot[k]))).toBeLessThan(0.01);

  player.move([-1.2, 0]);
  stepFor(runtime, 240);
  const [x, , z] = player.jointPosition();
  let support = 0;
  for (let tick = 0; tick < 240; tick++) {
    runtime.step();
    support += player.contacts.reduce((sum, { force }) => sum + force[1], 0) / 240;
    expect(player.assist).toBe(0);
  }
  expect((player.jointPosition()[0] - x) / 4 / -1.2).toBeCloseTo(1, 0.7);
  expect(Math.abs(player.jointPosition()[2] - z)).toBeLessThan(0.4);
  expect(player.heading).toBeCloseTo(-Math.PI / 2, 2);
  expect(support / weight).toBeCloseTo(1, 1);

  player.move([0, 0]);
  stepFor(runtime, 180);
  const [stopped] = player.jointPosition();
  stepFor(runtime, 60);
  expect(player.jointPosition()[0]).toBeCloseTo(stopped, 1);
  expect(player.state).toBe('upright');
});

test('with no strength it drops', async () => {
  const { runtime, player } = await openPlayer();
  player.assist = 0;
  for (const muscle of player.muscles) muscle.strength = 0;
  stepFor(runtime, 200);
  expect([player.state, player.jointPosition()[1] < 0.5]).toEqual(['down', true]);
});

test('thrown down, it gets up with an assist and walks on without, and snapshots of both are exact', async () => {
  const changes: StateChange[] = [];
  const { runtime, player } = await openPlayer({ onStateChange: (change: StateChange) => changes.push(change) });
  player.move([0, 1]);
  stepFor(runtime, 100);
  const walking = await runtime.snapshot();
  const throwDown = () => {
    stepFor(runtime, 20);
    player.push([0, 0, 350], 'chest');
    stepFor(runtime, 60);
  };
  throwDown();
  const [falling, fallingHash] = [await runtime.snapshot(), await runtime.stateHash()];
  expect([player.state === 'upright', player.assist]).toEqual([false, 1]);
  stepFor(runtime, 560);
  expect(changes.map(({ state }) => state)).toEqual(['falling', 'down', 'rising', 'upright']);
  expect([player.assist, player.skeleton, player.jointPosition('head')[1] > 1.4]).toEqual([0, 'simulated', true]);
  const hash = await runtime.stateHash();

  player.move([1, 0]);
  runtime.restore(falling);
  stepFor(runtime, 560);
  expect(await runtime.stateHash()).toBe(hash);
  runtime.restore(walking);
  throwDown();
  expect(await runtime.stateHash()).toBe(fallingHash);
});

test('having got up from its back, it stays up', async () => {
  const states: string[] = [];
  const { runtime, player } = await openPlayer({ onStateChange: ({ state }: StateChange) => states.push(state) });
  player.push([-44, 0, -216], 'chest');
  stepFor(runtime, 450);
  expect(states).toEqual(['falling', 'down', 'rising', 'upright']);
});

test('it is spawned standing on the ground that is under it', async () => {
  const runtime = await openRuntime();
  runtime.addCollider({ shape: 'box', size: [4, 0.6, 4], position: [10, 0, 0] });
  const player = await runtime.spawn('play', { ...BARE, position: [10, 0], heading: 1 });
  stepFor(runtime, 60);
  expect(player.jointPosition('leftFoot')[1]).toBeCloseTo(0.37, 1);
  expect([player.state, player.heading]).toEqual(['upright', 1]);
});

test.for([
  { shape: 'box', size: [4, 2.6, 4], position: [0, 1.3, 0] },
  { shape: 'heightfield', size: [9, 9], heights: [0, 1].map(() => [2.6, 2.6]) },
])("it is spawned on top of its scene's $shape, which would bury it", async (collider) => {
  const file = join(scratchFolder(), 'scene.json');
  const characters = [{ name: 'hero', figure: { source: 'human' }, playable: true }];
  writeFileSync(file, JSON.stringify({ version: 1, characters, colliders: [collider] }));
  const runtime = await openRuntime();
  const player = await runtime.spawn(file, BARE);
  player.move([0.07, 0]);
  stepFor(runtime, 30);
  expect(player.jointPosition('leftFoot')[1]).toBeCloseTo(2.66, 1);
  expect([player.state, player.heading]).toEqual(['upright', 0]);
});

test('a speed past its best is clamped', async () => {
  const hashes = [];
  for (const speed of [3.2, 1e300]) {
    const { runtime, player } = await openPlayer();
    player.move([0, speed]);
    stepFor(runtime, 60);
    player.move([0, 0]);
    hashes.push(await runtime.stateHash());
  }
  expect(hashes[1]).toBe(hashes[0]);
});

test('asked to run with 10 kg in a hand, it walks', async () => {
  const { runtime, player } = await openPlayer();
  player.carry('rightHand', 10);
  player.move([0, 3]);
  stepFor(runtime, 180);
  const [, , z] = player.jointPosition();
  stepFor(runtime, 120);
  expect((player.jointPosition()[2] - z) / 2 / 1.2).toBeCloseTo(1, 0.7);
});

test('a velocity that is not two finite numbers is refused, and so is a character that is not playable', async () => {
  const { runtime, player } = await openPlayer();
  expect(() => player.move([0, Number.NaN])).toThrow(/player: move\[1\].*NaN/);
  expect(() => player.move([Number.POSITIVE_INFINITY, 0])).toThrow(/move\[0\].*Infinity/);
  expect(() => player.move([0, 0, 1])).toThrow(/not two numbers/);
  await expect(player.setSkeleton('posed')).rejects.toThrow(/simulated/);
  const follower = await runtime.spawn('follow', BARE);
  expect(() => follower.move([0, 1])).toThrow(/not playable/);
  const controller = 'assets/controllers/walk.safetensors';
  await expect(runtime.spawn('play', { ...BARE, controller })).rejects.toThrow(/not the controller of a playable/);
});

test.for([
  [{ clip: { file: 'walk.json' } }, /makes its own steps/],
  [{ skeleton: 'posed' }, /cannot be posed/],
  [{ medium: 'water' }, /cannot swim/],
  [{ figure: { source: 'human', region: 'rightArm' } }, /whole built-in human/],
  [{ playable: false }, /clip.*missing/],
] as const)('a scene may not give a playable character %j', async ([keys, message]) => {
  const characters = [{ name: 'hero', figure: { source: 'human' }, playable: true, ...keys }];
  const read = async () => new TextEncoder().encode(JSON.stringify({ version: 1, characters }));
  await expect(loadScene({ ...nodePlatform, read }, 'scene.json')).rejects.toThrow(message);
});
