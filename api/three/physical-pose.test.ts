import { AnimationClip, AnimationMixer, Quaternion, QuaternionKeyframeTrack, Scene, Vector3 } from 'three/webgpu';
import { expect, test } from 'vitest';
import { mannequin, writeGlb } from '../../tools/testing/mannequin.ts';
import { openRuntime } from '../../tools/testing/runtime.ts';
import { loadGlb } from '../../tools/testing/three.ts';
import { addMuscles } from './index.ts';

test("an assisted model's own bones fall and get up, and are given back to the game", async () => {
  const runtime = await openRuntime({ onWarning() {} });
  const { scene: model } = await loadGlb(await writeGlb(mannequin()));
  const scene = new Scene().add(model);
  const headAfter = (frames: number) => {
    for (let frame = 0; frame < frames; frame++) {
      runtime.advance(1 / 60);
      scene.updateMatrixWorld();
    }
    return new Vector3().setFromMatrixPosition(model.getObjectByName('Head').matrixWorld);
  };
  const standing = headAfter(1);
  const { character } = await addMuscles(runtime, model, { skeleton: 'assisted' });
  expect(headAfter(30).distanceTo(standing)).toBeLessThan(0.1);
  character.push([0, 0, 250], 'chest');
  expect(headAfter(80).y).toBeLessThan(0.5);
  expect(headAfter(300).y).toBeCloseTo(standing.y, 1);
  expect(character.state).toBe('upright');
  await character.setSkeleton('posed');
  expect(headAfter(100).distanceTo(standing)).toBeLessThan(1e-9);
});

test('over a playing mixer, a model that the game moves keeps to its animation, gives to a hit, and comes back', async () => {
  const runtime = await openRuntime({ onWarning() {} });
  const bytes = await writeGlb(mannequin());
  const [model, twin] = [(await loadGlb(bytes)).scene, (await loadGlb(bytes)).scene];
  const scene = new Scene().add(model, twin);
  const rest = model.getObjectByName('LeftArm').quaternion;
  const lowered = new Quaternion().setFromAxisAngle(new Vector3(0, 0, 1), -0.9).multiply(rest);
  const values = [rest, lowered, rest].flatMap((turn) => turn.toArray());
  const clip = new AnimationClip('wave', 2, [new QuaternionKeyframeTrack('LeftArm.quaternion', [0, 1, 2], values)]);
  const mixers = [model, twin].map((root) => new AnimationMixer(root));
  for (const mixer of mixers) mixer.clipAction(clip).play();
  const { character } = await addMuscles(runtime, model, { skeleton: 'assisted' });
  const place = (root, name: string) => root.getObjectByName(name).getWorldPosition(new Vector3());
  const hand = (root) => place(root, 'LeftHand');
  const gapsOver = (frames: number) =>
    Array.from({ length: frames }, () => {
      for (const mixer of mixers) mixer.update(1 / 60);
      twin.position.z = model.position.z += 0.2 / 60;
      runtime.advance(1 / 60);
      scene.updateMatrixWorld();
      return hand(model).distanceTo(hand(twin));
    });
  const start = hand(twin);
  expect(Math.max(...gapsOver(60))).toBeLessThan(0.08);
  expect(Math.abs(hand(twin).y - start.y)).toBeGreaterThan(0.2);
  character.push([0, 0, -15], 'leftHand');
  expect(Math.max(...gapsOver(20))).toBeGreaterThan(0.25);
  gapsOver(70);
  const [reach, wanted] = [model, twin].map((root) => hand(root).sub(place(root, 'Hips')));
  expect(reach.distanceTo(wanted)).toBeLessThan(0.08);
});
