import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openRuntime, SKELETON_ONLY, stepFor, worldSurface } from '../tools/testing/runtime.ts';
import { InputError } from './node/index.ts';

async function walkerAndArm() {
  const runtime = await openRuntime();
  const [walker, arm] = [await runtime.spawn('walk', SKELETON_ONLY), await runtime.spawn('curl')];
  arm.drawn = true;
  return { runtime, walker, arm };
}

test('a snapshot taken mid-contact, mid-push and mid-turn gives the same future, in another runtime too', async () => {
  const [first, second] = [await walkerAndArm(), await walkerAndArm()];
  const { runtime, walker, arm } = first;
  walker.steer(1);
  walker.carry('leftHand', 2);
  walker.muscle('soleus_r').strength = 0.8;
  arm.muscle('biceps_brachii_r').override = 0.5;
  stepFor(runtime, 20);
  walker.push([10, 0, 0]);
  runtime.step();
  expect(runtime.world.components.Physics.multibody[walker.entity].groundForce).toBeGreaterThan(200);
  const [taking, drawnThen] = [runtime.snapshot(), worldSurface(arm)];
  stepFor(runtime, 20);
  const [snapshot, future] = [await taking, await runtime.stateHash()];

  walker.steer(-1);
  walker.carry('leftHand', 0);
  walker.push([0, 0, 50]);
  arm.tissueEnabled = false;
  stepFor(runtime, 3);
  for (const each of [first, second]) {
    each.runtime.restore(snapshot);
    expect(each.runtime.time).toBe(21 / 60);
    expect(worldSurface(each.arm)).toEqual(drawnThen);
    expect(await each.runtime.stateHash()).not.toBe(future);
    stepFor(each.runtime, 20);
    expect(await each.runtime.stateHash()).toBe(future);
  }
});

test('a snapshot that is corrupt, or of other characters, is refused and changes nothing', async () => {
  const runtime = await openRuntime();
  const arms = await runtime.spawnAll('curl', SKELETON_ONLY);
  const snapshot = await runtime.snapshot();
  stepFor(runtime, 5);
  const before = await runtime.snapshot();
  const place = fc.nat(snapshot.length - 1);
  const flipped = fc.tuple(place, fc.nat(7)).map(([at, bit]) => snapshot.with(at, snapshot[at] ^ (1 << bit)));
  const corrupt = fc.oneof(
    flipped,
    place.map((end) => snapshot.slice(0, end)),
    fc.uint8Array(),
  );
  fc.assert(
    fc.property(corrupt, (bytes) => void expect(() => runtime.restore(bytes)).toThrow(InputError)),
    { seed: 1, numRuns: 500 },
  );

  const others = await openRuntime();
  for (const _ of arms) await others.spawn('curl', SKELETON_ONLY);
  const foreign = await others.snapshot();
  expect(() => runtime.restore(foreign)).toThrow(/its character 2 is "empty hand".*this runtime's is "5 kg"/);
  expect(await runtime.snapshot()).toEqual(before);
});
