import { type DataTexture, type InstancedMesh, Matrix4, Mesh, type Object3D, Vector3 } from 'three/webgpu';
import { expect, test } from 'vitest';
import { posePoint } from '../../engine/core/geometry/poses.ts';
import { openRuntime, SKELETON_ONLY, stepFor, worldSurface } from '../../tools/testing/runtime.ts';
import { muscleColour, strainColour } from '../palette.ts';
import { CharacterView } from './index.ts';

const flesh = (view: CharacterView) => view.muscles.children[0] as Mesh;

/** The colour that the material gives a vertex, from 0 to 1, without filtering. */
function colourOf(view: CharacterView, vertex: number): number[] {
  view.updateMatrixWorld();
  const { geometry, material } = flesh(view);
  const { data, width, height } = (material as unknown as { map: DataTexture }).map.image;
  const { uv } = geometry.attributes;
  const column = Math.min(Math.max(Math.floor(width * uv.getX(vertex)), 0), width - 1);
  const at = 4 * (width * Math.floor(height * uv.getY(vertex)) + column);
  return [0, 1, 2].map((channel) => (data?.[at + channel] ?? 0) / 255);
}

const near = (values: ArrayLike<number>, digits: number) =>
  Array.from(values, (value) => expect.closeTo(value, digits));

test('muscles are drawn where the solver has them, within their bounds, and in their colours', async () => {
  const runtime = await openRuntime();
  const arm = await runtime.spawn('curl', { position: [30, -20] });
  const view = new CharacterView(arm);
  const biceps = arm.mesh?.muscles.find(({ name }) => name.startsWith('biceps'));
  if (!biceps || !arm.mesh || !('floats' in arm.mesh.vertices)) throw new Error('The arm has no biceps on the CPU.');
  arm.muscle(biceps.name).override = 0.7;
  stepFor(runtime, 20);
  view.updateMatrixWorld();

  const { geometry, matrixWorld } = flesh(view);
  const expected = worldSurface(arm);
  for (let vertex = 0; vertex < arm.mesh.vertexCount; vertex += 97) {
    const local = new Vector3().fromBufferAttribute(geometry.attributes.position, vertex);
    expect(geometry.boundingSphere?.containsPoint(local)).toBe(true);
    expect(local.applyMatrix4(matrixWorld).toArray()).toEqual(near(expected.subarray(3 * vertex, 3 * vertex + 3), 6));
  }

  const belly = biceps.first + biceps.tendon.indexOf(Math.min(...biceps.tendon));
  expect(colourOf(view, belly)).toEqual(near(muscleColour(0.7), 1.5));
  view.colouring = 'strain';
  expect(colourOf(view, belly)).toEqual(near(strainColour(arm.mesh.vertices.floats[8 * belly + 3]), 1.5));
  const plain = colourOf(view, belly);
  view.highlighted = biceps.name;
  expect(colourOf(view, belly)).not.toEqual(plain);
  view.highlighted = undefined;
  expect(colourOf(view, belly)).toEqual(plain);
});

test('without tissue it draws the lines, and gains muscles when the character does', async () => {
  const runtime = await openRuntime();
  const arm = await runtime.spawn('curl', SKELETON_ONLY);
  const view = new CharacterView(arm);
  stepFor(runtime, 30);
  view.updateMatrixWorld();
  const rods = view.lines.children[0] as InstancedMesh;
  const placed = rods.getMatrixAt(rods.count - 1, new Matrix4()).premultiply(rods.matrixWorld);
  const [insertion] = arm.figure.lines.flatMap(({ path }) => path).slice(-1);
  const tip = posePoint(arm.poses, insertion.bone, insertion.point, [0, 0, 0]);
  expect(new Vector3(0, 1, 0).applyMatrix4(placed).toArray()).toEqual(near(tip, 5));
  expect(view.muscles.children).toHaveLength(0);

  await arm.setQuality('low');
  view.updateMatrixWorld();
  expect(flesh(view).geometry.attributes.position.count).toBe(arm.mesh?.vertexCount);
});

test.for(['despawn', 'dispose'])('a %s frees every geometry and material', async (end) => {
  const arm = await (await openRuntime()).spawn('curl');
  const view = new CharacterView(arm);
  const meshesOf = (root: Object3D) => root.getObjectsByProperty('isMesh', true).filter((part) => part instanceof Mesh);
  const held = new Set(meshesOf(view).flatMap(({ geometry, material }) => [geometry, material]));
  expect(held.size).toBeGreaterThan(6);
  for (const resource of held) resource.addEventListener('dispose', () => held.delete(resource));
  if (end === 'despawn') arm.despawn();
  else view.dispose();
  view.updateMatrixWorld();
  expect([held.size, meshesOf(view).length, arm.alive && arm.drawn]).toEqual([0, 0, false]);
  view.dispose();
});
