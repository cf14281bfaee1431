import { expect, test } from 'vitest';
import { benchPolicy } from './policy.ts';

test('the runner needs its policy to stay up', async () => {
  const [{ trained, zero }] = (await benchPolicy({ scene: 'run', seconds: 3 })).figures.scenes;
  expect(trained.survived).toBe(8);
  expect(zero.survived).toBeLessThan(4);
});
