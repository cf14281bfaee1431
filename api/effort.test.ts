import { expect, test } from 'vitest';
import { mean } from '../engine/core/math.ts';
import { scratchFolder, writeArmScene } from '../tools/testing/cli.ts';
import { dataFile } from '../tools/testing/needs.ts';
import { openRuntime, SKELETON_ONLY, stepFor } from '../tools/testing/runtime.ts';

const activity = ({ muscles }, pattern) =>
  mean(muscles.filter(({ name }) => pattern.test(name)).map(({ activation }) => activation));
const torquesOf = (runtime, { entity }) => runtime.world.components.Musculoskeleton.torques[entity];
const gap = (a, b) => Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i])));
const gameClip = (context, name) => `${dataFile(context, 'characters/human-base-animations.glb')}#${name}`;

test('a heavier weight always shows as more, and muscles keep their ratios, far past what an arm can lift', async () => {
  const runtime = await openRuntime();
  const scene = writeArmScene(scratchFolder(), { skeleton: 'posed' });
  const arms = [];
  for (const kilograms of [5, 100, 200, 400]) {
    arms.push(await runtime.spawn(scene, SKELETON_ONLY));
    arms.at(-1).carry('rightLowerArm', kilograms);
  }
  stepFor(runtime, 30);
  const peaks = arms.map(({ muscles }) => Math.max(...muscles.map(({ activation }) => activation)));
  expect(peaks).toEqual(peaks.toSorted());
  expect(new Set(peaks).size).toBe(4);
  expect(arms.map(({ saturatedJoints }) => saturatedJoints.includes('rightLowerArm'))).toEqual([
    false,
    true,
    true,
    true,
  ]);
  const ratios = arms.slice(1).map((arm) => activity(arm, /^brachialis/) / activity(arm, /^biceps_brachii/));
  // With every helper at its limit, they would all be 1.
  expect(Math.max(...ratios)).toBeLessThan(0.6);
  expect(Math.min(...ratios)).toBeGreaterThan(0.3);
});

test('in a keyed punch few muscles are at their limit, and the blow stands out from the guard', async (context) => {
  const runtime = await openRuntime();
  const boxer = await runtime.spawn('follow', { ...SKELETON_ONLY, clip: gameClip(context, 'Punch_Cross') });
  const ticks = Array.from({ length: 36 }, () => {
    runtime.step();
    const atLimit = boxer.muscles.filter(({ activation }) => activation > 0.9).length;
    return { atLimit, triceps: activity(boxer, /^triceps.*_r$/), saturated: boxer.saturatedJoints.length > 0 };
  });
  expect(Math.max(...ticks.map(({ atLimit }) => atLimit))).toBeLessThan(0.05 * boxer.muscles.length);
  expect(Math.max(...ticks.map(({ triceps }) => triceps))).toBeGreaterThan(8 * ticks[2].triceps);
  expect([2, 10, 30].map((tick) => ticks[tick].saturated)).toEqual([false, true, false]);
});

test('a push, and a weight, tense both sides of a joint', async () => {
  const runtime = await openRuntime();
  const spawn = () => runtime.spawn('follow', SKELETON_ONLY);
  const [calm, pushed, laden] = [await spawn(), await spawn(), await spawn()];
  pushed.push([0, 0, -80], 'chest', 0.2);
  laden.carry('rightHand', 10);
  stepFor(runtime, 10);
  for (const side of [/^rectus_abdominis/, /^longissimus_thoracis/]) {
    expect(activity(pushed, side)).toBeGreaterThan(activity(calm, side) + 0.03);
  }
  for (const side of [/^triceps.*_r$/, /^biceps_brachii.*_r$/]) {
    expect(activity(laden, side)).toBeGreaterThan(activity(calm, side) + 0.02);
  }
});

test('a leg is braced before it lands', async (context) => {
  const runtime = await openRuntime();
  const clip = dataFile(context, 'motion/jump_cmu_13_32_daz.bvh');
  const jumper = await runtime.spawn('follow', { ...SKELETON_ONLY, clip, range: [130, 270] });
  const { Following, Musculoskeleton } = runtime.world.components;
  const ticks = Array.from({ length: 65 }, () => {
    runtime.step();
    const knees = jumper.figure.bones.flatMap(({ role }, bone) => (role?.endsWith('LowerLeg') ? bone : []));
    return {
      flying: Following.support[jumper.entity].ground.forces.every((force) => force === 0),
      tension: Math.max(...knees.map((knee) => Musculoskeleton.tensions[jumper.entity][knee])),
    };
  });
  const flights = ticks.map(({ flying }) => (flying ? 'f' : ' ')).join('');
  const longest = flights.match(/f+/g).toSorted().at(-1);
  const start = flights.indexOf(longest);
  const [aloft, landing] = [start + (longest.length >> 1), start + longest.length - 1].map((i) => ticks[i].tension);
  expect(landing).toBeGreaterThan(0.1);
  expect(landing).toBeGreaterThan(5 * aloft);
});

test("a limb's tension raises both sides of its joints, gives next to no torque, and leaves the rest", async () => {
  const runtime = await openRuntime();
  const [calm, tense] = [await runtime.spawn('follow', SKELETON_ONLY), await runtime.spawn('follow', SKELETON_ONLY)];
  tense.tense('rightUpperArm', 0.8);
  stepFor(runtime, 20);
  for (const side of [/^biceps_brachii.*_r$/, /^triceps.*_r$/]) expect(activity(tense, side)).toBeGreaterThan(0.25);
  for (const rest of [/^biceps_brachii.*_l$/, /^vastus/])
    expect(activity(tense, rest)).toBeCloseTo(activity(calm, rest), 1);
  expect(gap(torquesOf(runtime, tense), torquesOf(runtime, calm))).toBeLessThan(3);
  expect(() => tense.tense('rightUpperArm', 2)).toThrow('tension');
});

test.for(['walk', 'curl'])('a simulated %s goes on as it was under tension, and lets go of it', async (scene) => {
  const runtime = await openRuntime();
  const [calm, tense] = [await runtime.spawn(scene, SKELETON_ONLY), await runtime.spawn(scene, SKELETON_ONLY)];
  tense.tension = 0.5;
  stepFor(runtime, 120);
  expect(activity(tense, /./)).toBeGreaterThan(activity(calm, /./) + 0.15);
  expect(gap(tense.jointPosition('rightHand'), calm.jointPosition('rightHand'))).toBeLessThan(0.1);
  tense.tension = 0;
  stepFor(runtime, 30);
  expect(activity(tense, /./)).toBeLessThan(activity(calm, /./) + 0.03);
});

test('a snapshot holds tension', async () => {
  const runtime = await openRuntime();
  const arm = await runtime.spawn(writeArmScene(scratchFolder()), SKELETON_ONLY);
  arm.tension = 0.3;
  const snapshot = await runtime.snapshot();
  stepFor(runtime, 5);
  const future = await runtime.stateHash();
  arm.tension = 0;
  runtime.restore(snapshot);
  stepFor(runtime, 5);
  expect([arm.tension, await runtime.stateHash()]).toEqual([0.3, future]);
});
