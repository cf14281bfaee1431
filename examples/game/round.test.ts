import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createRuntime, type Runtime } from '../../api/node/index.ts';
import { sum } from '../../engine/core/math.ts';
import { Ground } from '../../engine/simulation/level/ground.ts';
import { levelOf } from '../../engine/simulation/queries.ts';
import { SKELETON_ONLY } from '../../tools/testing/runtime.ts';
import { Bag } from './bag.js';
import { BAGS, DEPOT, WEIGHTS } from './level.js';
import { Round } from './round.js';

const FRAME = 1 / 60;

// One runtime, so that the player is loaded once.
let runtime: Runtime;
beforeAll(async () => {
  runtime = await createRuntime({ backend: 'cpu', threads: 1 });
});
afterAll(() => runtime.dispose());

async function openGame(place = {}) {
  const empty = await runtime.snapshot();
  const hero = await runtime.spawn('play', { ...SKELETON_ONLY, ...place });
  onTestFinished(() => {
    hero.despawn();
    runtime.restore(empty);
  });
  const start = await Round.prepare(runtime, hero);
  const loads = () => [...runtime.world.components.Skeleton.loads[hero.entity]].filter(Boolean).sort((a, b) => a - b);
  const game = { hero, start, round: start(), loads, playUntil };
  function playUntil(isDone: () => boolean, most: number): boolean {
    for (let seconds = 0; seconds < most; seconds += FRAME) {
      if (isDone()) return true;
      game.round.update(FRAME);
      runtime.advance(FRAME);
    }
    return false;
  }
  return game;
}

test('the weights lie on the ground, and both ways up are within 10° and steps of 10 cm', async () => {
  await openGame();
  const ground = new Ground();
  ground.survey(levelOf(runtime.world), new Float64Array(3), 20);
  for (const [x, y, z] of WEIGHTS.map(({ position }) => position)) expect(ground.heightAt(x, 1, z)).toBeCloseTo(y, 6);
  const [ramp, steps] = [4, -4].map((x) => {
    const heights = Array.from({ length: 80 }, (_, i) => ground.heightAt(x, 1, i / 10 + 0.05));
    return heights.slice(1).flatMap((height, i) => (Math.abs(height - heights[i]) > 1e-6 ? height - heights[i] : []));
  });
  expect(sum(ramp)).toBeCloseTo(0.5, 6);
  expect(Math.max(...ramp) / 0.1).toBeLessThan(Math.tan(Math.PI / 18));
  expect(steps).toEqual(Array(5).fill(expect.closeTo(0.1, 6)));
});

test('the player walks up the ramp', async () => {
  const { hero, playUntil } = await openGame({ position: [4, 2.5] });
  hero.move([0, 1.1]);
  expect(playUntil(() => hero.jointPosition()[2] > 7 && hero.state === 'upright', 20)).toBe(true);
  for (const foot of ['leftFoot', 'rightFoot']) expect(hero.jointPosition(foot)[1]).toBeGreaterThan(0.5);
});

test('two hands take two weights, the third wins the round, and a restart puts all back', async () => {
  const { hero, start, round, loads } = await openGame();
  const colliders = runtime.colliders.length;
  function visit({ position }: { position: number[] }): number[] {
    hero.jointPosition = () => position;
    round.update(FRAME);
    return loads();
  }
  expect(WEIGHTS.map(visit)).toEqual([[5], [5, 10], [5, 10]]);
  expect([visit(DEPOT), visit(WEIGHTS[0]), visit(WEIGHTS[2]), round.isWon]).toEqual([[], [], [8], false]);
  expect([visit(DEPOT), round.isWon]).toEqual([[], true]);
  const { seconds } = round;
  visit(DEPOT);
  expect(round.seconds).toBe(seconds);

  hero.carry('leftHand', 3);
  expect([start().isWon, loads(), runtime.colliders.length]).toEqual([false, [], colliders]);
});

test('a fall costs the weight in hand, and the player gets up', async () => {
  const { hero, round, loads, playUntil } = await openGame({ position: [0, 3] });
  expect(playUntil(() => loads().includes(5), 1)).toBe(true);
  hero.push([250, 0, 0], 'chest');
  expect(playUntil(() => hero.state === 'down', 5)).toBe(true);
  expect([loads(), round.falls, round.weights[0].isDelivered]).toEqual([[], 1, false]);
  expect(playUntil(() => hero.state === 'upright', 15)).toBe(true);
});

test('a bag shoves the player and is slowed by it, and a ball shoves it too', async () => {
  const game = await openGame();
  const { hero, playUntil } = game;
  const bag = new Bag(runtime, { pivot: [0, BAGS[0].pivot[1] - 0.5, 0], swing: -1.1 });
  game.round.bags.push(bag);
  playUntil(() => false, 1.5);
  expect(hero.jointPosition('chest')[2]).toBeGreaterThan(0.15);
  // Unhindered, it would now be at the far end of its swing.
  expect(bag.offset.z).toBeLessThan(0.8);

  game.round = game.start();
  game.round.cannon.position.set(-4, 0.5, 0);
  expect(playUntil(() => hero.jointPosition('chest')[0] > 0.05, 1.5)).toBe(true);
  expect(game.round.cannon.velocity.x).toBeLessThan(2);
});
