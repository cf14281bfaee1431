import { expect, test } from 'vitest';
import { PHYSICS_REVISION } from '../../../engine/core/physics-revision.ts';
import { dataFor } from '../../testing/needs.ts';
import { openRuntime } from '../../testing/runtime.ts';
import { measureGait } from './bench.ts';

test('follow mode agrees with measured people as well as the manual says', async (context) => {
  const runtime = await openRuntime({ onWarning() {} });
  const { heldOut, tuned, momentArms } = await measureGait(runtime, dataFor(context), PHYSICS_REVISION);
  expect(heldOut.santuz.mean).toBeGreaterThan(0.55);
  expect(heldOut.santuz.channels.peroneusLongus).toBeGreaterThan(0.5);
  expect(heldOut.schwartz.mean).toBeGreaterThan(0.65);
  expect(tuned.emg.mean).toBeGreaterThan(0.6);
  expect(tuned.emg.channels.medial_hamstrings).toBeGreaterThan(0.7);
  expect(Math.max(tuned.peaks.gastrocnemius, tuned.peaks.rectus_femoris)).toBeLessThan(0.58);
  for (const { correlation, peak } of Object.values(tuned.moments)) {
    expect(correlation).toBeGreaterThan(0.8);
    expect(Math.abs(peak - 1)).toBeLessThan(0.3);
  }
  expect(momentArms.near).toBeGreaterThan(0.95);
  const extensors = momentArms.misses.filter(
    ({ muscle, coordinate }) => /maximus|semi|biceps/.test(muscle) && coordinate === 'hip_flexion_r',
  );
  expect(extensors.filter(({ degrees }) => degrees < 120)).toEqual([]);
});

test('revision 3 recruits a walker without the later synergies', async (context) => {
  const { heldOut, tuned } = await measureGait(await openRuntime({ onWarning() {} }), dataFor(context), 3);
  expect([heldOut.santuz.mean, heldOut.schwartz.mean, tuned.emg.mean].map((r) => r.toFixed(2))).toEqual([
    '0.43',
    '0.50',
    '0.62',
  ]);
});
