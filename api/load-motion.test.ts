import { readFileSync } from 'node:fs';
import { Document, type GLTF, NodeIO } from '@gltf-transform/core';
import fc from 'fast-check';
import { AnimationMixer, Vector3 } from 'three';
import { BVHLoader } from 'three/addons/loaders/BVHLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, test } from 'vitest';
import { humanFigure } from '../engine/authoring/human/generate.ts';
import { limitJoints } from '../engine/authoring/motion/limits.ts';
import { writeBvh } from '../engine/formats/bvh.ts';
import { clipSeconds } from '../engine/simulation/motion/clip.ts';
import { rotationAt } from '../engine/simulation/skeleton/kinematics.ts';
import type { ClipDescription } from '../scenes/schema.ts';
import { footing, shippedClip } from '../tools/testing/clips.ts';
import { damaged, readsOrRefuses } from '../tools/testing/damage.ts';
import { dataFile } from '../tools/testing/needs.ts';
import { alongBones, bvhInStyle, threeRig } from '../tools/testing/rigs.ts';
import { largestGap } from '../tools/testing/states.ts';
import { readGltfSource } from './load-animation.ts';
import { loadFigure } from './load-figure.ts';
import { loadMotion } from './load-motion.ts';
import { nodePlatform } from './node/platform.ts';

const figure = humanFigure();
const steps = shippedClip(figure, 'walk').frames.filter((_, frame) => frame % 24 === 0);
const load = async (description: ClipDescription, bytes?: Uint8Array) =>
  (await loadMotion(nodePlatform, figure, description, bytes)).reference;

/** A rig in centimetres under a node that scales it, with an animation of each kind of interpolation. */
function animatedDocument(): Document {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type: GLTF.AccessorType, values: number[]) =>
    document.createAccessor().setType(type).setArray(new Float32Array(values)).setBuffer(buffer);
  const { skeleton, parents, pose } = threeRig(figure, { units: 100, axes: alongBones, without: /Toes|neck/ });
  const armature = document.createNode('Armature').setScale([0.01, 0.01, 0.01]);
  document.createScene().addChild(armature);
  const nodes = skeleton.bones.map(({ name, position, quaternion }) =>
    document
      .createNode(name)
      .setTranslation(position.toArray())
      .setRotation(quaternion.toArray() as [0, 0, 0, 1]),
  );
  for (const [i, node] of nodes.entries()) (nodes[parents[i]] ?? armature).addChild(node);
  const keys = steps.map((posture) => {
    pose(posture);
    return skeleton.bones.map(({ position, quaternion }) => ({
      translation: position.toArray(),
      rotation: [...quaternion],
    }));
  });
  const times = accessor(
    'SCALAR',
    steps.map((_, key) => key / 5),
  );
  for (const kind of ['LINEAR', 'STEP', 'CUBICSPLINE'] as const) {
    const animation = document.createAnimation(`walk ${kind}`);
    const withTangents = (value: number[]) => [...value.map(() => 0.1), ...value, ...value.map(() => -0.2)];
    for (const [i, node] of nodes.entries()) {
      const path = i === 0 ? 'translation' : 'rotation';
      const values = keys.flatMap((key) => (kind === 'CUBICSPLINE' ? withTangents(key[i][path]) : key[i][path]));
      const sampler = document.createAnimationSampler().setInterpolation(kind).setInput(times);
      sampler.setOutput(accessor(i === 0 ? 'VEC3' : 'VEC4', values));
      animation
        .addSampler(sampler)
        .addChannel(document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler));
    }
  }
  return document;
}

const glb = await new NodeIO().writeBinary(animatedDocument());

test.for(['LINEAR', 'STEP', 'CUBICSPLINE'])('%s keys put each joint where three.js does', async (kind) => {
  const source = await readGltfSource(glb, 'a.glb', `walk ${kind}`);
  const { scene, animations } = await new GLTFLoader().parseAsync(glb.slice().buffer, '');
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations.find(({ name }) => name.endsWith(kind)) ?? expect.unreachable()).play();
  expect([source.frameCount, source.frameTime]).toEqual([6 * steps.length - 5, expect.closeTo(1 / 30, 6)]);
  for (const frame of [2, 10, 21]) {
    mixer.setTime(frame * source.frameTime);
    const theirs = source.joints.flatMap(({ name }) => [
      ...(scene.getObjectByName(name)?.getWorldPosition(new Vector3()) ?? []),
    ]);
    expect(
      largestGap(
        source.pose(frame).flatMap(({ position }) => position),
        theirs,
      ),
    ).toBeLessThan(1e-4);
  }
});

const bvhText = writeBvh(bvhInStyle(figure, steps, 0.2, { units: 100, without: /Toes|neck|head|Shoulder/ }));
const encode = (text: string) => new TextEncoder().encode(text);

test.for<[ClipDescription, Uint8Array, string]>([
  [{ file: 'a.glb' }, glb, 'it has 3 animations. Pick one as FILE#NAME: walk LINEAR, walk STEP'],
  [{ file: 'a.glb#run' }, glb, 'it has no animation "run"'],
  [{ file: 'a.glb#0', range: [0, 999] }, glb, 'the range 0:999 does not fit it'],
  [{ file: 'a.bvh#walk' }, encode(bvhText), 'Leave out #walk'],
  [{ file: 'a.fbx' }, glb, 'Give a .bvh, .glb or .gltf file'],
  [{ file: 'a.bvh' }, new Uint8Array(65e6), 'at most 64 MB'],
  [
    { file: 'a.bvh' },
    encode(writeBvh({ ...bvhInStyle(figure, Array(700).fill(steps[0]), 1, {}) })),
    'Pick at most 75000 frames and 600 s',
  ],
])('%o is refused', async ([description, bytes, message]) => {
  await expect(load(description, bytes)).rejects.toThrow(message);
});

test.for<[string, Uint8Array]>([
  ['a.bvh', encode(bvhText)],
  ['a.glb#0', glb],
  ['a.json', readFileSync('assets/clips/curl.json')],
])('a damaged %s plays as numbers, or is refused as bad input', async ([file, bytes]) => {
  const plays = async (given: Uint8Array) => {
    const { frames } = await load({ file, range: [0, 1], loop: false }, given);
    expect(frames.every((frame) => frame.every(Number.isFinite))).toBe(true);
  };
  await plays(bytes);
  await fc.assert(readsOrRefuses(damaged(bytes), plays), { seed: 1, numRuns: 150 });
});

const MANNEQUIN = 'characters/human-base-animations.glb';

// Seconds and speeds are the recordings' own. Speeds are scaled to the figure's legs.
test.for<[string, Omit<ClipDescription, 'file'>, { seconds: number; speed?: number; loop?: boolean; down?: number }]>([
  ['motion/walk_cmu_02_01.bvh', { range: [68, 201] }, { seconds: 1.108, speed: 1.18, loop: true }],
  ['motion/walk_cmu_12_01.bvh', {}, { seconds: 4.35, speed: 0.9 }],
  ['motion/run_cmu_16_36_daz.bvh', {}, { seconds: 1.53, speed: 2.6, down: 0.5 }],
  ['motion/jump_cmu_13_32_daz.bvh', { range: [100, 320] }, { seconds: 1.83, down: 0.6 }],
  ['motion/squat_rebocap.bvh', { range: [250, 335] }, { seconds: 1.42, speed: 0, loop: true }],
  ['mass/motion/kick.bvh', {}, { seconds: 1.92, speed: 0, loop: true }],
  ['characters/CesiumMan.glb', {}, { seconds: 1.96, loop: true, down: 0.5 }],
  [`${MANNEQUIN}#Walk_Loop`, {}, { seconds: 1.33, loop: true }],
  [`${MANNEQUIN}#Crouch_Fwd_Loop`, { loop: false }, { seconds: 2 }],
])('%s plays upright and planted, within the limits of the joints', async ([name, options, wanted], context) => {
  const [path, animation] = name.split('#');
  const clip = await load({ file: dataFile(context, path) + (animation ? `#${animation}` : ''), ...options });
  const { frames } = clip;
  expect(clipSeconds(clip)).toBeCloseTo(wanted.seconds, 1);
  const speed = (frames[frames.length - 1][2] - frames[0][2]) / clipSeconds(clip);
  if (wanted.speed !== undefined) expect(Math.abs(speed - wanted.speed)).toBeLessThan(0.08);
  if (wanted.loop) expect(clip.loop).toBe(true);
  const { down, depth, slide } = footing(figure, clip);
  expect(down).toBeGreaterThan(wanted.down ?? 0.9);
  expect(depth).toBeLessThan(1e-3);
  // The kicker pivots on the standing foot.
  expect(slide).toBeLessThan(name.includes('kick') ? 0.08 : 0.01);
  for (const frame of frames) {
    const [x, , z] = frame.subarray(rotationAt(0));
    expect(1 - 2 * (x * x + z * z)).toBeGreaterThan(0.3);
    const limited = frame.slice();
    limitJoints(figure, limited);
    expect(largestGap(limited, frame)).toBeLessThan(1e-9);
  }
});

test("a MASS figure's own clip is copied, and is planted only if it is to be retargeted", async (context) => {
  const file = dataFile(context, 'mass/motion/walk.bvh');
  const source = { source: 'mass' as const, skeleton: '../human.xml', muscles: '../muscle284.xml', mends: [] };
  const mass = await loadFigure(nodePlatform, source, file);
  const play = async (retarget: boolean) =>
    (await loadMotion(nodePlatform, mass, { file, loop: false, retarget })).reference;
  const [copied, planted] = [await play(false), await play(true)];
  const { tracks } = new BVHLoader().parse(readFileSync(file, 'utf8')).clip;
  const theirs = tracks.find(({ name }) => name === 'Character1_LeftUpLeg.quaternion')?.values.subarray(200, 204) ?? [];
  const thigh = rotationAt(mass.bones.findIndex(({ role }) => role === 'leftUpperLeg'));
  expect(largestGap(copied.frames[50].subarray(thigh, thigh + 4), theirs)).toBeLessThan(1e-6);
  expect([copied.placed, planted.placed]).toEqual([undefined, true]);
  expect(footing(mass, planted).slide).toBeLessThan(0.01);
});
