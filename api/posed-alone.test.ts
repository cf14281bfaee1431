import { expect, test, vi } from 'vitest';
import { openRuntime, SKELETON_ONLY, stepFor } from '../tools/testing/runtime.ts';

vi.mock('@mujoco/mujoco', () => ({ default: () => Promise.reject(new Error('MuJoCo was loaded')) }));

test('a posed character needs no MuJoCo, among colliders or under a load', async () => {
  const runtime = await openRuntime();
  runtime.addCollider({ shape: 'box', size: [1, 0.1, 1] });
  const hero = await runtime.spawn('follow', SKELETON_ONLY);
  hero.carry('rightHand', 5);
  stepFor(runtime, 5);
  expect(hero.muscle('biceps_brachii_r').activation).toBeGreaterThan(0);
  await expect(runtime.spawn('curl', SKELETON_ONLY)).rejects.toThrow('MuJoCo was loaded');
});
