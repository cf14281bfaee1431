import { expect, test } from 'vitest';
import { levelOf } from '../queries.ts';
import { createWorld } from '../world.ts';
import { DEFAULT_FLOOR, spawnCollider } from './colliders.ts';
import { Ground } from './ground.ts';

function groundOf(parts: object): Ground {
  const world = createWorld();
  spawnCollider(world, { ...DEFAULT_FLOOR, serial: 1, ...parts });
  const ground = new Ground();
  ground.survey(levelOf(world), Float64Array.of(0, 1, 0), 5);
  return ground;
}

test('a ramp has the height and normal of its top, and beside it is the floor', () => {
  const angle = 0.2;
  const pose = [0, 0, 0, -Math.sin(angle / 2), 0, 0, Math.cos(angle / 2)];
  const ground = groundOf({ shape: { type: 'box', size: [2, 0.2, 4] }, pose });
  expect(ground.heightAt(0, 1, 1)).toBeCloseTo(Math.tan(angle) + 0.1 / Math.cos(angle), 9);
  expect(ground.normal[2]).toBeCloseTo(-Math.sin(angle), 9);
  expect(ground.heightAt(1.5, 1, 1)).toBe(0);
});

test('a ball is met on its surface', () => {
  const ground = groundOf({ shape: { type: 'sphere', size: [1, 1, 1] } });
  expect(ground.heightAt(0.3, 1, 0)).toBeCloseTo(0.4, 2);
  expect(ground.normal[0]).toBeCloseTo(0.6, 1);
});

test('a wall and water are not ground', () => {
  expect(groundOf({ shape: { type: 'box', size: [2, 4, 2] } }).heightAt(0, 1, 0)).toBe(0);
  expect(groundOf({ shape: { type: 'box', size: [2, 1, 2] }, water: true }).heightAt(0, 1, 0)).toBe(0);
});
