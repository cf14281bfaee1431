import { type EntityId, hasComponent } from 'bitecs';
import { SYNERGIES } from '../engine/core/physics-revision.ts';
import { recruitPromptly } from '../engine/simulation/assist/recruit.ts';
import { ActivationSolver } from '../engine/simulation/control/activation-solver.ts';
import { Coactivation } from '../engine/simulation/control/coactivation.ts';
import { Effort } from '../engine/simulation/follow/effort.ts';
import { followsCalibrated, forceLag, musclesAreDue, standingQuery } from '../engine/simulation/queries.ts';
import type { System, World } from '../engine/simulation/world.ts';

const muscled = standingQuery('Character', 'Musculoskeleton', 'DesiredTorque');

/** Shares the desired torques out among the muscles: by a trained network if there is one, and else by a solve. */
export const recruitMuscles: System = {
  name: 'recruit-muscles',
  run(world) {
    const { Character, Tendon } = world.components;
    for (const character of muscled(world)) {
      if (!musclesAreDue(world, character)) continue;
      const excitations = recruit(world, character);
      const tendons = Character.tendons[character];
      for (let line = 0; line < tendons.length; line++) Tendon.excitation[tendons[line]] = excitations[line];
    }
  },
};

function recruit(world: World, character: EntityId): Float64Array {
  const { Controller, DesiredTorque, Fallen, Gait, Musculoskeleton, Reference, Skeleton, Tracker } = world.components;
  const lines = Musculoskeleton.lines[character];
  const torques = DesiredTorque.torques[character];
  const activations = Musculoskeleton.activations[character];
  const tensions = Musculoskeleton.tensions[character];
  if (followsCalibrated(world, character)) {
    const held = Musculoskeleton.held[character];
    const effort = Musculoskeleton.revision[character] < SYNERGIES ? Effort.byForceAlone : Effort.of;
    return effort(lines.figure).recruit(lines, torques, tensions, activations, held, forceLag(world, character));
  }
  if (hasComponent(world, character, Tracker) || hasComponent(world, character, Fallen)) {
    return recruitPromptly(lines, torques, tensions, activations);
  }
  if (hasComponent(world, character, Gait)) {
    return Gait.stepper[character].recruiter.recruit(lines, torques, tensions, activations);
  }
  const coactivations = Coactivation.of(lines.figure).balance(lines, tensions);
  if (!hasComponent(world, character, Controller)) {
    return ActivationSolver.of(lines.figure).recruit(lines, torques, activations, coactivations);
  }
  const { posture } = Skeleton.state[character];
  const { phase } = Reference.goals[character][world.substep + 1];
  const { driftSpeed } = Controller.feedForward[character];
  const network = Controller.muscleNetwork[character];
  return network.recruit(lines, torques, activations, coactivations, posture, phase, driftSpeed);
}
