import { expect, test } from 'vitest';
import { pendulum } from '../../../tools/testing/pendulum.ts';
import { humanFigure } from '../../authoring/human/generate.ts';
import { applyLoads, findBone } from './edits.ts';
import type { Figure } from './figure.ts';
import { centreOfMassVelocity, restState } from './kinematics.ts';
import { compileMultibody, Multibody } from './multibody.ts';

const human = humanFigure();
const mass = human.bones.reduce((sum, bone) => sum + bone.mass, 0);

async function start(figure: Figure, lift = 0): Promise<Multibody> {
  const skeleton = new Multibody(await compileMultibody(figure));
  skeleton.reset(restState(figure), lift);
  return skeleton;
}

/** Steps it limp, and gives the velocity of its centre of mass. */
function coast(skeleton: Multibody, steps: number): Float64Array {
  const { figure, rootDofs } = skeleton.model;
  const [torques, velocity] = [new Float64Array(skeleton.dynamics.qvel.length - rootDofs), new Float64Array(3)];
  for (let step = 0; step < steps; step++) skeleton.step(torques);
  centreOfMassVelocity(figure, skeleton.poses, skeleton.state.velocity, velocity);
  return velocity;
}

test('pushes give their impulses, and then end', async () => {
  const skeleton = await start(human, 10);
  skeleton.pushes.add(findBone(human, 'chest', ''), [100, 0, 0], 0.2);
  skeleton.pushes.add(0, [0, 0, -500], 0.02);
  const [x, , z] = coast(skeleton, 40);
  expect([x, z]).toEqual([expect.closeTo(20 / mass, 2), expect.closeTo(-10 / mass, 2)]);
});

test('a carried weight is a load of the figure, and no other skeleton feels it', async () => {
  const figure = pendulum('z');
  const [carrier, loaded] = [await start(figure), await start(applyLoads(figure, [{ bone: 'rod', mass: 5 }], ''))];
  const neighbour = new Multibody(carrier.model);
  neighbour.reset(restState(figure));
  carrier.loads[1] = 5;
  carrier.sync();
  for (const skeleton of [carrier, loaded, neighbour]) coast(skeleton, 20);
  expect(carrier.state).toEqual(loaded.state);
  expect(neighbour.state).not.toEqual(loaded.state);
});

test('the floor bears the weight of a body that lies on it', async () => {
  const skeleton = await start(human);
  coast(skeleton, 480);
  expect(skeleton.groundForce / (9.81 * mass)).toBeCloseTo(1, 1);
});

test('in water there is no floor and no sinking, and a glide dies away', async () => {
  const skeleton = await start({ ...human, submerged: true }, -0.5);
  expect([...coast(skeleton, 20)]).toEqual([0, 0, 0]);
  const gliding = restState(human);
  gliding.velocity[2] = 1;
  skeleton.reset(gliding);
  // Quadratic drag on about 0.7 m² leaves 1 / (1 + ρ A t / 2 m), or a sixth.
  const speed = coast(skeleton, 120)[2];
  expect([speed > 0.1, speed < 0.35]).toEqual([true, true]);
});

test("a dive into open water at 30 m/s is stopped, where the first revision's explicit drag blows up", async () => {
  const survives = async (revision) => {
    const diver = await start({ ...human, submerged: true }, 0);
    diver.revision = revision;
    diver.sync();
    diver.reset({ ...diver.state, velocity: diver.state.velocity.with(1, 30) });
    return Array.from({ length: 60 }).every(() => diver.step(new Float64Array(50)));
  };
  expect([await survives(1), await survives(2)]).toEqual([false, true]);
});
