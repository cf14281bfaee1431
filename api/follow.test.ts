import { readFileSync } from 'node:fs';
import { Group, Matrix4, Skeleton, SkinnedMesh, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { compare } from '../engine/authoring/emg/agreement.ts';
import { mean } from '../engine/core/math.ts';
import { samplePosture } from '../engine/simulation/motion/clip.ts';
import { readTrial, WALK_START, walkAsBvh } from '../tools/bench/gait/rajagopal.ts';
import { stepScene } from '../tools/run/step-scene.ts';
import { scratchFolder, writeArmScene } from '../tools/testing/cli.ts';
import { shippedClip } from '../tools/testing/clips.ts';
import { dataFor } from '../tools/testing/needs.ts';
import { alongBones, threeRig } from '../tools/testing/rigs.ts';
import { openRuntime, SKELETON_ONLY, stepFor, worldSurface } from '../tools/testing/runtime.ts';
import type { Character, Runtime } from './node/index.ts';

const correlation = (ours: number[], theirs: number[]) =>
  compare(ours, { mean: theirs, spread: undefined }).correlation;

/** The mean activation of the lines that match, each counting by its peak force. */
function activity({ figure, muscles }: Character, pattern: RegExp): number {
  const forces = figure.lines.map(({ name, peakForce }) => (pattern.test(name) ? peakForce : 0));
  return mean(muscles.map(({ activation }, line) => activation * forces[line])) / mean(forces);
}

function trace<Row>(runtime: Runtime, ticks: number, row: (tick: number) => Row): Row[] {
  return Array.from({ length: ticks }, (_, tick) => {
    runtime.step();
    return row(tick + 1);
  });
}

const CALF = /^(soleus|gastrocnemius).*_r$/;
const QUADRICEPS = /^(vastus|rectus_femoris).*_r$/;
const FLEXORS = /^(biceps_brachii|brachialis|brachioradialis).*_r$/;

test("a measured walk gives that walker's EMG and ground force", async (context) => {
  const clip = { name: 'walk.bvh', bytes: new TextEncoder().encode(walkAsBvh(dataFor(context))) };
  const runtime = await openRuntime();
  const walker = await runtime.spawn('follow', { ...SKELETON_ONLY, clip });
  const { ground } = runtime.world.components.Following.support[walker.entity];
  const foot = 3 * walker.figure.bones.findIndex(({ role }) => role === 'rightFoot');
  const groups = [/^soleus.*_r$/, /^gastrocnemius.*_r$/, QUADRICEPS, /^tibialis_anterior.*_r$/];
  const rows = trace(runtime, 80, () => [
    ...groups.map((group) => activity(walker, group)),
    ...(ground?.forces.slice(foot + 1, foot + 3) ?? []),
  ]);
  const [emg, plate] = ['electromyography.sto', 'grf_walk.mot'].map((name) => readTrial(dataFor(context), name));
  const measured = [
    ...['soleus', 'gastrocnemius', 'vastus_lateralis', 'tibialis_anterior'].map(emg),
    ...['ground_force_r_vy', 'ground_force_r_vx'].map(plate),
  ];
  const scores = measured.map((values, column) =>
    correlation(
      rows.map((row) => row[column]),
      rows.map((_, i) => values[Math.round(2000 * (WALK_START + (i + 1) / 60))]),
    ),
  );
  await context.annotate(
    `soleus, gastrocnemius, quadriceps, tibialis, force up, force forward: ${scores.map((r) => r.toFixed(2))}`,
  );
  expect(Math.min(...scores.slice(0, 4))).toBeGreaterThan(0.75);
  expect(Math.min(...scores.slice(4))).toBeGreaterThan(0.9);
});

/** The mean radius of the middle 5 cm of an upper arm muscle's belly. */
function girth(arm: Character, name: RegExp): number {
  const surface = worldSurface(arm);
  const { first, count, tendon } = arm.mesh?.muscles.find((muscle) => name.test(muscle.name)) ?? expect.unreachable();
  const belly = Array.from({ length: count }, (_, i) => new Vector3().fromArray(surface, 3 * (first + i))).filter(
    (_, i) => tendon[i] < 0.05,
  );
  const along = new Vector3(...arm.jointPosition('rightLowerArm'))
    .sub(new Vector3(...arm.jointPosition('rightUpperArm')))
    .normalize();
  const centre = belly.reduce((sum, point) => sum.addScaledVector(point, 1 / belly.length), new Vector3());
  const middle = belly.map((point) => point.sub(centre)).filter((point) => Math.abs(point.dot(along)) < 0.025);
  return mean(middle.map((point) => point.projectOnPlane(along).length()));
}

test('10 kg gives the elbow flexors ten times the activation in a curl, and the biceps bulges more', async (context) => {
  const runtime = await openRuntime();
  const scene = writeArmScene(scratchFolder(), { skeleton: 'posed' });
  const arms = [await runtime.spawn(scene), await runtime.spawn(scene)];
  arms[1].carry('rightHand', 10);
  const rows = trace(runtime, 55, () => arms.map((arm) => activity(arm, FLEXORS)));
  const [empty, loaded] = [0, 1].map((arm) => mean(rows.map((row) => row[arm])));
  for (const arm of arms) arm.drawn = true;
  const [slim, bulging] = arms.map((arm) => girth(arm, /^biceps/));
  await context.annotate(
    `activation ${empty.toFixed(3)} and ${loaded.toFixed(3)}, radius ${slim.toFixed(4)} and ${bulging.toFixed(4)} m`,
  );
  expect(arms[1].poses).toEqual(arms[0].poses);
  expect(loaded).toBeGreaterThan(10 * empty);
  expect(bulging).toBeGreaterThan(1.05 * slim);
});

test('a joint that is asked for too much is reported, and one that is not is not', async () => {
  const run = async (mass: number) => {
    const scene = writeArmScene(scratchFolder(), { skeleton: 'posed', loads: [{ bone: 'rightLowerArm', mass }] });
    return (await stepScene(scene, { tissue: false, seconds: 1.5 })).report;
  };
  expect(await run(1)).toMatchObject({ mode: 'follow', saturated: [], tracking: { jointDeg: expect.closeTo(0) } });
  const elbow = (await run(100)).saturated?.find(({ joint }) => joint === 'rightLowerArm');
  expect(elbow?.share).toBeGreaterThan(0.9);
  expect(elbow?.shortfall).toBeGreaterThan(30);
});

test('another clip plays once, and then stands', async () => {
  const runtime = await openRuntime();
  const clip = { name: 'walk.json', bytes: readFileSync('assets/clips/walk.json') };
  const walker = await runtime.spawn('follow', { ...SKELETON_ONLY, clip, heading: Math.PI / 2 });
  const [start] = walker.jointPosition();
  stepFor(runtime, 90);
  const { frames } = shippedClip(walker.figure, 'walk');
  expect(walker.jointPosition()[0] - start).toBeCloseTo(frames[frames.length - 1][2] - frames[0][2], 6);
});

/** A host that animates a three.js skeleton with the shipped walk, on a raised floor, in frames of uneven length. */
async function hostWalk(runtime: Runtime, travels: boolean) {
  const hero = await runtime.spawn('follow', SKELETON_ONLY);
  const { skeleton, pose } = threeRig(hero.figure, { axes: alongBones });
  await hero.follow(skeleton);
  const clip = shippedClip(hero.figure, 'walk');
  const place = (time: number) => {
    const posture = samplePosture(clip, time);
    pose(posture.with(1, posture[1] + 2).with(2, travels ? posture[2] : 0));
  };
  return { hero, skeleton, place };
}

test.for([true, false])(
  "a host's skeleton gives the activity that the same clip gives (travelling: %s)",
  async (travels) => {
    const runtime = await openRuntime();
    const played = await runtime.spawn('follow', SKELETON_ONLY);
    const { hero, skeleton, place } = await hostWalk(runtime, travels);
    const rows: number[][] = [];
    for (let frame = 0, time = 0; time < 2.6; frame++) {
      const seconds = [0.007, 0.021, 0.012, 0.016][frame % 4];
      time += seconds;
      place(time);
      if (runtime.advance(seconds) > 0 && time > 1.4) rows.push([hero, played].map((walker) => activity(walker, CALF)));
    }
    const [live, clip] = [0, 1].map((column) => rows.map((row) => row[column]));
    expect(correlation(live, clip)).toBeGreaterThan(0.85);
    expect(mean(live) / mean(clip)).toBeCloseTo(1, 0);
    const hand = skeleton.getBoneByName('leftHand')?.getWorldPosition(new Vector3());
    expect(hand?.distanceTo(new Vector3(...hero.jointPosition('leftHand')))).toBeLessThan(1e-6);
  },
);

test('a snapshot of posed characters, by a clip and by a host, gives the same future', async () => {
  const runtime = await openRuntime();
  const played = await runtime.spawn('follow', SKELETON_ONLY);
  const { place } = await hostWalk(runtime, false);
  const run = (ticks: number) => {
    for (let tick = 0; tick < ticks; tick++) {
      place(runtime.time);
      runtime.step();
    }
    return runtime.stateHash();
  };
  played.steer(1);
  played.carry('leftHand', 3);
  played.push([20, 0, 0], 'chest', 0.4);
  const before = await run(15);
  const snapshot = await runtime.snapshot();
  const after = await run(15);
  played.carry('leftHand', 0);
  runtime.restore(snapshot);
  expect([await runtime.stateHash(), await run(15)]).toEqual([before, after]);
  expect(after).not.toBe(before);
});

test('a host that is put elsewhere, or gives no numbers, strains nothing', async () => {
  const runtime = await openRuntime({ onFault: () => expect.unreachable() });
  const { hero, skeleton } = await hostWalk(runtime, true);
  stepFor(runtime, 10);
  const standing = activity(hero, /./);
  for (const x of [50, Number.NaN]) {
    skeleton.bones[0].position.x = x;
    skeleton.bones[0].updateMatrixWorld(true);
    expect(Math.max(...trace(runtime, 10, () => activity(hero, /./)))).toBeLessThan(1.2 * standing);
    expect(hero.jointPosition()[0]).toBeCloseTo(50);
  }
});

test('a model whose parts each list only their own bones, in their own bind space, is followed as a whole', async () => {
  const runtime = await openRuntime();
  const [whole, parted] = [await runtime.spawn('follow', SKELETON_ONLY), await runtime.spawn('follow', SKELETON_ONLY)];
  const { skeleton, pose } = threeRig(whole.figure, { axes: alongBones });
  const parts = [/head|neck|hest|spine|hips/, /Foot|Toes/, /hest|Shoulder|Arm|Hand/, /hips|Leg|Foot/].map(
    (names, i) => {
      const bones = skeleton.bones.filter(({ name }) => names.test(name));
      const space = new Matrix4().makeRotationY(i).setPosition(i, 0, 0);
      const inverses = bones.map(({ matrixWorld }) => matrixWorld.clone().invert().multiply(space));
      return Object.assign(new SkinnedMesh(), { skeleton: new Skeleton(bones, inverses) });
    },
  );
  new Group().add(skeleton.bones[0], ...parts);
  pose(samplePosture(shippedClip(whole.figure, 'walk'), 0.3));
  await whole.follow(skeleton);
  await parted.follow(parts[0].skeleton);
  stepFor(runtime, 2);
  expect([...parted.poses]).toEqual([...whole.poses].map((value) => expect.closeTo(value, 5)));
});

test('what cannot be followed says why', async () => {
  const runtime = await openRuntime();
  const hero = await runtime.spawn('follow', SKELETON_ONLY);
  await expect(hero.follow(threeRig(hero.figure, { units: 100 }).skeleton)).rejects.toThrow('Scale it to metres');
  await expect(hero.follow(threeRig(hero.figure, { without: /Leg|Foot|Toes/ }).skeleton)).rejects.toThrow(
    'no joint for leftUpperLeg',
  );
  await expect((await runtime.spawn('curl', SKELETON_ONLY)).follow()).rejects.toThrow('its skeleton is simulated');
});
