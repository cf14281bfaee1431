import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { GLTF, Node } from '@gltf-transform/core';
import { validateBytes } from 'gltf-validator';
import { AnimationMixer, LoopOnce, type SkinnedMesh } from 'three/webgpu';
import { expect, test } from 'vitest';
import { createRuntime } from '../../api/node/index.ts';
import { SkinView } from '../../api/three/index.ts';
import { unpackGltf } from '../../engine/formats/gltf-document.ts';
import { fascicle, scratchFolder } from '../testing/cli.ts';
import { mannequin, writeGlb } from '../testing/mannequin.ts';
import { drawnVertices, loadGlb, rmsDistance } from '../testing/three.ts';
import { addAccessor } from './documents.ts';
import { GltfFile } from './gltf-file.ts';

const jsonOf = (bytes: Uint8Array): Required<GLTF.IGLTF> =>
  JSON.parse(new TextDecoder().decode(unpackGltf(bytes).text));

/** It curls an arm and smiles along a spline, lifts a leg, or only smiles. Its maker has an extension of their own. */
async function animatedMannequin(): Promise<Uint8Array> {
  const document = mannequin();
  const named = (name: string) =>
    document
      .getRoot()
      .listNodes()
      .find((node) => node.getName() === name) as Node;
  const animate = (name: string, ...tracks: [string, 'rotation' | 'weights', number[]][]) => {
    const animation = document.createAnimation(name);
    for (const [node, path, values] of tracks) {
      const sampler = document
        .createAnimationSampler()
        .setInterpolation(values.length === 6 ? 'CUBICSPLINE' : 'LINEAR')
        .setInput(addAccessor(document, 'SCALAR', Float32Array.of(0, 0.25)))
        .setOutput(addAccessor(document, path === 'weights' ? 'SCALAR' : 'VEC4', Float32Array.from(values)));
      const channel = document.createAnimationChannel().setTargetNode(named(node)).setTargetPath(path);
      animation.addSampler(sampler).addChannel(channel.setSampler(sampler));
    }
  };
  animate(
    'curl',
    ['LeftForeArm', 'rotation', [0, 0, 0, 1, 0, -0.6, 0, 0.8]],
    ['upper', 'weights', [0, 0, 9, -2, 1, 0]],
  );
  animate('smile', ['upper', 'weights', [0, 1]]);
  animate('lift', ['LeftUpLeg', 'rotation', [0, 0, 0, 1, -0.28, 0, 0, 0.96]]);
  const file = await GltfFile.open(await writeGlb(document), 'a.glb');
  file.json.extensionsUsed?.push('ACME_notes');
  for (const holder of [file.json, ...(file.json.nodes ?? [])]) holder.extensions = { ACME_notes: { accessor: 3 } };
  return file.toGlb();
}

test("baking a character's own clips adds muscles, as near as it says, and changes nothing else", async () => {
  const [given, out] = ['given.glb', 'baked.glb'].map((name) => join(scratchFolder(), name));
  const before = await animatedMannequin();
  writeFileSync(given, before);
  const flags = ['--all-clips', '--megabytes', '0.3', '--json', '--quality', 'learned'];
  const { stdout, stderr } = fascicle(['bake', 'follow', '--character', given, '--out', out, ...flags]);
  expect(stderr.match(/^warning.*/gm)).toEqual([expect.stringMatching(/"smile" moves no joint/)]);
  const [report, after] = [JSON.parse(stdout), readFileSync(out)];
  expect(report.clips.map(({ name }) => name)).toEqual(['curl', 'lift']);
  expect(after.length - before.length).toBe(report.addedBytes);
  expect(report.addedBytes).toBeLessThan(0.3e6);
  expect((await validateBytes(after)).issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);

  const [was, is] = [before, after].map(jsonOf);
  const { accessors, bufferViews, buffers, meshes, animations, ...untouched } = was;
  expect(is).toMatchObject(untouched);
  expect([is.accessors.slice(0, accessors.length), is.bufferViews.slice(0, bufferViews.length)]).toEqual([
    accessors,
    bufferViews,
  ]);
  const [data, kept] = [before, after].map((bytes) => unpackGltf(bytes).binary.subarray(0, buffers[0].byteLength));
  expect(Buffer.compare(data, kept)).toBe(0);
  const jointTracks = ({ name, channels, samplers }: GLTF.IAnimation) => [
    name,
    channels.filter(({ target }) => target.path !== 'weights').map((channel) => [channel, samplers[channel.sampler]]),
  ];
  expect(is.animations.map(jointTracks)).toEqual(animations.map(jointTracks));

  const play = async (bytes: Uint8Array, clip: number) => {
    const { scene, animations } = await loadGlb(bytes);
    const mixer = new AnimationMixer(scene);
    mixer.clipAction(animations[clip]).setLoop(LoopOnce, 1).play();
    const upper = scene.getObjectByName('upper') as SkinnedMesh;
    const at = (seconds: number) => mixer.setTime(seconds) && drawnVertices(scene, upper);
    return { scene, upper, at, seconds: animations[clip].duration };
  };
  for (const clip of [0, 1]) {
    const both = [await play(before, clip), await play(after, clip)];
    const [theirs, ours] = both.map(
      ({ at, upper, seconds }) => at(0.107) && [seconds, upper.morphTargetInfluences?.[0]],
    );
    expect(ours).toEqual(theirs.map((value) => expect.closeTo(value, 5)));
  }

  // The same clip under live muscles, as a game would play it.
  const [live, baked, plain] = [await play(before, 0), await play(after, 0), await play(before, 0)];
  const runtime = await createRuntime({ backend: 'cpu', threads: 1 });
  const character = await runtime.spawn('follow', { quality: 'learned' });
  const view = await SkinView.create(character, { model: live.scene, animated: true });
  for (const { scene } of [live, baked, plain]) scene.scale.setScalar(view.skin.scale);
  live.at(0);
  await character.follow(live.upper.skeleton);
  for (let tick = -24; tick <= 14; tick++) live.at(Math.max(tick, 0) / 60) && runtime.step();
  const [wanted, got, unbaked] = [live, baked, plain].map(({ at }) => at(14 / 60));
  runtime.dispose();
  expect(1000 * rmsDistance(got, wanted)).toBeLessThan(2 * report.clips[0].rmsMm);
  expect(rmsDistance(got, wanted)).toBeLessThan(0.3 * rmsDistance(unbaked, wanted));

  const again = fascicle(['bake', 'follow', '--character', out, '--out', given, '--all-clips']);
  expect([again.status, again.stderr]).toEqual([2, expect.stringMatching(/baked into it already/)]);
});

test('only bake takes a second clip', () => {
  const { status, stderr } = fascicle(['run', 'follow', '--clip', 'a.bvh', '--clip', 'b.bvh']);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/one clip, and has a.bvh already/)]);
});
