import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { unitNormals } from '../engine/simulation/skin/skinning.ts';
import { ARM, bend, measureArm, measureDrop, measureKnee, measureNormals } from '../tools/bench/flesh-measures.ts';
import { HostModel } from '../tools/bench/host-model.ts';
import { readCharacter } from '../tools/run/skins.ts';
import { dataFile } from '../tools/testing/needs.ts';
import { largestGap } from '../tools/testing/states.ts';
import { createRuntime, type Runtime, type SkinModel, type SkinOptions } from './node/index.ts';

// What a player sees, on the learned tier. skin.test.ts holds the solver to the same.

let runtime: Runtime;
/** The built-in skin, as a user's model. */
let body: SkinModel;
beforeAll(async () => {
  runtime = await createRuntime();
  body = (await (await runtime.spawn('follow', { quality: 'learned' })).addSkin()).model;
  // Its fit lasts as long as any skin that uses it.
  await hostOf({});
});
const keptUntil = 2;
afterEach(() => {
  for (const character of runtime.characters.slice(keptUntil)) character.despawn();
});
afterAll(() => runtime.dispose());

async function hostOf(options: SkinOptions) {
  const host = await HostModel.create(runtime, await runtime.spawn('follow', { quality: 'learned' }), {
    model: body,
    ...options,
  });
  for (const other of runtime.characters.slice(0, keptUntil)) other.updateEvery = 60;
  return host;
}

/** Metres that each vertex of a mesh lies out from its place in the model, along its normal. */
function risesOf({ skin }: HostModel, mesh = 0) {
  const { positions, triangles } = skin.model.meshes[mesh];
  const normals = unitNormals(positions, triangles);
  const moved = skin.meshes[mesh].positions;
  const along = (i: number) => (moved[i] - positions[i]) * normals[i];
  return new Float32Array(positions.length / 3).map((_, v) => along(3 * v) + along(3 * v + 1) + along(3 * v + 2));
}

const most = (values: ArrayLike<number>) => Array.from(values).reduce((a, b) => Math.max(a, b), -Infinity);
const makeHuman = async (context, name: string) =>
  (await readCharacter(dataFile(context, `characters/makehuman-${name}.glb`))).model;

test.for(['male-muscular', 'female'])('the arm of the %s gains girth as a person’s does', async (name, context) => {
  const host = await hostOf({ model: await makeHuman(context, name) });
  // Junior rowers gain 10 % (Bourgois et al. 2000).
  const { bentGain, tensedGain } = await measureArm(host);
  expect(tensedGain).toBeGreaterThan(0.07);
  expect(tensedGain).toBeLessThan(0.13);
  expect(bentGain).toBeGreaterThanOrEqual(0);
  expect((await measureNormals(host)).p90Deg).toBeGreaterThan(8);
  expect(await measureKnee(host)).toBeLessThanOrEqual(3);
  host.skin.gain = 0;
  expect(await measureKnee(host)).toBeGreaterThan(20);
});

test('a heavy man’s belly and thigh swing after a drop, come to rest, and swing less when tensed', async (context) => {
  const host = await hostOf({ model: await makeHuman(context, 'male-heavy'), fat: 0.03 });
  const [{ belly, thigh }, tensed] = [await measureDrop(host, 0), await measureDrop(host, 0.8)];
  expect([belly.peakMm > 8, belly.peakMm < 50, thigh.peakMm > 4, thigh.peakMm < 25]).toEqual([true, true, true, true]);
  expect(belly.swingBack).toBeGreaterThan(0.1);
  expect(Math.max(belly.lateMm, thigh.lateMm)).toBeLessThan(1);
  expect(tensed.thigh.peakMm).toBeLessThan(0.8 * thigh.peakMm);
  host.skin.jiggle = 0;
  expect((await measureDrop(host, 0)).belly.peakMm).toBeLessThan(0.1);
});

// biome-ignore format: a row a muscle
const GROUPS = {
  deltoid: 'UpperArm|Shoulder', pectoralis_major: 'chest|Shoulder', biceps_brachii: 'UpperArm', triceps: 'UpperArm',
  'flexor_carpi|extensor_carpi|brachioradialis': 'LowerArm', latissimus: 'chest|spine|Shoulder', trapezius: 'chest|Shoulder|neck',
  rectus_abdominis: 'hips|spine|chest', gluteus_maximus: 'hips|UpperLeg', 'vastus|rectus_femoris': 'UpperLeg',
  'biceps_femoris|semi(tend|memb)': 'UpperLeg', 'gastrocnemius|soleus': 'LowerLeg',
};

test('each great muscle shows where it lies when it alone is tensed, and mostly by 30 % effort', async () => {
  const host = await hostOf({});
  for (const [muscles, bones] of Object.entries(GROUPS)) {
    const risesAt = async (activation: number) => {
      host.tense(activation, new RegExp(`^(${muscles}).*_r$`));
      await host.hold(15);
      return risesOf(host);
    };
    const [light, full] = [await risesAt(0.3), await risesAt(1)];
    const peak = full.indexOf(most(full));
    expect(full[peak], muscles).toBeGreaterThan(0.004);
    expect(light[peak] / full[peak], muscles).toBeGreaterThan(0.55);
    expect(host.roles[peak], muscles).toMatch(new RegExp(`^(right)?(${bones})$`));
    expect(host.skin.meshes[0].effort[peak], muscles).toBeGreaterThan(0.4);
    // Furrows on hips and thighs are meant to be 0.4 as deep as elsewhere.
    expect(most(host.skin.meshes[0].groove), muscles).toBeGreaterThan(bones.includes('UpperLeg') ? 0.1 : 0.25);
  }
});

test('gain above 1 and bulge enlarge effort and nothing else, and gain 0 is exactly the model', async () => {
  const host = await hostOf({});
  const { skin, character } = host;
  const [mesh] = skin.meshes;
  const shapeWith = async (gain: number, activation: number, bulge = 1) => {
    skin.gain = gain;
    character.muscle('biceps_brachii_r').bulge = bulge;
    host.tense(activation, /^biceps_brachii.*_r$/);
    await host.hold(40);
    return mesh.positions.slice();
  };
  host.pose([bend(host, ARM, [0, 0, 1], 90)]);
  const relaxed = await shapeWith(1, 0);
  expect(largestGap(relaxed, skin.model.meshes[0].positions)).toBeGreaterThan(0.005);
  expect(largestGap(await shapeWith(3, 0), relaxed)).toBeLessThan(1e-5);
  const [natural, comic] = [await shapeWith(1, 1), await shapeWith(3, 1)];
  expect(largestGap(comic, relaxed) / largestGap(natural, relaxed)).toBeGreaterThan(2.3);
  expect(largestGap(await shapeWith(1, 1, 3), comic)).toBeLessThan(1e-5);
  expect(largestGap(await shapeWith(1, 1, 0), relaxed)).toBeLessThan(0.5 * largestGap(natural, relaxed));
  expect(await shapeWith(0, 1)).toEqual(skin.model.meshes[0].positions);
  expect([mesh.normals, most(mesh.effort), most(mesh.groove)]).toEqual([skin.model.meshes[0].normals, 0, 0]);
});

test('a mask scales each vertex’s share, and a wrong one is named', async () => {
  const host = await hostOf({});
  const { skin, character } = host;
  const count = host.roles.length;
  host.tense(1);
  await host.hold(40);
  expect(most(skin.meshes[0].effort)).toBe(1);
  const whole = risesOf(host);
  const mask = Array.from(whole, (_, vertex) => (vertex % 3) / 2);
  skin.mask = [mask];
  await skin.refresh();
  expect(
    largestGap(
      risesOf(host),
      whole.map((rise, vertex) => mask[vertex] * rise),
    ),
  ).toBeLessThan(1e-6);
  expect(() => Object.assign(skin, { mask: [[1, 1]] })).toThrow(
    `mask of mesh 0: it has 2 values for ${count} vertices`,
  );
  expect(() => Object.assign(skin, { mask })).toThrow(/Give an array for each of the model's 1 meshes/);
  await expect(character.addSkin({ mask: [mask.with(7, 1.5)] })).rejects.toThrow(
    /mask of mesh 0 vertex 7: 1.5 is not allowed/,
  );
  await expect(character.addSkin({ jiggle: -1 })).rejects.toThrow(/addSkin jiggle/);
  expect(() => Object.assign(character.muscle('soleus_r'), { bulge: Number.NaN })).toThrow(/soleus_r.bulge: NaN/);
});

test('a twisted forearm keeps the girth that plain skinning wrings out of it', async () => {
  const host = await hostOf({});
  const [, elbow, wrist] = ARM.map(host.joint.bind(host));
  const axis = wrist.map((x, k) => x - elbow[k]);
  const fromAxis = (p: Float32Array, v: number) => {
    const offset = [0, 1, 2].map((k) => p[3 * v + k] - wrist[k]);
    return Math.sqrt(
      Math.hypot(...offset) ** 2 - (offset.reduce((sum, x, k) => sum + x * axis[k], 0) / Math.hypot(...axis)) ** 2,
    );
  };
  const rest = host.vertices();
  const keptAt = async (gain: number) => {
    host.skin.gain = gain;
    host.pose([{ role: 'rightHand', axis, degrees: 100 }]);
    host.tense(0);
    await host.hold(20);
    const posed = host.vertices();
    const arm = [...host.roles.keys()].filter(
      (v) => /right(LowerArm|Hand)/.test(host.roles[v]) && fromAxis(rest, v) > 0.015,
    );
    return -most(arm.map((v) => -fromAxis(posed, v) / fromAxis(rest, v)));
  };
  // Half and half of two turns 100° apart is cos 50°.
  expect(await keptAt(0)).toBeCloseTo(Math.cos((50 * Math.PI) / 180), 1);
  expect(await keptAt(1)).toBeGreaterThan(0.85);
});

test('cloth rides over tense muscles without their relief, armour stays rigid, and no flesh comes through either', async () => {
  const [skin] = body.meshes;
  const normals = unitNormals(skin.positions, skin.triangles);
  const layer = (gap: number, isCovered: (x: number, y: number) => boolean) => {
    const corners = skin.triangles.filter((_, i, all) =>
      [0, 1, 2].every((k) =>
        isCovered(skin.positions[3 * all[i - (i % 3) + k]], skin.positions[3 * all[i - (i % 3) + k] + 1]),
      ),
    );
    const under = [...new Set(corners)];
    const pick = (values, width) => under.flatMap((v) => [...values.subarray(width * v, width * (v + 1))]);
    const mesh = {
      ...skin,
      positions: Float32Array.from(
        pick(
          skin.positions.map((x, i) => x + gap * normals[i]),
          3,
        ),
      ),
      normals: undefined,
      triangles: corners.map((v) => under.indexOf(v)),
      joints: Uint16Array.from(pick(skin.joints, 4)),
      weights: Float32Array.from(pick(skin.weights, 4)),
    };
    return { under, mesh };
  };
  const trousers = layer(0.003, (x, y) => x > 0.03 && y > 0.4 && y < 0.75);
  const plate = layer(0.004, (x, y) => x < -0.03 && y > 0.58 && y < 0.72);
  plate.mesh.joints.fill(body.nodes.findIndex(({ name }) => name === 'rightUpperLeg'));
  plate.mesh.weights = plate.mesh.weights.map((_, slot) => Number(slot % 4 === 0));
  const host = await hostOf({ model: { ...body, meshes: [skin, trousers.mesh, plate.mesh] } });
  host.tense(1);
  await host.hold(30);
  const [flesh, cloth] = [risesOf(host), risesOf(host, 1)];
  const beneath = trousers.under.map((v) => flesh[v]);
  const roughness = (rises: ArrayLike<number>) =>
    trousers.mesh.triangles.reduce(
      (sum, v, i, all) => sum + (rises[v] - rises[all[i % 3 === 2 ? i - 2 : i + 1]]) ** 2,
      0,
    );
  expect(most(beneath)).toBeGreaterThan(0.008);
  expect(most(beneath.map((rise, v) => rise - cloth[v]))).toBeLessThan(0.003);
  expect(roughness(cloth)).toBeLessThan(0.5 * roughness(beneath));
  expect(most(host.skin.meshes[1].groove)).toBe(0);
  expect(host.skin.meshes[2].positions).toEqual(plate.mesh.positions);
  const underPlate = plate.under.filter((v) => Math.abs(skin.positions[3 * v + 1] - 0.65) < 0.04);
  expect(most(underPlate.map((v) => flesh[v]))).toBeLessThan(0.004);
});

test('a pose that no body can take fades to plain skinning, and a wild activation stays bounded', async () => {
  const host = await hostOf({});
  const plain = host.skin.model.meshes[0].positions;
  host.tense(1);
  host.pose([{ role: 'rightUpperLeg', axis: [1, 0, 0], degrees: 150 }]);
  await host.hold(20);
  expect(largestGap(host.skin.meshes[0].positions, plain)).toBeLessThan(1e-6);
  host.pose([]);
  const wild = (world) => world.components.Tendon.activation.fill(50);
  const remove = runtime.addSystem({ name: 'wild', run: wild }, { before: 'shake-flesh' });
  await host.hold(20);
  remove();
  expect(most(risesOf(host))).toBeGreaterThan(0.008);
  expect(largestGap(host.skin.meshes[0].positions, plain)).toBeLessThan(0.04);
});

test('a distant character moves its vertices less often, and its bones in every frame', async () => {
  const hero = await runtime.spawn('follow', { quality: 'learned' });
  const skin = await hero.addSkin();
  hero.updateEvery = 4;
  runtime.step();
  const { version } = skin;
  const places = Array.from({ length: 12 }, () => {
    runtime.step();
    return skin.matrices[0][14];
  });
  expect([skin.version - version, new Set(places).size]).toEqual([3, 12]);
  expect(() => Object.assign(hero, { updateEvery: 0 })).toThrow(/updateEvery: 0 is not allowed/);
});
