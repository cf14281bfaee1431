import { Mesh, Quaternion, Raycaster, Vector3 } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { colliderGeometry } from '../../../api/three/collider-geometry.ts';
import { Random } from '../../../tools/train/random.ts';
import { loadMujoco } from '../skeleton/multibody.ts';
import { collide } from './collide.ts';
import { heightAbove } from './collide-height-field.ts';
import { colliderSchema, shapeOf } from './description.ts';
import { OrientedBox } from './oriented-box.ts';

const LIMB = [0.1, 0.4, 0.14];
const shapeFrom = (description) => shapeOf(colliderSchema.parse(description));

function touch(shape, centre, turn = new Quaternion(), margin = 0) {
  const bone = new OrientedBox();
  bone.centre.set(centre);
  bone.half.set(LIMB.map((edge) => edge / 2));
  for (const axis of bone.axes) new Vector3(...axis).applyQuaternion(turn).toArray(axis);
  const contacts = [];
  collide(bone, shape, margin, (point, normal, gap) => {
    // Whatever the shape, a contact's point is on the bone.
    expect(Math.abs(bone.distance(point, new Float64Array(3)))).toBeLessThan(1e-6);
    contacts.push({ point: [...point], normal: [...normal], gap });
  });
  return contacts.sort((a, b) => a.gap - b.gap);
}

test.for([
  [{ shape: 'plane' }, 'type="plane" size="0 0 1" zaxis="0 1 0"'],
  [{ shape: 'box', size: [0.5, 0.2, 0.3] }, 'type="box" size="0.25 0.1 0.15"'],
  [{ shape: 'sphere', size: 0.4 }, 'type="sphere" size="0.2"'],
  [{ shape: 'capsule', size: [0.2, 0.7, 0.2] }, 'type="capsule" size="0.1 0.25" zaxis="0 1 0"'],
])('a bone sinks into %j as far as MuJoCo says', async ([description, geom]) => {
  const mujoco = await loadMujoco();
  const limb = `<body><freejoint/><geom type="box" size="${LIMB.map((edge) => edge / 2).join(' ')}"/></body>`;
  const model = mujoco.MjModel.from_xml_string(`<mujoco><worldbody><geom ${geom}/>${limb}</worldbody></mujoco>`);
  const [data, ends] = [new mujoco.MjData(model), new mujoco.DoubleBuffer(6)];
  onTestFinished(() => [data, model, ends].forEach((held) => void held.delete()));
  const random = new Random(1);
  let overlaps = 0;
  for (let trial = 0; trial < 400; trial++) {
    const centre = [0, 1, 2].map(() => 0.2 * random.normal());
    const turn = new Quaternion(...[0, 1, 2, 3].map(() => random.normal())).normalize();
    data.qpos.set([...centre, turn.w, turn.x, turn.y, turn.z]);
    mujoco.mj_kinematics(model, data);
    const distance = mujoco.mj_geomDistance(model, data, 0, 1, 1, ends);
    if (distance < -0.04 || Math.abs(distance) < 0.002) continue;
    const [deepest] = touch(shapeFrom(description), centre, turn);
    expect(Math.abs((deepest?.gap ?? 0) - Math.min(distance, 0))).toBeLessThan(0.002);
    if (!deepest) continue;
    overlaps++;
    const pushedOut = centre.map((value, k) => value - (deepest.gap - 0.002) * deepest.normal[k]);
    expect(touch(shapeFrom(description), pushedOut, turn)).toEqual([]);
  }
  expect(overlaps).toBeGreaterThan(10);
});

const LYING = new Quaternion().setFromAxisAngle(new Vector3(1, 0, 0), Math.PI / 2);
const near = (values) => values.map((value) => expect.closeTo(value, 6));

test('a bone that overhangs a box, or lies along a capsule, rests on the ends of what is under it', () => {
  const onBox = touch(shapeFrom({ shape: 'box', size: [1, 1, 1] }), [0, 0.56, 0.5], LYING);
  expect(onBox.map(({ point }) => point[2]).sort()).toEqual(near([0.3, 0.3, 0.5, 0.5]));
  const alongRail = touch(shapeFrom({ shape: 'capsule', size: [0.1, 2, 0.1] }), [0.09, 0.3, 0]);
  const heights = alongRail.map(({ point }) => point[1]).sort();
  expect([heights[0], heights.at(-1)]).toEqual([expect.closeTo(0.1, 3), expect.closeTo(0.5, 3)]);
});

const fieldOf = (height) => {
  const steps = [-1, -0.5, 0, 0.5, 1];
  return shapeFrom({ shape: 'heightfield', size: [2, 2], heights: steps.map((z) => steps.map((x) => height(x, z))) });
};

test('a height field holds a bone on a ridge or a peak that lies between its corners, and not beyond its edge', () => {
  const ridge = fieldOf((_, z) => (z === 0 ? 0.5 : 0));
  const [onRidge] = touch(ridge, [0.2, 0.54, 0], LYING);
  expect([onRidge.point[2], ...onRidge.normal]).toEqual(near([0, 0, 1, 0]));
  const peak = fieldOf((x, z) => (x === 0 && z === 0 ? 0.5 : 0));
  expect(touch(peak, [0, 0.56, 0.05], LYING)).toEqual([
    { point: near([0, 0.49, 0]), normal: near([0, 1, 0]), gap: expect.closeTo(-0.01, 6) },
  ]);
  expect(touch(peak, [1.1, 0, 0])).toEqual([]);
});

test('a height field is where it is drawn', () => {
  const random = new Random(2);
  const field = fieldOf(() => 0.3 * random.normal());
  const mesh = new Mesh(colliderGeometry(field));
  const normal = new Float64Array(3);
  for (let trial = 0; trial < 50; trial++) {
    const from = new Vector3(Math.sin(random.normal()), 5, Math.sin(random.normal()));
    const [{ point, face }] = new Raycaster(from, new Vector3(0, -1, 0)).intersectObject(mesh);
    expect(heightAbove(field, Float64Array.from(point), normal)).toBeCloseTo(0, 5);
    expect(face.normal.distanceTo(new Vector3(...normal))).toBeLessThan(1e-5);
  }
});
