import { type EntityId, hasComponent } from 'bitecs';
import { mean, sum } from '../engine/core/math.ts';
import { stateOf } from '../engine/simulation/assist/falls.ts';
import { findAssist, tallyAssist } from '../engine/simulation/assist/root-spring.ts';
import { forceLag, levelOf, musclesAreDue, standingQuery } from '../engine/simulation/queries.ts';
import { recoverCharacter } from '../engine/simulation/reset.ts';
import type { System, World } from '../engine/simulation/world.ts';

const muscled = standingQuery('Character', 'Musculoskeleton', 'DesiredTorque');

/** A falling tracker's assist gives no force, and this share of its torque, to keep it from landing on its head. */
const TUMBLE_SHARE = 0.7;

/** Every character's tendons pull on its joints, and that moves the skeletons that are simulated. */
export const stepSkeletons: System = {
  name: 'step-skeletons',
  run(world) {
    const { Musculoskeleton, Physics } = world.components;
    for (const character of muscled(world)) {
      if (!musclesAreDue(world, character)) continue;
      pullTendons(world, character);
      const finite = Number.isFinite(sum(Musculoskeleton.torques[character]));
      if (finite && (!hasComponent(world, character, Physics) || move(world, character))) tally(world, character);
      else recoverCharacter(world, character);
    }
  },
};

function pullTendons(world: World, character: EntityId): void {
  const { Character, Musculoskeleton, Tendon } = world.components;
  const held = Musculoskeleton.held[character];
  const lag = forceLag(world, character);
  const lines = Musculoskeleton.lines[character];
  const activations = Musculoskeleton.activations[character];
  const tendons = Character.tendons[character];
  for (let line = 0; line < tendons.length; line++) {
    activations[line] = Tendon.activation[tendons[line]];
    held[line] = lag > 0 ? (activations[line] + lag * held[line]) / (1 + lag) : activations[line];
    Tendon.force[tendons[line]] = held[line] * lines.activeForces[line] + lines.passiveForces[line];
  }
  lines.torques(held, Musculoskeleton.torques[character]);
}

/** @returns False if it has diverged. */
function move(world: World, character: EntityId): boolean {
  const { components, substep } = world;
  const { Assist, Display, Musculoskeleton, Physics, Reference, Skeleton, Tracker } = components;
  if (substep === 0) Display.lastPosture[character].set(Skeleton.state[character].posture);
  const multibody = Physics.multibody[character];
  const torques = Musculoskeleton.torques[character];
  const level = levelOf(world);
  if (!hasComponent(world, character, Assist) || multibody.model.rootDofs === 0)
    return multibody.step(torques, level, substep);
  const wrench = Assist.wrench[character];
  const planned = hasComponent(world, character, Tracker) ? Tracker.lacking[character] : undefined;
  const tumbles = planned && stateOf(world, character) === 'falling';
  const share = Assist.share[character] * (tumbles ? TUMBLE_SHARE : Assist.poise[character]);
  findAssist(multibody, Reference.goals[character][substep + 1], torques, share, planned, wrench);
  if (tumbles) wrench.fill(0, 0, 3);
  if (!multibody.step(torques, level, substep, wrench)) return false;
  tallyAssist(Assist.totals[character], wrench, multibody.mass);
  return true;
}

function tally({ components: { DesiredTorque, Musculoskeleton } }: World, character: EntityId): void {
  const given = Musculoskeleton.torques[character];
  const desired = DesiredTorque.torques[character];
  const totals = Musculoskeleton.totals[character];
  let residualSquared = 0;
  let desiredSquared = 0;
  for (let dof = 0; dof < given.length; dof++) {
    residualSquared += (given[dof] - desired[dof]) ** 2;
    desiredSquared += desired[dof] ** 2;
  }
  totals.steps++;
  totals.residual += Math.sqrt(residualSquared);
  totals.desired += Math.sqrt(desiredSquared);
  totals.activation += mean(Musculoskeleton.activations[character]);
}
