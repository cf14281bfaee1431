import { Scene, Vector3 } from 'three/webgpu';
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
