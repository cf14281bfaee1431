import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import fc from 'fast-check';
import { validateBytes } from 'gltf-validator';
import {
  AnimationMixer,
  BufferAttribute,
  type Material,
  type Object3D,
  Scene,
  type SkinnedMesh,
  Vector3,
} from 'three/webgpu';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { humanFigure } from '../../engine/authoring/human/generate.ts';
import { voxelise } from '../../engine/authoring/meshing/voxels.ts';
import { checkModel } from '../../engine/authoring/skin/check-model.ts';
import { placeAnatomy } from '../../engine/authoring/skin/place-anatomy.ts';
import { standModel } from '../../engine/authoring/skin/stance.ts';
import { InputError } from '../../engine/core/errors.ts';
import { gltfCharacter } from '../../engine/formats/gltf-character.ts';
import { readGltfGeometry } from '../../engine/formats/gltf-document.ts';
import { readCharacter } from '../../tools/run/skins.ts';
import { fascicle, scratchFolder } from '../../tools/testing/cli.ts';
import { type MannequinOptions, mannequin, writeGlb } from '../../tools/testing/mannequin.ts';
import { dataFile } from '../../tools/testing/needs.ts';
import { stepFor } from '../../tools/testing/runtime.ts';
import { largestGap } from '../../tools/testing/states.ts';
import { drawnVertices, loadGlb, rmsDistance } from '../../tools/testing/three.ts';
import { type Character, createRuntime, type Runtime, type Skin } from '../node/index.ts';
import { SkinView } from './index.ts';

let runtime: Runtime;
beforeAll(async () => {
  runtime = await createRuntime({ backend: 'cpu', threads: 1 });
});
afterEach(() => {
  for (const character of runtime.characters) character.despawn();
});
afterAll(() => runtime.dispose());

const glbOf = (options?: MannequinOptions) => writeGlb(mannequin(options));
const meshIn = (root: Object3D, name: string) => root.getObjectByName(name) as SkinnedMesh;
const positionsIn = (root: Object3D, name: string) => {
  const { position } = meshIn(root, name).geometry.attributes;
  return new Float32Array(3 * position.count).map((_, i) => position.getComponent(Math.floor(i / 3), i % 3));
};

/** The share of the fitted muscles' vertices that lie within the character's mesh. */
function shareInside(hero: Character, { boundModel, fit }: Skin): number {
  const { origin, spacing, size, inside } = voxelise([boundModel.surface], 0.008);
  const flesh = placeAnatomy(fit, runtime.world.components.Anatomy.body[hero.entity]);
  const count = hero.mesh?.vertexCount ?? 0;
  let found = 0;
  for (let vertex = 0; vertex < count; vertex++) {
    const [x, y, z] = origin.map((start, axis) => Math.round((flesh[3 * vertex + axis] - start) / spacing));
    found += inside[x + size[0] * (y + size[1] * z)] ?? 0;
  }
  return found / count;
}

test('a cartoon walks where the figure does, with muscles in its body and none in its props, however it was saved', async () => {
  const hero = await runtime.spawn('walk', { position: [3, -2] });
  const [{ scene: model }, { scene: awkward }] = [
    await loadGlb(await glbOf()),
    await loadGlb(await glbOf({ awkward: true })),
  ];
  const home = new Scene().add(model);
  const { geometry, material } = meshIn(model, 'lower');
  const rest = Object.fromEntries(['upper', 'lower', 'shield'].map((name) => [name, positionsIn(model, name)]));
  const standing = drawnVertices(home, meshIn(model, 'lower'));
  const view = await SkinView.create(hero, { model });
  const other = await SkinView.create(hero, { model: awkward });
  // To mid-stance. Around toe-off, its long feet dip into the floor.
  stepFor(runtime, 24);

  const legs = drawnVertices(view, meshIn(model, 'lower'));
  expect(largestGap(legs, drawnVertices(other, meshIn(awkward, 'lower')))).toBeLessThan(0.002);
  expect(Math.abs(Math.min(...legs.filter((_, i) => i % 3 === 1)))).toBeLessThan(0.04);
  for (const side of ['Left', 'Right']) {
    const direction = (from: Vector3, to: Vector3) => to.sub(from).normalize();
    const theirs = (name: string) => meshIn(model, side + name).getWorldPosition(new Vector3());
    const ours = (role: string) => new Vector3(...hero.jointPosition(side.toLowerCase() + role));
    expect(direction(theirs('Leg'), theirs('Foot')).angleTo(direction(ours('LowerLeg'), ours('Foot')))).toBeLessThan(
      0.02,
    );
    // The figure's own wrist lies 3° off the line of its straight arm.
    expect(
      direction(theirs('ForeArm'), theirs('Hand')).angleTo(direction(ours('LowerArm'), ours('Hand'))),
    ).toBeLessThan(0.06);
    expect(theirs('Foot').distanceTo(ours('Foot'))).toBeLessThan(0.15);
  }
  expect(shareInside(hero, view.skin)).toBeGreaterThan(0.95);

  const [upper, lower] = ['upper', 'lower'].map((name) => positionsIn(model, name));
  expect(largestGap(lower, rest.lower)).toBeGreaterThan(0.001);
  expect(positionsIn(model, 'shield')).toEqual(rest.shield);
  const byRest = (name: string, moved: typeof upper) =>
    Array.from({ length: moved.length / 3 }, (_, v) => [rest[name], moved].map((p) => `${p.slice(3 * v, 3 * v + 3)}`));
  const above = new Map(byRest('upper', upper) as [string, string][]);
  const seam = byRest('lower', lower).filter(([before]) => above.has(before));
  expect(seam.filter(([before, after]) => after !== before).length).toBeGreaterThan(20);
  expect(seam.filter(([before, after]) => above.get(before) !== after)).toEqual([]);
  expect(meshIn(model, 'lower').material).toBe(material);
  expect(meshIn(model, 'lower').geometry.attributes.uv.array).toEqual(geometry.attributes.uv.array);

  view.skin.gain = 0.5;
  await view.skin.refresh();
  expect(rmsDistance(positionsIn(model, 'lower'), rest.lower) / rmsDistance(lower, rest.lower)).toBeCloseTo(0.5, 2);
  view.dispose();
  expect(model.parent).toBe(home);
  expect(largestGap(drawnVertices(home, meshIn(model, 'lower')), standing)).toBeLessThan(1e-6);
});

test('a model that the game poses is left alone, and is unchanged in its bind pose while its muscles rest', async () => {
  const { scene: model } = await loadGlb(await glbOf());
  const mesh = meshIn(model, 'upper');
  const rest = drawnVertices(model, mesh);
  const hero = await runtime.spawn('follow');
  await hero.follow(mesh.skeleton);
  const view = await SkinView.create(hero, { model: mesh, animated: true });
  const missAt = (activation: number) => {
    for (const muscle of hero.muscles) muscle.override = activation;
    stepFor(runtime, 40);
    view.updateMatrixWorld();
    return rmsDistance(drawnVertices(model, mesh), rest);
  };
  const relaxed = missAt(0);
  expect(relaxed).toBeLessThan(0.0003);
  expect(missAt(0.5)).toBeGreaterThan(4 * relaxed);

  const works = (change: () => void) => {
    change();
    view.updateMatrixWorld();
    const { version } = view.skin;
    runtime.step();
    return view.skin.version > version;
  };
  const [show, draw] = [
    (visible) => () => Object.assign(view, { visible }),
    (drawn) => () => Object.assign(view.skin, { drawn }),
  ];
  const changes = [show(false), show(true), draw(false), show(false), show(true), draw(true)];
  expect(changes.map(works)).toEqual([false, true, false, false, false, true]);
});

test.for(['CesiumMan', 'human-base-animations'])('the anatomy fits inside %s, and moves it', async (name, context) => {
  const { model } = await readCharacter(dataFile(context, `characters/${name}.glb`));
  const hero = await runtime.spawn('walk');
  const skin = await hero.addSkin({ model });
  expect(shareInside(hero, skin)).toBeGreaterThan(0.9);
  const moved = largestGap(skin.meshes[0].positions, model.meshes[0].positions);
  expect(moved).toBeGreaterThan(0.002);
  expect(moved).toBeLessThan(0.04);
});

test('a rig’s root stays between the feet in a squat, so that heels weighted to it keep their shape', async (context) => {
  const { model } = await readCharacter(dataFile(context, 'characters/human-base-animations.glb'));
  const lifter = await runtime.spawn('follow', { clip: 'assets/clips/squat.json', start: 1.8, quality: 'learned' });
  const { matrices } = await lifter.addSkin({ model, gain: 0 });
  expect(lifter.jointPosition('hips')[1]).toBeLessThan(0.7);
  expect(Math.abs(matrices[model.nodes.findIndex(({ name }) => name === 'root')][13])).toBeLessThan(0.03);
});

test('baking keeps a character’s size, materials, morph targets and props', async () => {
  const [given, file] = ['given.glb', 'baked.glb'].map((name) => join(scratchFolder(), name));
  writeFileSync(given, await glbOf({ awkward: true }));
  const options = ['--seconds', '0.2', '--error', '0.01', '--quality', 'learned'];
  expect(fascicle(['bake', 'walk', '--character', given, '--out', file, ...options]).stderr).not.toMatch(/error|warn/);
  const bytes = readFileSync(file);
  expect((await validateBytes(bytes)).issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);
  const { scene, animations } = await loadGlb(bytes);
  const { scene: plain } = await loadGlb(await glbOf());
  const upper = meshIn(scene, 'upper');
  const [unplayed, original] = [scene, (await loadGlb(readFileSync(given))).scene].map((root) =>
    drawnVertices(root, meshIn(root, 'upper')),
  );
  expect(largestGap(unplayed, original)).toBe(0);

  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  mixer.setTime(0.1);
  const view = await SkinView.create(await runtime.spawn('walk', { quality: 'learned' }), { model: plain });
  view.scale.setScalar(1 / view.skin.scale);
  stepFor(runtime, 6);
  for (const name of ['upper', 'lower', 'shield', 'sword']) {
    expect(
      rmsDistance(drawnVertices(scene, meshIn(scene, name)), drawnVertices(view, meshIn(plain, name))),
    ).toBeLessThan(1e-4);
  }
  expect(upper.material).toMatchObject({ name: 'paint', clearcoat: 0.5 });
  expect(upper.morphTargetInfluences?.[upper.morphTargetDictionary?.smile ?? -1]).toBe(0.25);
});

const figure = humanFigure();
const stand = async (bytes: Uint8Array) =>
  standModel(checkModel(gltfCharacter(await readGltfGeometry(bytes, 'a.glb'), 'a.glb').model), figure);

test('a rig that is no humanoid is told which joints it lacks', async () => {
  const bytes = await glbOf({ without: /Right(Arm|ForeArm|Hand)/ });
  await expect(stand(bytes)).rejects.toThrow(/a.glb: it has no joint for .*rightUpperArm, rightLowerArm, rightHand\./);
});

test('a damaged character is read or refused, and never crashes', async () => {
  const whole = await glbOf();
  const jsonEnd = 20 + new DataView(whole.buffer, whole.byteOffset).getUint32(12, true);
  const digits = [...whole.subarray(0, jsonEnd).keys()].filter((at) => /\d/.test(String.fromCharCode(whole[at])));
  const edit = fc.oneof(
    fc.tuple(fc.constantFrom(...digits), fc.integer({ min: 48, max: 57 })),
    fc.tuple(fc.nat(whole.length - 1), fc.constantFrom(0, 127, 255)),
  );
  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
    const bytes = whole.slice();
    for (const [at, byte] of edits) bytes[at] = byte;
    await stand(bytes).then(
      ({ scale }) => expect(scale).toBeGreaterThan(0),
      (error) => expect(error).toBeInstanceOf(InputError),
    );
  });
  await fc.assert(property, { seed: 8, numRuns: 60 });
});

test('it shades what is tense and unmasked, on arrays and materials that it gives back', async () => {
  const { scene: model } = await loadGlb(await glbOf());
  const [upper, lower] = ['upper', 'lower'].map((name) => meshIn(model, name));
  const { geometry, material } = lower;
  upper.geometry.setAttribute(
    '_muscle',
    new BufferAttribute(new Float32Array(upper.geometry.attributes.position.count), 1),
  );
  const hero = await runtime.spawn('walk');
  await expect(SkinView.create(hero, { model, shading: 5 })).rejects.toThrow(/shading.*5/);
  const view = await SkinView.create(hero, { model });
  stepFor(runtime, 3);
  const mostShaded = (mesh: SkinnedMesh) => {
    view.updateMatrixWorld();
    return Math.max(...mesh.geometry.attributes.muscleShading.array);
  };
  const natural = mostShaded(lower);
  expect(natural).toBeGreaterThan(0.2);
  expect(mostShaded(upper)).toBe(0);
  view.shading = 2;
  expect(mostShaded(lower)).toBe(2 * natural);
  view.skin.gain = 0;
  await view.skin.refresh();
  expect(mostShaded(lower)).toBe(0);
  expect(lower.geometry.attributes.uv.array).toBe(geometry.attributes.uv.array);

  const isPatched = (target: object) => Object.hasOwn(target, 'onBeforeCompile');
  const swapped = (material as Material).clone();
  upper.material = lower.material = swapped;
  view.updateMatrixWorld();
  expect(isPatched(swapped)).toBe(true);
  view.dispose();
  expect([material, swapped].map(isPatched)).toEqual([false, false]);
  expect(lower.geometry).toBe(geometry);
  expect(geometry.hasAttribute('muscleShading')).toBe(false);
});

test('a WebGL page with a SkinView does not download the WebGPU renderer', async () => {
  const contents = "import { SkinView } from 'fascicle/three'; console.log(SkinView);";
  const options = { bundle: true, splitting: true, format: 'esm', outdir: '.', write: false, metafile: true } as const;
  const { outputs } = (await build({ stdin: { contents, resolveDir: '.' }, ...options })).metafile;
  const fetched = new Set(['stdin.js']);
  for (const file of fetched) {
    for (const { path, kind } of outputs[file].imports) if (kind === 'import-statement') fetched.add(path);
  }
  const holdsWebGpu = (file: string) =>
    Object.keys(outputs[file].inputs).some((input) => /three\.(webgpu|nodes)/.test(input));
  expect([[...fetched].some(holdsWebGpu), Object.keys(outputs).some(holdsWebGpu)]).toEqual([false, true]);
});
