import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { getAllEntities } from 'bitecs';
import { expect, test } from 'vitest';
import { openRuntime, SKELETON_ONLY, stepFor } from '../tools/testing/runtime.ts';
import { Profiler, type Runtime } from './node/index.ts';

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

/** Settling is most of a spawn's time, and one substep allocates as much as four. */
const CHEAP_TISSUE = { tissue: { substeps: 1 } };

/** Bytes in JavaScript's heap and arrays, and the sizes of MuJoCo's and the solver's memories, which never shrink. */
async function memoryOf(runtime: Runtime) {
  const probe = await runtime.spawn('curl', CHEAP_TISSUE);
  const mujoco = runtime.world.components.Physics.multibody[probe.entity].dynamics.qpos.buffer.byteLength;
  probe.despawn();
  // Arrays are freed a collection later than their objects.
  for (let pass = 0; pass < 2; pass++) await new Promise(setImmediate).then(() => collectGarbage());
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  const native = { mujoco, solver: runtime.world.backend?.bytes(), entities: getAllEntities(runtime.world).length };
  return { script: heapUsed + arrayBuffers, native };
}

async function expectFlat(runtime: Runtime, warmUp: () => Promise<void>, work: () => Promise<void>): Promise<void> {
  await warmUp();
  const before = await memoryOf(runtime);
  await work();
  const after = await memoryOf(runtime);
  expect(after.native).toEqual(before.native);
  expect(after.script - before.script).toBeLessThan(1e6);
}

test('memory is flat over 1,000 spawns and despawns', async () => {
  const runtime = await openRuntime();
  await runtime.spawn('curl', CHEAP_TISSUE);
  const churn = async (count: number) => {
    for (let i = 0; i < count; i++) {
      const arm = await runtime.spawn('curl', { ...(i % 20 === 0 ? CHEAP_TISSUE : SKELETON_ONLY), position: [i, 0] });
      if (i % 10 === 0) arm.carry('rightHand', 1);
      if (i % 10 === 0) runtime.step();
      arm.despawn();
    }
  };
  await expectFlat(
    runtime,
    () => churn(100),
    () => churn(1000),
  );
});

test('memory is flat over ten simulated minutes, with a profiler on', async () => {
  const runtime = await openRuntime({ profiler: new Profiler(60) });
  const arm = await runtime.spawn('curl', SKELETON_ONLY);
  const live = async (minutes: number) => {
    for (let minute = 0; minute < minutes; minute++) {
      const fleshed = await runtime.spawn('curl', CHEAP_TISSUE);
      fleshed.drawn = true;
      stepFor(runtime, 60);
      fleshed.despawn();
      arm.push([0, 0, 1], 'rightHand');
      for (let frame = 0; frame < 59 * 30; frame++) runtime.advance(1 / 30);
    }
  };
  await expectFlat(
    runtime,
    () => live(1),
    () => live(10),
  );
  expect(runtime.time).toBe(11 * 60);
});
