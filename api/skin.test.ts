import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { validateBytes } from 'gltf-validator';
import { AnimationMixer, LoopOnce } from 'three/webgpu';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { distancesOutside } from '../engine/authoring/skin/outside.ts';
import { measureArm, measureNormals } from '../tools/bench/flesh-measures.ts';
import { measureError } from '../tools/bench/frame.ts';
import { HostModel } from '../tools/bench/host-model.ts';
import { skinMeshes } from '../tools/picture/skin.ts';
import { readCharacter } from '../tools/run/skins.ts';
import { fascicle, scratchFolder, writeArmScene } from '../tools/testing/cli.ts';
import { dataFile, skipWithout } from '../tools/testing/needs.ts';
import { openRuntime, stepFor, worldSurface } from '../tools/testing/runtime.ts';
import { boxSurface, signedVolume } from '../tools/testing/shapes.ts';
import { largestGap } from '../tools/testing/states.ts';
import { drawnVertices, loadGlb, rmsDistance } from '../tools/testing/three.ts';
import { requestAdapter } from './node/dawn.ts';
import { createRuntime, type Runtime, type Skin } from './node/index.ts';
import { SkinView } from './three/index.ts';

// One runtime, so that each skin is made once.
let runtime: Runtime;
beforeAll(async () => {
  runtime = await createRuntime({ backend: 'cpu', threads: 1 });
});
afterEach(() => {
  for (const character of runtime.characters) character.despawn();
});
afterAll(() => runtime.dispose());

const movesOf = ({ meshes, model }: Skin) => meshes[0].positions.map((x, i) => x - model.meshes[0].positions[i]);

test('points outside a box are found, with their distances', () => {
  const points = Float32Array.of(0.05, 0.05, 0.05, 0.103, 0.02, 0.09, 0.09, 0.01, 0.099, 0.01, 0.01, -0.02);
  const [distances] = distancesOutside(boxSurface([0.1, 0.1, 0.1]), [points]);
  expect(distances).toEqual([expect.closeTo(0.003, 6), expect.closeTo(0.02, 6)]);
});

test('the built-in skin is closed, and holds about the body’s mass in water', async () => {
  const [mesh] = (await (await runtime.spawn('walk')).addSkin()).model.meshes;
  const { triangles } = mesh;
  const edges = Array.from(triangles, (from, i) => [from, triangles[i % 3 === 2 ? i - 2 : i + 1]]);
  const known = new Set(edges.map(String));
  expect(edges.filter(([from, to]) => !known.has(String([to, from])))).toEqual([]);
  expect(Math.abs((1000 * signedVolume(mesh)) / 68 - 1)).toBeLessThan(0.15);
});

// The hardest half second of each.
test.for(Object.entries({ walk: 0, run: 0, kick: 1.8, squat: 1.2, swim: 1.6 }))(
  'no muscle comes through the skin in the %s, as some do with plain skinning',
  async ([name, start]) => {
    const hero = await runtime.spawn('follow', { clip: `assets/clips/${name}.json`, start });
    const skin = await hero.addSkin();
    hero.drawn = true;
    const worstAt = async (gain: number) => {
      Object.assign(skin, { gain, drawn: true });
      await skin.refresh();
      skin.drawn = false;
      const [outside] = distancesOutside(skinMeshes(skin)[0], [Float32Array.from(worldSurface(hero))]);
      return outside.reduce((most, metres) => Math.max(most, metres), 0);
    };
    for (let look = 0; look < 3; look++) {
      stepFor(runtime, 10);
      expect(await worstAt(1)).toBeLessThan(0.001);
    }
    expect(await worstAt(0)).toBeGreaterThan(0.003);
  },
);

test('a tensed biceps shows through, more with gain and less under fat, and not at all without tissue', async () => {
  // Posed, so that both arms bend alike.
  const scene = writeArmScene(scratchFolder(), { skeleton: 'posed' });
  const arms = [await runtime.spawn(scene), await runtime.spawn(scene)];
  arms[1].muscle('biceps_brachii_r').override = 1;
  stepFor(runtime, 30);
  const [shoulder, elbow] = ['rightUpperArm', 'rightLowerArm'].map((bone) => arms[1].jointPosition(bone));
  const bulgeWith = async (options: object) => {
    const skins = [await arms[0].addSkin(options), await arms[1].addSkin(options)];
    const [slack, tense] = skins.map(movesOf);
    const normals = skins[0].model.meshes[0].normals ?? [];
    const rise = (vertex: number) =>
      [0, 1, 2].reduce((sum, k) => sum + (tense[3 * vertex + k] - slack[3 * vertex + k]) * normals[3 * vertex + k], 0);
    const drawn = skinMeshes(skins[0])[0].positions;
    const isOverBiceps = (vertex: number) =>
      Math.abs(drawn[3 * vertex + 1] - (shoulder[1] + elbow[1]) / 2) < 0.04 && drawn[3 * vertex + 2] > shoulder[2];
    const overBiceps = [...new Array(slack.length / 3).keys()].filter(isOverBiceps);
    return { skins, height: Math.max(...overBiceps.map(rise)) };
  };
  const { skins, height } = await bulgeWith({});
  expect(height).toBeGreaterThan(0.002);
  expect((await bulgeWith({ gain: 3 })).height).toBeGreaterThan(2 * height);
  expect((await bulgeWith({ fat: 0.025 })).height).toBeLessThan(0.8 * height);

  arms[1].tissueEnabled = false;
  stepFor(runtime, 16);
  expect(skins[1].meshes[0].positions).toEqual(skins[1].model.meshes[0].positions);
  await expect(arms[0].addSkin({ fat: 4 })).rejects.toThrow(/addSkin fat/);
  await expect((await runtime.spawn('curl', { tissue: false })).addSkin()).rejects.toThrow(/no tissue/);
});

test('under a realistic man, the solver’s arm gains a person’s girth, and the learned model comes near it', async (context) => {
  const { model } = await readCharacter(dataFile(context, 'characters/makehuman-male-muscular.glb'));
  const host = await HostModel.create(runtime, await runtime.spawn('follow'), { model });
  const { bentGain, tensedGain } = await measureArm(host);
  expect([bentGain >= 0, tensedGain > 0.07, tensedGain < 0.13]).toEqual([true, true, true]);
  expect((await measureNormals(host)).p90Deg).toBeGreaterThan(8);
  const kick = dataFile(context, 'motion/kick_cmu_10_02_daz.bvh');
  expect((await measureError(runtime, model, [kick])).errorShare).toBeLessThan(0.3);
});

test('the solver and the learned model take over from each other without a jump, or a dip to plain skinning', async () => {
  const hero = await runtime.spawn('follow', { quality: 'learned', clip: 'assets/clips/overhead.json', range: [0, 1] });
  const skin = await hero.addSkin();
  for (const muscle of hero.muscles) muscle.override = 0.6;
  stepFor(runtime, 30);
  const none = movesOf(skin).fill(0);
  for (const quality of ['low', 'learned'] as const) {
    const frames = [movesOf(skin)];
    await hero.setQuality(quality);
    for (let tick = 0; tick < 20; tick++) {
      runtime.step();
      frames.push(movesOf(skin));
    }
    const sizes = frames.map((frame) => rmsDistance(frame, none));
    const steps = frames.slice(1).map((frame, tick) => rmsDistance(frame, frames[tick]));
    expect(Math.max(...steps)).toBeLessThan(0.135 * Math.max(sizes[0], sizes[20]));
    expect(Math.min(...sizes)).toBeGreaterThan(0.7 * Math.min(sizes[0], sizes[20]));
    expect([hero.quality, hero.mesh === undefined]).toEqual([quality, quality === 'learned']);
  }
});

test('a GPU’s tissue moves the skin as the CPU’s does', async (context) => {
  if (!(await requestAdapter())) skipWithout(context, 'needs a WebGPU adapter, such as a Vulkan driver');
  const moves = [];
  for (const host of [runtime, await openRuntime({ backend: 'gpu' })]) {
    const skin = await (await host.spawn('curl', { start: 0.8 })).addSkin();
    stepFor(host, 4);
    await skin.refresh();
    moves.push(movesOf(skin));
  }
  const none = moves[0].map(() => 0);
  expect(largestGap(moves[0], none)).toBeGreaterThan(0.003);
  // Each solves its own tissue here. From one state, gpu-skin.test.ts holds every vertex to half a millimetre.
  expect(rmsDistance(moves[0], moves[1])).toBeLessThan(0.05 * rmsDistance(moves[0], none));
});

test('the baked walk is valid glTF, and plays in plain three.js as the live skin does, as near as it says', async () => {
  const file = join(scratchFolder(), 'walk.glb');
  const { stdout, status } = fascicle(['bake', 'walk', '--out', file, '--json', '--backend', 'cpu', '--threads', '1']);
  expect(status).toBe(0);
  const report = JSON.parse(stdout);
  const bytes = readFileSync(file);
  expect(report.bytes).toBe(bytes.length);
  expect(report.targets).toBeLessThanOrEqual(32);
  expect((await validateBytes(bytes)).issues.messages.filter(({ severity }) => severity <= 1)).toEqual([]);

  const { scene, animations } = await loadGlb(bytes);
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations[0]).setLoop(LoopOnce, 1).play();
  const view = await SkinView.create(await runtime.spawn('walk'));
  const squares: number[] = [];
  for (let tick = 0; tick < report.frames - 6; tick += 6) {
    mixer.setTime(tick / 60);
    const baked = drawnVertices(scene, scene.getObjectByProperty('isSkinnedMesh', true));
    squares.push(rmsDistance(baked, drawnVertices(view, view.meshes[0])) ** 2);
    view.skin.drawn = false;
    stepFor(runtime, 5);
    view.skin.drawn = true;
    runtime.step();
  }
  const rmsMm = 1000 * Math.sqrt(squares.reduce((sum, square) => sum + square) / squares.length);
  expect(rmsMm).toBeLessThan(1);
  expect(Math.abs(rmsMm / report.rmsMm - 1)).toBeLessThan(0.25);
  expect(report.plainRmsMm).toBeGreaterThan(5 * rmsMm);
});
