import { expect, onTestFinished, test } from 'vitest';
import { LevelHandles } from '../../../api/level.ts';
import { moveColliders } from '../../../systems/move-colliders.ts';
import { GRAVITY } from '../../core/math.ts';
import { levelOf } from '../queries.ts';
import { createWorld } from '../world.ts';
import { restState } from './kinematics.ts';
import { compileMultibody, Multibody } from './multibody.ts';

const MASS = 5;
const centre = [0, 0.05, 0];
const box = { centre, size: [0.4, 0.1, 0.4], rotation: [0, 0, 0, 1] };
const block = { bones: [{ name: 'block', parent: -1, joint: { type: 'free', centre }, mass: MASS, box }], lines: [] };
const model = await compileMultibody(block);
const SLAB = { shape: 'box', size: [8, 0.2, 8], position: [0, -0.1, 0] };

/** A block in a world that has this collider in place of the floor. */
function blockWith(options, posture = [...centre, 0, 0, 0, 1], velocity = []) {
  const world = createWorld();
  const level = new LevelHandles(world);
  level.floor.remove();
  const collider = level.add(options);
  const body = new Multibody(model);
  onTestFinished(() => body.dispose());
  const start = restState(block);
  start.posture.set(posture);
  start.velocity.set(velocity);
  body.reset(start);
  const run = (seconds, eachTick = (_time) => {}) => {
    for (const end = world.tick + 60 * seconds; world.tick < end; world.tick++) {
      eachTick((world.tick + 1) / 60);
      moveColliders.run(world);
      for (const substep of [0, 1]) expect(body.step(new Float64Array(), levelOf(world), substep)).toBe(true);
    }
    return Math.hypot(...body.state.velocity.subarray(0, 3));
  };
  return { body, collider, run, place: body.state.posture };
}

const TILT = (25 * Math.PI) / 180;
const SLOPE = [Math.sin(TILT / 2), 0, 0, Math.cos(TILT / 2)];
const ON_SLOPE = [0, 0.05 * Math.cos(TILT), 0.05 * Math.sin(TILT), ...SLOPE];
const fall = 20 * Math.tan(TILT);
const SLOPES = {
  plane: { shape: 'plane', rotation: SLOPE },
  heightfield: { shape: 'heightfield', size: [4, 40], heights: [fall, -fall].map((height) => [height, height]) },
};

test.for([
  ['plane', 0.05],
  ['plane', 0.4],
  ['heightfield', 0.2],
])('a block slides down a %s with a friction of %d at g (sin θ − μ cos θ)', ([shape, friction]) => {
  const { run } = blockWith({ ...SLOPES[shape], friction }, ON_SLOPE);
  const early = run(0.5);
  const acceleration = (run(2) - early) / 2;
  expect(acceleration / (GRAVITY * (Math.sin(TILT) - friction * Math.cos(TILT)))).toBeCloseTo(1, 1);
});

test('a slope holds a block whose friction is over tan θ, with its weight', () => {
  const { body, collider, run } = blockWith({ ...SLOPES.plane, friction: 0.7 }, ON_SLOPE);
  // MuJoCo's friction is soft, and creeps.
  expect(run(1)).toBeLessThan(0.01);
  const total = [0, 1, 2].map((k) => body.contacts.reduce((sum, { force }) => sum + force[k], 0) / (MASS * GRAVITY));
  expect(total).toEqual([0, 1, 0].map((share) => expect.closeTo(share)));
  expect(body.contacts.map((contact) => contact.collider)).toEqual(Array(4).fill(collider.entity));
});

test('a moving collider carries what lies on it, and a turning one turns it', () => {
  const lift = blockWith(SLAB);
  lift.run(1, (time) => lift.collider.moveTo([time, 0.5 * time - 0.1, 0]));
  expect([...lift.body.state.velocity.subarray(0, 3)]).toEqual([1, 0.5, 0].map((speed) => expect.closeTo(speed)));
  expect(lift.place[1]).toBeCloseTo(0.55);
  const table = blockWith(SLAB);
  table.run(1, (time) => table.collider.moveTo(undefined, [0, Math.sin(time), 0, Math.cos(time)]));
  expect(table.body.state.velocity[4]).toBeCloseTo(2, 1);
});

test('a thin plank stops a block at 15 m/s, and sweeps one along at that speed', () => {
  const plank = { shape: 'box', size: [2, 0.01, 2] };
  const dropped = blockWith(plank, [0, 1, 0], [0, -15, 0]);
  let lowest = 1;
  dropped.run(0.5, () => {
    lowest = Math.min(lowest, dropped.place[1]);
  });
  expect(lowest).toBeGreaterThan(0.055 - 0.03);
  const struck = blockWith(plank, [0, 1, 0]);
  struck.run(0.25, (time) => struck.collider.moveTo([0, 15 * time, 0]));
  expect(struck.place[1] - struck.collider.position[1]).toBeGreaterThan(0.025);
});

test('a block that a collider is put around is eased out, not thrown', () => {
  const { body, run, place } = blockWith({ shape: 'box', size: [4, 1, 4] });
  let fastest = 0;
  run(2, () => {
    fastest = Math.max(fastest, body.state.velocity[1]);
  });
  expect(place[1]).toBeCloseTo(0.55);
  expect(fastest).toBeLessThan(1.1);
});

test('under water a block has no weight, and slows as ½ ρ A v² says; above it, it falls', () => {
  const sea = { shape: 'plane', water: true };
  const { run, place } = blockWith(sea, [0, -1, 0], [2, 0, 0]);
  expect(run(1)).toBeCloseTo(2 / (1 + (2 * 500 * 0.04) / MASS), 3);
  expect(place[1]).toBeCloseTo(-1, 6);
  expect(blockWith(sea, [0, 5, 0]).run(0.5)).toBeCloseTo(GRAVITY / 2);
});
