// A program written against version 0.1.0, which uses all that it exported. It must go on compiling and running
// as it stands: if a change needs an edit here, other than to these import paths, it breaks someone's game.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { hasComponent, query } from 'bitecs';
import { Group, type Object3D, Scene, type SkinnedMesh, Vector3 } from 'three/webgpu';
import {
  type Character,
  type CharacterMesh,
  type ClipBytes,
  createRuntime,
  type Fault,
  type Figure,
  type HostSkeleton,
  InputError,
  type JointMap,
  type Muscle,
  Profiler,
  type Quality,
  type Runtime,
  type RuntimeOptions,
  type Schedule,
  type Skin,
  type SkinModel,
  type SkinOptions,
  type Span,
  type SpawnOptions,
  type System,
  type Timing,
  type TissueSettings,
  type World,
} from '../../api/node/index.ts';
import type { ProfilerOverlay } from '../../api/pixi/index.ts';
import { CharacterView, SkinView, type SkinViewOptions } from '../../api/three/index.ts';

const CLIP = 'tools/released/files/curl.clip.json';
const NO_TISSUE: SpawnOptions = { tissue: false };

const near = (found: number, expected: number, within: number) =>
  assert.ok(Math.abs(found - expected) <= within, `${found} is not within ${within} of ${expected}`);

function stepFor(runtime: Runtime, ticks: number): void {
  for (let tick = 0; tick < ticks; tick++) runtime.step();
}

export async function withRuntime(part: (runtime: Runtime, faults: Fault[]) => Promise<void>): Promise<void> {
  const faults: Fault[] = [];
  const options: RuntimeOptions = {
    device: undefined,
    backend: 'cpu',
    threads: 1,
    profiler: new Profiler(120),
    onWarning: (message: string) => assert.ok(message),
    onFault: (fault) => faults.push(fault),
  };
  const runtime = await createRuntime(options);
  try {
    await part(runtime, faults);
  } finally {
    runtime.dispose();
    runtime.dispose();
  }
}

async function timeAndSnapshots(runtime: Runtime): Promise<void> {
  const arms: Character[] = await runtime.spawnAll('curl', NO_TISSUE);
  assert.deepEqual(runtime.characters, arms);
  assert.deepEqual([runtime.advance(0.034), runtime.advance(1)], [3, 4]);
  runtime.step();
  await runtime.finish();
  near(runtime.time, 8 / 60, 1e-9);
  const [saved, hash]: [Uint8Array<ArrayBuffer>, string] = [await runtime.snapshot(), await runtime.stateHash()];
  runtime.step();
  assert.notEqual(await runtime.stateHash(), hash);
  runtime.restore(saved);
  assert.equal(await runtime.stateHash(), hash);
  assert.throws(() => runtime.restore(saved.subarray(1)), InputError);
  assert.match(new InputError('place', 'problem', 'Remedy.').message, /place.*problem.*Remedy/s);
  arms[0].despawn();
  assert.deepEqual([arms[0].alive, arms[0].name, runtime.characters.length], [false, 'empty hand', 1]);
}

async function shippedScenes(runtime: Runtime): Promise<void> {
  for (const scene of ['walk', 'run', 'kick', 'squat', 'swim', 'follow', 'crowd']) {
    assert.equal((await runtime.spawn(scene, NO_TISSUE)).muscles.length, 370);
  }
}

async function aWalker(runtime: Runtime): Promise<void> {
  const controller = 'tools/released/files/walk.safetensors';
  const hero = await runtime.spawn('walk', { position: [3, -2], heading: 1, start: 0.4, controller, tissue: false });
  const { bones, lines }: Figure = hero.figure;
  const [{ name, role, parent, joint, mass, box, contact, endEffector }] = bones;
  assert.deepEqual([role, parent, joint.type, contact, endEffector], ['hips', -1, 'free', false, false]);
  const [{ peakForce, optimalLength, tendonLength, path }] = lines;
  assert.ok(Math.min(mass, ...box.size, peakForce, optimalLength, tendonLength, path[0].point.length) > 0);
  assert.equal(hero.poses.length, 7 * bones.length);
  assert.deepEqual(hero.jointPosition(name, new Float64Array(3)), Float64Array.from(hero.jointPosition()));
  near(new Vector3(...hero.jointPosition()).distanceTo(new Vector3(3, 0.9, -2)), 0, 0.2);
  near(Math.hypot(...hero.boneRotation('rightHand')), 1, 1e-6);
  near(hero.boneRotation(undefined, new Float32Array(4))[1], Math.sin(0.5), 0.1);
  hero.steer(2);
  hero.push([0, 0, 2]);
  hero.push(new Float32Array([2, 0, 0]), 'chest', 0.2);
  hero.carry('rightHand', 2);
  const biceps: Muscle = hero.muscle('biceps_brachii_r');
  biceps.override = 1;
  biceps.strength = 0.5;
  stepFor(runtime, 30);
  near(hero.heading, 1 + Math.PI / 12, 0.03);
  assert.deepEqual([biceps.name, biceps.override, biceps.strength], ['biceps_brachii_r', 1, 0.5]);
  assert.ok(biceps.activation > 0.99 && biceps.force > 10 && biceps.length > 0.2);
  biceps.override = undefined;
  assert.equal(hero.muscle('brachialis_2_r').name, 'brachialis_2_r');
  assert.deepEqual([hero.mesh, hero.quality, hero.tissueEnabled], [undefined, undefined, false]);
}

async function aFollower(runtime: Runtime): Promise<void> {
  const hero = await runtime.spawn('follow', NO_TISSUE);
  const bones: { name: string; parent?: object; matrixWorld: { elements: number[] } }[] = [];
  for (const { name, role = name, parent, joint } of hero.figure.bones) {
    const elements = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...joint.centre, 1];
    bones.push({ name: role === 'head' ? 'bonce' : role, parent: bones[parent], matrixWorld: { elements } });
  }
  const [skeleton, map]: [HostSkeleton, JointMap] = [{ bones, boneInverses: undefined }, { head: 'bonce' }];
  await hero.follow(skeleton, map);
  for (const { matrixWorld } of bones) matrixWorld.elements[12] += 5;
  stepFor(runtime, 30);
  near(hero.jointPosition()[0], 5, 0.05);
  hero.carry('rightHand', 200);
  stepFor(runtime, 5);
  assert.ok(hero.saturatedJoints.includes('rightUpperArm'));
  await hero.follow();
}

async function tissue(runtime: Runtime): Promise<void> {
  const settings: TissueSettings = {
    substeps: 3,
    multigrid: true,
    collision: true,
    fibres: true,
    density: 1060,
    gravity: 9.81,
    shearModulus: 15000,
    bulkModulus: 300000,
    volumeFeedback: 0.5,
    tendonModulus: 30000000,
    fibreCohesion: 2,
    contactStiffness: 1000000000,
    contactPeriod: 4,
    damping: 15,
    detailStiffness: 6000000,
    detailDamping: 0.15,
  };
  const clip: ClipBytes = { name: 'curl.json', bytes: readFileSync(CLIP) };
  const quality: Quality = 'low';
  const onProgress = (share: number, step: string) => assert.ok(share <= 1 && typeof step === 'string');
  const options = { quality, tissue: settings, range: [0, 60], loop: false, map: {}, up: 'y', onProgress } as const;
  const arm = await runtime.spawn('curl', { ...options, clip });
  const { kind, adapter, device } = runtime.backend ?? assert.fail();
  assert.deepEqual([kind, typeof adapter, device, arm.quality], ['cpu', 'string', undefined, 'low']);
  arm.drawn = true;
  arm.muscle('brachialis_r').override = 1;
  stepFor(runtime, 10);
  const { vertexCount, vertices, origin, muscles, bones, bonePoses }: CharacterMesh = arm.mesh ?? assert.fail();
  const floats = 'floats' in vertices ? vertices.floats : assert.fail(`${vertices.buffer.size - vertices.byteOffset}`);
  const { first, count, triangles, tendon } = muscles.find(({ name }) => name === 'brachialis_r') ?? assert.fail();
  assert.deepEqual([origin.length, bonePoses.length, tendon.length], [3, 7 * bones.length, count]);
  assert.ok(floats.length >= 8 * vertexCount && Math.max(...triangles) < count);
  assert.ok(bones.some(({ name, positions, triangles }) => name && positions.length > 0 && triangles.length > 0));
  near(Math.hypot(...floats.subarray(8 * first + 4, 8 * first + 7)), 1, 0.01);
  assert.ok(floats[8 * first + 7] > 0.9);
  arm.tissueEnabled = false;
  assert.equal(arm.tissueEnabled, false);

  const late = await runtime.spawn('curl', { clip: CLIP, tissue: false });
  await late.setQuality('low', onProgress);
  assert.equal(late.tissueEnabled, true);

  const profiler = runtime.profiler ?? assert.fail();
  const span: Span = profiler.spans.find(({ stage }) => stage) ?? assert.fail();
  assert.ok(span.name && span.tick >= 0 && span.startMs > 0 && span.ms >= 0 && !span.onGpu);
  const timings: Timing[] = [profiler.frame(), profiler.systems()['solve-tissue'], profiler.stages().cycle];
  for (const { meanMs, p95Ms, maxMs } of timings) assert.ok(meanMs > 0 && p95Ms <= maxMs);
  assert.ok('traceEvents' in profiler.trace());
  runtime.profiler = undefined;
}

async function components(runtime: Runtime): Promise<void> {
  const arm = await runtime.spawn('curl');
  const [walker, follower] = [await runtime.spawn('walk', NO_TISSUE), await runtime.spawn('follow', NO_TISSUE)];
  arm.muscle('brachialis_r').override = 0.75;
  stepFor(runtime, 12);
  const world: World = runtime.world;
  const { Anatomy, Bone, Character, Constraints, Display, Fibers, Muscle, Tendon, TetVertices } = world.components;
  const { Controller, Following, Musculoskeleton, Playback, Skins } = world.components;
  const all = (component: object) => [...query(world, [component])];
  const id: number = arm.entity;
  assert.deepEqual([Controller, Following, Anatomy, Skins].map(all), [[walker.entity], [follower.entity], [id], []]);
  for (const component of [Character, Musculoskeleton, Playback, Display]) assert.equal(all(component).length, 3);
  assert.deepEqual([world.tick, world.substep, world.blend, Playback.startTick[id]], [12, 0, 1, 0]);
  assert.deepEqual([Character.name[id], Display.drawn[id], Anatomy.enabled[id]], [arm.name, false, true]);
  assert.deepEqual(Display.poses[id], arm.poses);
  assert.equal(Display.posture[id].length, Display.lastPosture[id].length);
  assert.equal(Anatomy.poses[id].length, Anatomy.drawnPoses[id].length);

  const bone = Character.bones[id][2];
  assert.deepEqual([Bone.character[bone], Bone.name[bone]], [id, arm.figure.bones[2].name]);
  for (const [i, value] of Bone.pose[bone].entries()) near(value, arm.poses[14 + i], 1e-6);

  const muscle = Anatomy.muscles[id].find((entity) => Muscle.name[entity] === 'brachialis_r') ?? assert.fail();
  assert.equal(Muscle.character[muscle], id);
  for (const range of [TetVertices, Fibers, Constraints]) {
    assert.ok(hasComponent(world, muscle, range) && range.first[muscle] >= 0 && range.count[muscle] > 0);
  }
  near(Fibers.activation[muscle], 0.75, 0.01);

  const [line] = Muscle.tendons[muscle];
  const { activation, strength, length, force } = arm.muscle(Tendon.name[line]);
  assert.ok(Character.tendons[id].includes(line));
  assert.deepEqual(
    [Tendon.character, Tendon.override, Tendon.activation, Tendon.strength, Tendon.length, Tendon.force].map(
      (column) => column[line],
    ),
    [id, 0.75, activation, strength, length, force],
  );
  assert.equal(Tendon.override[Character.tendons[walker.entity][0]], -1);
}

async function systems(runtime: Runtime, faults: Fault[]): Promise<void> {
  const arm = await runtime.spawn('curl', NO_TISSUE);
  const substep = ['activate-muscles', 'step-skeletons'];
  const [early, late] = [
    ['sample-clips', 'infer-policy', 'follow-poses'],
    ['fade-tissue', 'pose-anatomy', 'find-contacts', 'solve-tissue'],
  ];
  const ran: string[] = [];
  const removers = [...early, ...substep, ...late].flatMap((name) => [
    runtime.addSystem({ name: `before ${name}`, run: () => ran.push(name) }, { before: name }),
    runtime.addSystem({ name: `after ${name}`, run: () => ran.push(name) }, { after: name }),
  ]);
  runtime.step();
  const expected = [...early, ...substep, ...substep, ...late].flatMap((name) => [name, name]);
  assert.deepEqual(ran, expected);
  for (const remove of removers) remove();

  let activation = 0;
  const cramp: System = {
    name: 'cramp',
    run(world) {
      const { Tendon } = world.components;
      for (const tendon of query(world, [Tendon])) Tendon.activation[tendon] = activation;
    },
  };
  runtime.addSystem(cramp, { after: 'activate-muscles' });
  const schedule: Schedule = runtime.schedule;
  const group = schedule.find((entry) => 'systems' in entry && entry.systems.includes(cramp));
  assert.equal(group && 'count' in group && group.count, 2);
  const forces = [0, 1].map((level) => {
    activation = level;
    runtime.step();
    return arm.muscle('brachialis_r').force;
  });
  assert.ok(forces[1] > forces[0] + 100);
  activation = Number.NaN;
  runtime.step();
  const [{ code, tick, message, character }] = faults;
  assert.deepEqual([code, tick, typeof message, character], ['DIVERGED', 3, 'string', arm]);
}

async function drawing(runtime: Runtime): Promise<void> {
  const hero = await runtime.spawn('follow');
  const options: SkinOptions = { model: undefined, map: undefined, fat: 0.01, gain: 1 };
  const viewOptions: SkinViewOptions = { ...options, model: undefined, animated: false };
  const [view, skinView] = [new CharacterView(hero), await SkinView.create(hero, viewOptions)];
  const scene = new Scene().add(view, skinView);
  view.colouring = 'strain';
  view.colouring = 'activation';
  view.highlighted = 'soleus_r';
  const skin: Skin = skinView.skin;
  const { version } = skin;
  runtime.step();
  scene.updateMatrixWorld();
  const parts: Object3D[] = [view.bones, view.lines, view.muscles];
  const meshes: readonly SkinnedMesh[] = skinView.meshes;
  assert.ok(view instanceof Group && view.character === hero && skinView.character === hero && hero.drawn);
  assert.ok(parts.every(({ isObject3D }) => isObject3D) && meshes[0].isSkinnedMesh && skin.version > version);

  const { name, nodes, meshes: bound }: SkinModel = skin.model;
  const [{ positions, normals, triangles, joints, weights, skeleton, inverseBinds }] = bound;
  assert.ok(name && nodes[0].name && nodes[0].parent === -1 && triangles.length > 0 && skin.scale === 1);
  assert.deepEqual(
    [nodes[0].matrix, skin.matrices[0], skin.matrices, normals, joints, inverseBinds].map((list) => list?.length),
    [16, 16, nodes.length, positions.length, weights.length, skeleton.length],
  );
  const isPlain = () => skin.meshes[0].positions.every((value, i) => value === positions[i]);
  assert.ok(!isPlain() && skin.meshes[0].normals);
  skin.gain = 0;
  await skin.refresh();
  assert.ok(isPlain());
  skin.drawn = false;

  const second = await hero.addSkin(options);
  assert.equal(second.gain, 1);
  second.remove();
  view.dispose();
  skinView.dispose();
  assert.equal(scene.children.length, 0);
}

export const PARTS = { timeAndSnapshots, shippedScenes, aWalker, aFollower, tissue, components, systems, drawing };

/** Pixi needs a page, so this is only compiled. */
export function overlay(Overlay: typeof ProfilerOverlay, runtime: Runtime, hero: Character): void {
  const panel = new Overlay(runtime);
  const removePlot: () => void = panel.plot(hero, 'soleus_r');
  panel.position.set(0, 0);
  removePlot();
  panel.destroy({ children: true });
}
