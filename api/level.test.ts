import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { posePoint } from '../engine/core/geometry/poses.ts';
import { PHYSICS_REVISION } from '../engine/core/physics-revision.ts';
import { boxCorners } from '../engine/simulation/skeleton/leg.ts';
import { scratchFolder } from '../tools/testing/cli.ts';
import { openRuntime, SKELETON_ONLY, stepFor } from '../tools/testing/runtime.ts';
import { InputError } from './node/index.ts';
import { LevelView } from './three/index.ts';

async function limpWalker(runtime) {
  const walker = await runtime.spawn('walk', SKELETON_ONLY);
  for (const muscle of walker.muscles) muscle.strength = 0;
  return walker;
}

/** How far the corners, edges and faces of a character's bones reach into a box, from a grid of points on each. */
function depthIn({ figure, poses }, { position, rotation, shape }) {
  const frame = new Matrix4()
    .compose(new Vector3(...position), new Quaternion(...rotation), new Vector3(1, 1, 1))
    .invert();
  let depth = -Infinity;
  for (const [bone, { box }] of figure.bones.entries()) {
    const corners = boxCorners(box).map((at) => new Vector3(...posePoint(poses, bone, at, at)).applyMatrix4(frame));
    for (const [i, from] of corners.entries()) {
      for (const to of corners.slice(i)) {
        const middle = from.clone().lerp(to, 0.5).toArray();
        depth = Math.max(depth, Math.min(...middle.map((value, k) => shape.size[k] / 2 - Math.abs(value))));
      }
    }
  }
  return depth;
}

test('a limp character falls against boxes, stays outside them, and drops when they are removed', async () => {
  const runtime = await openRuntime({ onFault: () => expect.unreachable() });
  const walker = await limpWalker(runtime);
  const boxes = [
    runtime.addCollider({ shape: 'box', size: [2, 0.45, 1.4], position: [0, 0.225, 1.2] }),
    runtime.addCollider({ shape: 'box', size: [2, 1, 0.05], position: [0, 0.8, 1.3], rotation: [0.2, 0, 0, 0.98] }),
  ];
  walker.push([0, 60, 120], 'chest');
  const depths = Array.from({ length: 150 }, (_, tick) => {
    runtime.step();
    return tick % 3 === 2 ? Math.max(...boxes.map((box) => depthIn(walker, box))) : -1;
  });
  expect(Math.max(...depths)).toBeLessThan(0.015);
  expect(Math.abs(depths.at(-1))).toBeLessThan(0.005);
  expect(walker.jointPosition('head')[1]).toBeGreaterThan(0.5);
  for (const box of boxes) box.remove();
  stepFor(runtime, 60);
  expect(walker.jointPosition('head')[1]).toBeLessThan(0.3);
});

test('the walker keeps its very steps beside colliders, walks on a box, and falls with no floor', async () => {
  const walk = async (build) => {
    const runtime = await openRuntime();
    build(runtime);
    const walker = await runtime.spawn('walk', SKELETON_ONLY);
    stepFor(runtime, 90);
    return walker.jointPosition();
  };
  const plain = await walk(() => {});
  expect(await walk((runtime) => runtime.addCollider({ shape: 'sphere', size: 1, position: [1, 0, 1] }))).toEqual(
    plain,
  );
  const onBox = await walk((runtime) => {
    runtime.floor.remove();
    runtime.addCollider({ shape: 'box', size: [4, 1, 8], position: [0, -0.5, 0] });
  });
  expect(onBox).toEqual(plain.map((value) => expect.closeTo(value, 1)));
  expect((await walk((runtime) => runtime.floor.remove()))[1]).toBeLessThan(-9);
});

test('a snapshot holds the level, in this runtime or another, and its handles live again', async () => {
  const [runtime, other] = [await openRuntime(), await openRuntime()];
  for (const each of [runtime, other]) await limpWalker(each);
  const heights = [Float32Array.of(0.02, 0), [0, 0.05]];
  const hill = runtime.addCollider({ shape: 'heightfield', size: [4, 4], heights, friction: 0.4 });
  const ram = runtime.addCollider({ name: 'ram', shape: 'capsule', size: [0.3, 2, 0.3], position: [0.1, 1, 0.9] });
  const play = (each) => {
    for (let tick = 0; tick < 20; tick++) {
      each.step();
      each.colliders.find(({ name }) => name === 'ram').moveTo([0.1, 1, 0.9 - 2 * each.time]);
    }
    return each.stateHash();
  };
  const before = await play(runtime);
  const snapshot = await runtime.snapshot();
  const after = await play(runtime);
  for (const collider of [hill, runtime.floor]) collider.remove();
  const late = runtime.addCollider({ shape: 'plane' });
  for (const each of [runtime, other]) {
    each.restore(snapshot);
    expect([await each.stateHash(), await play(each)]).toEqual([before, after]);
  }
  expect([hill, ram, runtime.floor, late].map(({ alive }) => alive)).toEqual([true, true, true, false]);
  hill.friction = 0.5;
  expect(await runtime.stateHash()).not.toBe(after);
  expect(() => late.moveTo([0, 1, 0])).toThrow('"plane 3" was removed');
});

test('a move is spread over the ticks of its frame, a jump has no velocity, and the view follows', async () => {
  const runtime = await openRuntime();
  const view = new LevelView(runtime);
  const lift = runtime.addCollider({ shape: 'box', size: [1, 1, 1] });
  const velocity = runtime.world.components.Collider.velocity[lift.entity];
  const speeds = [];
  runtime.addSystem({ name: 'watch', run: () => speeds.push(velocity[1]) }, { after: 'move-colliders' });
  for (const [height, ticks] of [
    [0.1, 3],
    [0.1, 1],
    [9, 1],
    [9.1, 0.5],
  ]) {
    lift.moveTo([0, height, 0]);
    runtime.advance(ticks / 60);
  }
  expect(speeds).toEqual([2, 2, 2, 0, 0, 6].map((speed) => expect.closeTo(speed, 9)));
  view.updateMatrixWorld();
  expect(view.children.map(({ position }) => position.y)).toEqual([expect.closeTo(9.05, 9)]);
  lift.remove();
  view.updateMatrixWorld();
  expect(view.children).toEqual([]);
});

test("a scene's level goes where it is spawned, once", async () => {
  const runtime = await openRuntime();
  const placed = { ...SKELETON_ONLY, position: [2, 0], heading: Math.PI / 2 };
  for (const options of [SKELETON_ONLY, SKELETON_ONLY, placed]) await runtime.spawn('sit', options);
  const [, first, second, ...rest] = runtime.colliders;
  expect([first.position, second.rotation[1]]).toEqual([[0, 0.225, -0.42], expect.closeTo(Math.SQRT1_2)]);
  expect(rest).toEqual([]);
  stepFor(runtime, 5);
  const { list } = runtime.world.components.Contacts;
  const [here, , there] = runtime.characters.map(({ entity }) =>
    list[entity].map(({ force }) => force[1]).sort((a, b) => a - b),
  );
  expect(there).toEqual(here.map((force) => expect.closeTo(force, 3)));
});

test.for([
  [{ shape: 'box', size: [1, 0, 1] }, '"box" size[1]: 0 is not allowed'],
  [{ shape: 'box', size: [1, 1], name: 'crate' }, /"crate" size.*\[x, y, z\]/],
  [{ shape: 'box' }, 'size: it is missing'],
  [{ shape: 'sphere', size: -1 }, '-1 is not allowed'],
  [{ shape: 'sphere', size: [1, 2, 1] }, 'Give its diameter'],
  [{ shape: 'sphere', radius: 1 }, 'unknown key "radius"'],
  [{ shape: 'capsule', size: [1, 0.5, 1] }, 'at least the diameter'],
  [{ shape: 'plane', position: [0, Number.NaN, 0] }, 'position[1]: NaN is not allowed'],
  [{ shape: 'plane', rotation: [0, 0, 0, 0] }, /rotation.*length 1/],
  [{ shape: 'plane', friction: Infinity }, 'friction: Infinity is not allowed'],
  [{ shape: 'heightfield', size: [1, 1], heights: [[0, 0], [0]] }, 'heights[1]'],
  [{ shape: 'heightfield', size: [1, 1], heights: [[0, 0], Float32Array.of(0, Number.NaN)] }, 'heights[1][1]: NaN'],
  [{ shape: 'cone' }, '"cone" is not allowed'],
  [undefined, 'addCollider: it is missing'],
])('the collider %j is refused by name', async ([options, message]) => {
  const runtime = await openRuntime();
  expect(() => runtime.addCollider(options)).toThrow(message);
  expect(() => runtime.addCollider(options)).toThrow(InputError);
  expect(runtime.colliders).toEqual([runtime.floor]);
});

test('a bad move changes nothing, and a bad collider in a scene is named', async () => {
  const runtime = await openRuntime();
  expect(() => runtime.floor.moveTo([0, 1, 0], [0, 0, Infinity, 1])).toThrow('"floor": moveTo rotation[2]: Infinity');
  expect(runtime.floor.position).toEqual([0, 0, 0]);
  const file = join(scratchFolder(), 'scene.json');
  const characters = [{ name: 'a', figure: { source: 'human' }, clip: { file: resolve('assets/clips/walk.json') } }];
  writeFileSync(file, JSON.stringify({ version: 1, characters, colliders: [{ shape: 'box', size: [1, 1, -2] }] }));
  await expect(runtime.spawn(file)).rejects.toThrow('colliders[0].size[2]: -2 is not allowed');
});

test('open water is stepped implicitly, but not under a controller or a snapshot from before that', async () => {
  const runtime = await openRuntime();
  const file = join(scratchFolder(), 'scene.json');
  const clip = { file: resolve('tools/released/files/swim.clip.json') };
  const drifter = { name: 'swimmer', figure: { source: 'human' }, clip, medium: 'water' };
  writeFileSync(file, JSON.stringify({ version: 1, characters: [drifter] }));
  const revisionOf = ({ entity }) => runtime.world.components.Physics.multibody[entity].revision;
  const swimmer = await runtime.spawn(file, SKELETON_ONLY);
  const fresh = await runtime.snapshot();
  expect(revisionOf(swimmer)).toBe(PHYSICS_REVISION);
  const wall = runtime.addCollider({ shape: 'plane', position: [0, -9, 0] });
  runtime.restore(readFileSync('tools/released/files/water.snapshot'));
  expect([revisionOf(swimmer), wall.alive]).toEqual([1, true]);
  runtime.restore(fresh);
  expect([revisionOf(swimmer), wall.alive]).toEqual([PHYSICS_REVISION, false]);
  expect(
    revisionOf(await runtime.spawn('swim', { ...SKELETON_ONLY, controller: 'tools/released/files/swim.safetensors' })),
  ).toBe(1);
});
