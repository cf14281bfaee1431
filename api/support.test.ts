import { expect, test } from 'vitest';
import { humanFigure } from '../engine/authoring/human/generate.ts';
import { footOf } from '../engine/authoring/motion/foot-contacts.ts';
import { posePoint } from '../engine/core/geometry/poses.ts';
import { clamp, GRAVITY, sum } from '../engine/core/math.ts';
import { writeBvh } from '../engine/formats/bvh.ts';
import { centreOfMass, poseFigure, restPosture, rotationAt, spinAt } from '../engine/simulation/skeleton/kinematics.ts';
import { findLeg, moveFoot } from '../engine/simulation/skeleton/leg.ts';
import { along } from '../engine/simulation/skeleton/rotations.ts';
import { shippedClip } from '../tools/testing/clips.ts';
import { alongBones, bvhInStyle, threeRig } from '../tools/testing/rigs.ts';
import { openRuntime, SKELETON_ONLY, stepFor } from '../tools/testing/runtime.ts';

/** The mean activation of the lines that match, each counting by its peak force. */
function activity({ figure, muscles }, pattern) {
  const forces = figure.lines.map(({ name, peakForce }) => (pattern.test(name) ? peakForce : 0));
  return sum(muscles.map(({ activation }, line) => activation * forces[line])) / sum(forces);
}

const QUADRICEPS = /^(vastus|rectus_femoris)/;
const weightOf = ({ figure }, pattern = /./) =>
  GRAVITY * sum(figure.bones.map(({ name, mass }) => (pattern.test(name) ? mass : 0)));

/** What a collider gives along an axis, in body weights. */
function pushOf(runtime, character, { entity }, axis = 1) {
  const contacts = runtime.world.components.Contacts.list[character.entity];
  return sum(contacts.map(({ collider, force }) => (collider === entity ? force[axis] : 0))) / weightOf(character);
}

/** Of the torques that its motion needs, watts. */
function powerOf({ world }, { entity }) {
  const { DesiredTorque, Skeleton } = world.components;
  const speeds = DesiredTorque.dofs[entity].map(({ bone, axis }) =>
    along(axis, Skeleton.state[entity].velocity, spinAt(bone)),
  );
  return sum(speeds.map((speed, dof) => speed * DesiredTorque.torques[entity][dof]));
}

/** A character that a host holds still, with its arms down. @param pitches Degrees about X, by the ends of bones' names. */
async function hold(runtime, pitches, [y, z = 0]) {
  const character = await runtime.spawn('follow', SKELETON_ONLY);
  const { figure } = character;
  const posture = restPosture(figure);
  for (const [bone, { name }] of figure.bones.entries()) {
    const half = ((Object.entries(pitches).find(([end]) => name.endsWith(end))?.[1] ?? 0) * Math.PI) / 360;
    posture.set([Math.sin(half), 0, 0, Math.cos(half)], rotationAt(bone));
    if (name.endsWith('UpperArm')) posture.set([0, 0, name.startsWith('left') ? -0.6 : 0.6, 0.8], rotationAt(bone));
  }
  posture[1] += y;
  posture[2] += z;
  const { skeleton, pose } = threeRig(figure, { axes: alongBones });
  await character.follow(skeleton);
  pose(posture);
  stepFor(runtime, 15);
  return character;
}

const SITTING = { UpperLeg: -90, LowerLeg: 90 };
const block = (top, z = 0, depth = 0.4) => ({ shape: 'box', size: [0.4, top, depth], position: [0, top / 2, z] });

test('a character that a clip sits on a box relaxes its quadriceps, until it rises or the box goes', async () => {
  const runtime = await openRuntime();
  const sitter = await runtime.spawn('sit', SKELETON_ONLY);
  const seat = runtime.colliders[1];
  stepFor(runtime, 20);
  const seated = await runtime.snapshot();
  expect(activity(sitter, QUADRICEPS)).toBeLessThan(0.01);
  // Sitters carry about a quarter of their weight on their feet or less, which is never less than the shanks and feet.
  const onFeet = 1 - pushOf(runtime, sitter, seat);
  expect(onFeet).toBeGreaterThan(weightOf(sitter, /LowerLeg|Foot|Toe/) / weightOf(sitter));
  expect(onFeet).toBeLessThan(0.25);
  stepFor(runtime, 100);
  expect([pushOf(runtime, sitter, seat), activity(sitter, QUADRICEPS) > 0.1]).toEqual([0, true]);
  runtime.restore(seated);
  seat.remove();
  stepFor(runtime, 10);
  expect(activity(sitter, QUADRICEPS)).toBeGreaterThan(0.15);
});

test.for([-0.02, 0, 0.06])("a host sits at ease on a seat that is %d m off its pelvis's underside", async (error) => {
  const runtime = await openRuntime();
  const sitter = await hold(runtime, SITTING, [-0.419]);
  expect(activity(sitter, QUADRICEPS)).toBeGreaterThan(0.15);
  runtime.addCollider(block(0.428 + error, -0.05));
  stepFor(runtime, 20);
  expect(activity(sitter, QUADRICEPS)).toBeLessThan(0.01);
});

test('a high seat carries all of a host whose feet dangle, right under its centre of mass', async () => {
  const runtime = await openRuntime();
  const seat = runtime.addCollider(block(0.82, 0.1));
  const sitter = await hold(runtime, SITTING, [0]);
  expect(pushOf(runtime, sitter, seat)).toBeCloseTo(1, 2);
  const contacts = runtime.world.components.Contacts.list[sitter.entity];
  const pressure = sum(contacts.map(({ point, force }) => point[2] * force[1])) / weightOf(sitter);
  expect(pressure).toBeCloseTo(centreOfMass(sitter.figure, sitter.poses, new Float64Array(3))[2], 2);
});

test('a smooth wall pushes on a leaner as on a ladder', async () => {
  const runtime = await openRuntime();
  const leaner = await hold(runtime, { hips: -20, Foot: 20, neck: 30 }, [-0.052]);
  const chest = leaner.figure.bones.findIndex(({ name }) => name === 'chest');
  const { centre, size } = leaner.figure.bones[chest].box;
  const back = posePoint(leaner.poses, chest, [0, centre[1] + size[1] / 2, centre[2] - size[2] / 2], [0, 0, 0]);
  const unaided = activity(leaner, /./);
  const rotation = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];
  const wall = runtime.addCollider({ shape: 'plane', position: back, rotation, friction: 0 });
  stepFor(runtime, 20);
  // By moments about where the floor pushes, which spares the calves from the ankles back to the heels.
  const [, , middle] = centreOfMass(leaner.figure, leaner.poses, new Float64Array(3));
  const [, , ankle] = leaner.jointPosition('leftFoot');
  expect(pushOf(runtime, leaner, wall, 2)).toBeLessThan((ankle - middle) / back[1]);
  expect(pushOf(runtime, leaner, wall, 2)).toBeGreaterThan((ankle - 0.062 - middle) / back[1]);
  expect(pushOf(runtime, leaner, wall, 1)).toBeCloseTo(0, 9);
  expect(activity(leaner, /./)).toBeLessThan(unaided);
});

test("a kneeler's legs rest, though its toes poke through the floor", async () => {
  const runtime = await openRuntime();
  const kneeler = await hold(runtime, { LowerLeg: 88, Foot: 45 }, [-0.42]);
  expect(activity(kneeler, QUADRICEPS)).toBeLessThan(0.02);
});

test('a stair gives the work to the upper leg once the body is over it', async () => {
  const runtime = await openRuntime();
  const pitches = { hips: 15, leftUpperLeg: -55, leftLowerLeg: 70, leftFoot: -30, rightUpperLeg: -5, rightFoot: -10 };
  const climber = await hold(runtime, pitches, [-0.015]);
  const legs = () => [/^vastus.*_l$/, /^vastus.*_r$/].map((side) => activity(climber, side));
  const [lifted] = legs();
  const [x, ankle, z] = climber.jointPosition('leftFoot');
  const stair = runtime.addCollider({ ...block(ankle - 0.064), position: [x, (ankle - 0.064) / 2, z + 0.1] });
  stepFor(runtime, 20);
  expect(pushOf(runtime, climber, stair)).toBeGreaterThan(0.4);
  expect(legs()[0]).toBeGreaterThan(Math.max(0.05, 5 * lifted, 2 * legs()[1]));
});

/** The shipped walk as a recording of one who takes a stair at each step, and those stairs. @param rise Metres a stair. */
function stairWalk(rise) {
  const figure = humanFigure();
  const { frames, frameTime } = shippedClip(figure, 'walk');
  const legs = ['left', 'right'].map((side) => findLeg(figure, side, 'test'));
  const tread = (frames.at(-1)[2] - frames[0][2]) / 2;
  const [, , first] = footOf(figure, legs[0], poseFigure(figure, frames[30])).ankle;
  const climbed = frames.map((frame) => {
    const posture = frame.with(1, frame[1] + (rise * (frame[2] - first)) / tread - 0.06);
    const poses = poseFigure(figure, posture);
    for (const [side, leg] of legs.entries()) {
      const foot = footOf(figure, leg, poseFigure(figure, frame));
      const strides = ((foot.ankle[2] - first) / tread - side) / 2;
      const swung = clamp((strides - Math.floor(strides) - 0.15) / 0.7, 0, 1);
      foot.ankle[1] += rise * (side + 2 * (Math.floor(strides) + swung));
      moveFoot(figure, leg, foot, poses, posture);
    }
    return posture;
  });
  const bytes = new TextEncoder().encode(writeBvh(bvhInStyle(figure, climbed, frameTime, { units: 100 })));
  const stairs = [-1, 0, 1, 2, 3, 4, 5].map((i) => ({
    shape: 'box',
    size: [1, 1, tread],
    position: [0, i * rise - 0.5, first + i * tread + 0.05],
  }));
  return { clip: { name: 'stairs.bvh', bytes }, stairs };
}

test('on stairs, loop after loop, the joints do the work of lifting the body, or of lowering it', async () => {
  const [RISE, TICKS] = [0.08, 126];
  const take = async (rise) => {
    const runtime = await openRuntime();
    const { clip, stairs } = stairWalk(rise);
    runtime.floor.remove();
    for (const stair of stairs) runtime.addCollider(stair);
    const walker = await runtime.spawn('follow', { ...SKELETON_ONLY, clip, ground: false, loop: true });
    const [, start] = walker.jointPosition();
    let joules = 0;
    for (let tick = 0; tick < TICKS; tick++) {
      runtime.step();
      joules += powerOf(runtime, walker) / 60;
    }
    expect(walker.jointPosition()[1] - start).toBeCloseTo(4 * rise, 3);
    return joules / weightOf(walker);
  };
  // The difference cancels the 20 W that this sum also gives on level ground.
  expect(((await take(RISE)) - (await take(-RISE))) / (8 * RISE)).toBeCloseTo(1, 1);
});

test('water to the waist takes the weight of what is under it off the feet', async () => {
  const runtime = await openRuntime();
  const ground = runtime.addCollider({ shape: 'box', size: [2, 1, 2], position: [0, -0.5, 0] });
  runtime.floor.remove();
  runtime.addCollider({ shape: 'plane', position: [0, 0.932, 0], water: true });
  const bather = await hold(runtime, {}, [0]);
  const afloat = weightOf(bather, /Leg|Foot|Toe/) + weightOf(bather, /hips|Hand/) / 2;
  expect(pushOf(runtime, bather, ground)).toBeCloseTo(1 - afloat / weightOf(bather), 1.7);
});
