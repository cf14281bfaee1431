import { expect, test } from 'vitest';
import { openRuntime, stepFor, worldSurface } from '../../tools/testing/runtime.ts';
import { largestGap } from '../../tools/testing/states.ts';
import { flex } from './flex.js';

test('it moves the surface by millimetres, and the bones not at all', async () => {
  const runtime = await openRuntime();
  const cheap = { tissue: { substeps: 1 } };
  const [plain, flexed] = [await runtime.spawn('curl', cheap), await runtime.spawn('curl', cheap)];
  runtime.addSystem(flex(flexed, 1), { after: 'pose-anatomy' });
  plain.drawn = flexed.drawn = true;
  stepFor(runtime, 12);
  expect(largestGap(worldSurface(flexed), worldSurface(plain))).toBeGreaterThan(0.005);
  expect(flexed.poses).toEqual(plain.poses);
});
