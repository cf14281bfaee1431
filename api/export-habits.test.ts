import { readFileSync } from 'node:fs';
import { type Document, type Node, NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptDecoder, MeshoptEncoder } from 'meshoptimizer';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { AnimationMixer, type SkinnedMesh } from 'three/webgpu';
import { describe, expect, type TestContext, test } from 'vitest';
import { humanFigure } from '../engine/authoring/human/generate.ts';
import { readHost } from '../engine/authoring/rig/host-skeleton.ts';
import { standModel } from '../engine/authoring/skin/stance.ts';
import { gltfCharacter } from '../engine/formats/gltf-character.ts';
import { readGltfGeometry } from '../engine/formats/gltf-document.ts';
import {
  boxBottom,
  type Posture,
  poseFigure,
  restPosture,
  rotationAt,
} from '../engine/simulation/skeleton/kinematics.ts';
import { mirrorBones, mirrorPosture } from '../engine/simulation/skeleton/mirror.ts';
import { dataFile } from '../tools/testing/needs.ts';
import { largestGap } from '../tools/testing/states.ts';
import { loadMotion } from './load-motion.ts';
import { nodePlatform } from './node/platform.ts';
import { findObjects, markHumanBones, readModel } from './three/skin-model.ts';

// One walk, saved with one export habit at a time, must come out as it does from the clean file.

const figure = humanFigure();
const mirror = (posture: Posture) => mirrorPosture(posture, mirrorBones(figure) ?? []);
const read = (context: TestContext, name: string) => new Uint8Array(readFileSync(dataFile(context, `faults/${name}`)));

async function asClip(file: string, bytes: Uint8Array, options = {}) {
  const warnings: string[] = [];
  const settings = { file, posed: true, onWarning: (message: string) => warnings.push(message), ...options };
  const { frames, frameTime } = (await loadMotion(nodePlatform, figure, settings, bytes)).reference;
  return { frames, frameTime, warnings };
}

async function inThree(bytes: Uint8Array, marked = true) {
  const gltf = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(bytes.slice().buffer, '');
  const scene = marked ? markHumanBones(gltf) : gltf.scene;
  // A VRM 0 file faces the other way.
  if (gltf.parser.json.extensions?.VRM) scene.rotateY(Math.PI);
  scene.updateMatrixWorld(true);
  return { ...gltf, skeleton: (scene.getObjectByProperty('isSkinnedMesh', true) as SkinnedMesh).skeleton };
}

async function asHost(bytes: Uint8Array, marked = true) {
  const { scene, animations, skeleton } = await inThree(bytes, marked);
  const warnings: string[] = [];
  const readPose = readHost(figure, skeleton, 'host', { onWarning: (message) => warnings.push(message) });
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  const pose = (time: number) => {
    mixer.setTime(time);
    scene.updateMatrixWorld(true);
    const posture = restPosture(figure);
    readPose(posture);
    return posture;
  };
  return { scene, pose, frames: [0.2, 0.9].map(pose), warnings };
}

/** For each bone: its joint, and the box around the vertices that it carries most of. */
function asCharacter(model: Parameters<typeof standModel>[0]) {
  const { surface, carriers, rig } = standModel(model, figure);
  const boxes = rig.bones.map(({ centre }) => [...centre, ...centre]);
  for (const [slot, weight] of surface.weights.entries()) {
    const box = boxes[carriers[surface.joints[slot]]];
    for (let axis = 0; weight > 0.6 && axis < 3; axis++) {
      const x = surface.positions[3 * (slot >> 2) + axis];
      [box[axis], box[3 + axis]] = [Math.min(box[axis], x), Math.max(box[3 + axis], x)];
    }
  }
  return rig.bones.map(({ name, centre }, bone) => ({ name, numbers: [...centre, ...boxes[bone]] }));
}

/** Metres. Without toes, a foot carries more. */
function stanceGap(ours: ReturnType<typeof asCharacter>, theirs: typeof ours, isToeless = false): number {
  const [a, b] = [ours, theirs].map((bones) => bones.filter(({ name }) => !(isToeless && /Foot|Toes/.test(name))));
  expect(a.map(({ name }) => name)).toEqual(b.map(({ name }) => name));
  return largestGap(
    a.flatMap(({ numbers }) => numbers),
    b.flatMap(({ numbers }) => numbers),
  );
}

const modelOf = async (bytes: Uint8Array) => gltfCharacter(await readGltfGeometry(bytes, 'a.glb'), 'a.glb').model;
const flat = (frames: readonly Posture[]) => frames.flatMap((frame) => [...frame]);
/** q and −q are one rotation. */
const gap = (a: readonly Posture[], b: readonly Posture[]) => {
  const unsigned = (frames: readonly Posture[]) =>
    frames.map((frame) => frame.map((x, i) => (i < 3 ? x : x * Math.sign(frame[i + ((6 - (i % 4)) % 4)]))));
  expect(a.length).toBe(b.length);
  return largestGap(flat(unsigned(a)), flat(unsigned(b)));
};

async function resave(bytes: Uint8Array, change: (document: Document, named: (name: string) => Node) => void) {
  const io = new NodeIO().registerExtensions([KHRDracoMeshCompression, EXTMeshoptCompression]).registerDependencies({
    'draco3d.encoder': await draco.createEncoderModule(),
    'meshopt.encoder': MeshoptEncoder,
  });
  const document = await io.readBinary(bytes);
  const nodes = document.getRoot().listNodes();
  change(document, (name) => nodes.find((node) => node.getName() === name) as Node);
  return io.writeBinary(document);
}

const inEveryWay = async (bytes: Uint8Array) => ({
  clip: await asClip('a.glb', bytes),
  host: await asHost(bytes),
  character: asCharacter(await modelOf(bytes)),
});
let cleanWalk: ReturnType<typeof inEveryWay> | undefined;
const cleanOf = (context: TestContext) => (cleanWalk ??= inEveryWay(read(context, 'clean.glb')));

const HABITS = [
  'rigify-all-bones.glb',
  'rigify-deform-only.glb',
  'second-armature.glb',
  'meshopt.glb',
  'bone-table.vrm',
];

describe.for(HABITS)('%s is as the clean file', (name) => {
  // The VRM has no toes.
  const isToeless = name.endsWith('.vrm');

  test('as a clip', async (context) => {
    const [ours, clean] = [await asClip(name, read(context, name)), (await cleanOf(context)).clip];
    expect(gap(ours.frames, clean.frames)).toBeLessThan(2e-3);
    expect(ours.warnings).toEqual([]);
  });

  test('as a host', async (context) => {
    const [ours, clean] = [await asHost(read(context, name)), (await cleanOf(context)).host];
    expect(gap(ours.frames, clean.frames)).toBeLessThan(isToeless ? 0.2 : 2e-3);
    expect(ours.warnings).toEqual([]);
  });

  test('as a character, from its file and from three.js', async (context) => {
    const bytes = read(context, name);
    const clean = (await cleanOf(context)).character;
    for (const model of [await modelOf(bytes), readModel(findObjects((await inThree(bytes)).scene))]) {
      const ours = asCharacter(model);
      expect(stanceGap(ours, clean, isToeless)).toBeLessThan(2e-3);
    }
  });
});

test('a mirrored file gives the mirrored walk, and a host may flip while it plays', async (context) => {
  const [clean, mirrored] = [read(context, 'clean.glb'), read(context, 'mirrored.glb')];
  const clips = [(await cleanOf(context)).clip, await asClip('a.glb', mirrored)];
  expect(gap(clips[1].frames, clips[0].frames.map(mirror))).toBeLessThan(2e-3);
  const hosts = [await asHost(clean), await asHost(mirrored)];
  expect(gap(hosts[1].frames, hosts[0].frames.map(mirror))).toBeLessThan(2e-3);
  hosts[0].scene.scale.x = -1;
  expect(gap([hosts[0].pose(0.2)], [hosts[1].frames[0]])).toBeLessThan(1e-6);
  const [ours, theirs] = [asCharacter(await modelOf(mirrored)), (await cleanOf(context)).character];
  expect(stanceGap(ours, theirs)).toBeLessThan(5e-3);
});

test('with no names, toes or table, the skin tells left from right, and the match is called a guess', async (context) => {
  const [guessed, told] = [
    await asHost(read(context, 'bone-table.vrm'), false),
    await asHost(read(context, 'bone-table.vrm')),
  ];
  expect(gap(guessed.frames, told.frames)).toBeLessThan(1e-6);
  expect(guessed.warnings).toEqual([expect.stringMatching(/leftUpperLeg="骨45".* is a guess/)]);
});

test('a character compressed with Draco stands as the clean one, and plays as a clip', async (context) => {
  const clean = read(context, 'clean.glb');
  const bytes = await resave(clean, (document) => document.createExtension(KHRDracoMeshCompression).setRequired(true));
  expect(bytes.length).toBeLessThan(clean.length / 2);
  const [ours, theirs] = [asCharacter(await modelOf(bytes)), (await cleanOf(context)).character];
  // Draco merges and rounds vertices.
  expect(stanceGap(ours, theirs)).toBeLessThan(0.02);
  expect(gap((await asClip('a.glb', bytes)).frames, (await cleanOf(context)).clip.frames)).toBeLessThan(1e-9);
});

test('a character whose every joint hangs from the root stands as the clean one', async (context) => {
  const clean = read(context, 'clean.glb');
  const bytes = await resave(clean, (document, named) => {
    const joints = document.getRoot().listSkins()[0].listJoints().slice(1);
    const matrices = joints.map((joint) => joint.getWorldMatrix());
    for (const [i, joint] of joints.entries()) named('Rig').addChild(joint.setMatrix(matrices[i]));
  });
  const [ours, theirs] = [asCharacter(await modelOf(bytes)), (await cleanOf(context)).character];
  expect(stanceGap(ours, theirs)).toBeLessThan(2e-3);
});

test.for(['spacer-joints.bvh', 'zero-offsets.bvh'])('%s plays as the clean file', async (name, context) => {
  const [ours, clean] = [await asClip(name, read(context, name)), await asClip('a.bvh', read(context, 'clean.bvh'))];
  expect(gap(ours.frames, clean.frames)).toBeLessThan(1e-4);
});

test.for(['0', '120', '0.04'])('`fps` mends a BVH file whose frame time is %s', async (time, context) => {
  const clean = read(context, 'clean.bvh');
  const text = new TextDecoder().decode(clean);
  const fps = 1 / Number(/Frame Time:\s*(\S+)/.exec(text)?.[1]);
  const wrong = new TextEncoder().encode(text.replace(/Frame Time:.*/, `Frame Time: ${time}`));
  const [ours, theirs] = [await asClip('a.bvh', wrong, { fps }), await asClip('a.bvh', clean)];
  expect(ours.frameTime).toBeCloseTo(theirs.frameTime, 9);
  expect(gap(ours.frames, theirs.frames)).toBeLessThan(1e-6);
});

const accad = async (context: TestContext, name: string) => {
  const file = dataFile(context, `motion/accad/Male1_${name}.bvh`);
  return asClip(file, readFileSync(file));
};
const boneOf = (role: string) => figure.bones.findIndex((bone) => bone.role === role);

test('a man whose joints were solved from markers stands with his neck and shoulders at ease', async (context) => {
  const [standing] = (await accad(context, 'B1_StandToWalk')).frames;
  for (const role of ['spine', 'chest', 'neck', 'head', 'leftShoulder', 'rightShoulder']) {
    const degrees = (2 * Math.acos(Math.abs(standing[rotationAt(boneOf(role)) + 3])) * 180) / Math.PI;
    expect(degrees, role).toBeLessThan(12);
  }
});

test.for([
  ['A10_LieToCrouch', []],
  ['A9_LieDown', [expect.stringMatching(/taken to be lying down.*--up z/)]],
] as const)('%s starts with his chest on the floor', async ([name, expected], context) => {
  const { frames, warnings } = await accad(context, name);
  const poses = poseFigure(figure, frames[0]);
  expect(Math.abs(boxBottom(figure, poses, boneOf('chest')))).toBeLessThan(0.03);
  for (const role of ['leftHand', 'rightHand']) expect(boxBottom(figure, poses, boneOf(role))).toBeGreaterThan(-0.005);
  expect(warnings).toEqual(expected);
});
