import { expect, test } from 'vitest';
import { openRuntime, SKELETON_ONLY, stepFor } from '../../tools/testing/runtime.ts';
import { exoskeleton } from './exoskeleton.js';

test('taking half the torque off an ankle halves the force of its soleus at push-off, and leaves the motion', async () => {
  const runtime = await openRuntime();
  const walkers = [await runtime.spawn('follow', SKELETON_ONLY), await runtime.spawn('follow', SKELETON_ONLY)];
  runtime.addSystem(exoskeleton(walkers[1], 'rightFoot', 0.5), { after: 'follow-poses' });
  const peaks = [0, 0];
  for (let tick = 0; tick < 70; tick++) {
    stepFor(runtime, 1);
    for (const [i, walker] of walkers.entries()) peaks[i] = Math.max(peaks[i], walker.muscle('soleus_r').force);
  }
  expect(peaks[1] / peaks[0]).toBeCloseTo(0.5, 0.7);
  expect(walkers[1].poses).toEqual(walkers[0].poses);
});
