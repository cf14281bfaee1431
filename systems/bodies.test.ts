import { readFileSync } from 'node:fs';
import { hasComponent } from 'bitecs';
import { describe, expect, test } from 'vitest';
import { nodePlatform } from '../api/node/platform.ts';
import { loadScene } from '../api/scene.ts';
import { readSafetensors } from '../engine/formats/safetensors.ts';
import { unpackController } from '../engine/simulation/control/controller.ts';
import { MuscleNetwork } from '../engine/simulation/control/muscle-network.ts';
import { Policy } from '../engine/simulation/control/policy.ts';
import { addController, makePosed, makeSimulated } from '../engine/simulation/modes.ts';
import { applyMends, scaleStrength } from '../engine/simulation/skeleton/edits.ts';
import { trainingSchema } from '../scenes/schema.ts';
import { quadruped } from '../tools/testing/quadruped.ts';
import { largestGap } from '../tools/testing/states.ts';
import { worldOf } from '../tools/testing/world.ts';
import { Agent } from '../tools/train/agent.ts';
import { Evaluator } from '../tools/train/evaluator.ts';

describe('a body with four legs and no humanoid role', () => {
  async function rumpAfterASecond(figure) {
    const { world, character, step } = await worldOf(figure);
    step(60);
    return world.components.Skeleton.state[character].posture[1];
  }

  test('stands on its muscles, as stiffly as its own gains say', async () => {
    const dog = quadruped();
    const soften = ({ name }) => ({ type: 'control', bone: name, stiffness: 0.1, actionScale: 1, torqueScale: 5 });
    expect(await rumpAfterASecond(dog)).toBeCloseTo(0.4, 1.5);
    expect(await rumpAfterASecond(applyMends(dog, dog.bones.map(soften), ''))).toBeLessThan(0.3);
    expect(await rumpAfterASecond(scaleStrength(dog, 0))).toBeLessThan(0.3);
  });

  test('posed, has its weight on four paws, and muscles that give the torques for that', async () => {
    const dog = quadruped();
    const { world, character, step } = await worldOf(dog, { physics: undefined });
    const { DesiredTorque, Following, Musculoskeleton } = world.components;
    step(20);
    const { forces } = Following.support[character].ground;
    const shares = dog.bones.flatMap(({ contact }, bone) => (contact ? forces[3 * bone + 1] / (20 * 9.81) : []));
    expect(shares).toEqual(Array(4).fill(expect.closeTo(0.25, 1.5)));
    expect(Math.max(...DesiredTorque.torques[character].map(Math.abs))).toBeGreaterThan(2);
    expect(largestGap(Musculoskeleton.torques[character], DesiredTorque.torques[character])).toBeLessThan(0.02);
  });

  test("stands in the trainer's world, under the balance controller and networks that are still untrained", async () => {
    const figure = quadruped();
    const { world, character } = await worldOf(figure);
    const motion = world.components.Playback.motion[character];
    const task = { figure, motion, plan: trainingSchema.parse({}), prior: [] };
    expect(await Evaluator.use(task, new Agent(task, 1).controller(), (evaluator) => evaluator.play(0, 2))).toBe(true);
  });
});

async function walker(rename = (bone) => bone) {
  const [{ figure: human, motion, controllerFile }] = (await loadScene(nodePlatform, 'walk')).characters;
  const controller = unpackController(readSafetensors(readFileSync(controllerFile), ''), human, '');
  const figure = { ...human, bones: human.bones.map(rename) };
  const networks = { policy: new Policy(figure, controller), muscleNetwork: new MuscleNetwork(figure, controller) };
  return { networks, ...(await worldOf(figure, { motion, networks })) };
}

test('the walker takes the very same steps when its bones have no names or roles', async () => {
  const walkers = [await walker(), await walker((bone, index) => ({ ...bone, name: `${index}`, role: undefined }))];
  for (const { step } of walkers) step(60);
  const [named, nameless] = walkers.map(({ world, character }) => world.components.Skeleton.state[character]);
  expect(nameless).toEqual(named);
});

test('a walker goes from simulated to posed and back in mid-stride, and walks on', async () => {
  const { world, character, physics, networks, step } = await walker();
  const { Controller, Following, Physics, Skeleton } = world.components;
  const has = () => [Physics, Controller, Following].map((component) => hasComponent(world, character, component));
  const hips = Skeleton.state[character].posture;
  const tickMoves = () => {
    const before = hips[2];
    step(1);
    return hips[2] - before;
  };
  step(40);
  const stride = tickMoves();
  makePosed(world, character);
  expect([has(), tickMoves()]).toEqual([[false, false, true], expect.closeTo(stride, 2)]);
  step(40);
  makeSimulated(world, character, physics);
  addController(world, character, networks);
  expect([has(), tickMoves()]).toEqual([[true, true, false], expect.closeTo(stride, 2)]);
  step(180);
  expect([hips[1] > 0.8, hips[2] > 4.5]).toEqual([true, true]);
});
