import { hasComponent } from 'bitecs';
import { standingQuery } from '../engine/simulation/queries.ts';
import type { System } from '../engine/simulation/world.ts';

const simulated = standingQuery('Physics', 'Reference', 'DesiredTorque');

/** The joint torques that would take each simulated skeleton to its reference: a feed-forward, and Stable PD on top. */
export const desireTorques: System = {
  name: 'desire-torques',
  run(world) {
    const { Controller, DesiredTorque, Physics, Reference } = world.components;
    for (const character of simulated(world)) {
      const present = Reference.goals[character][world.substep];
      const target = Reference.goals[character][world.substep + 1];
      const offsets = Reference.offsets[character];
      const torques = DesiredTorque.torques[character].fill(0);
      if (hasComponent(world, character, Controller)) {
        const feedForward = Controller.feedForward[character];
        feedForward.add(present, target, offsets, torques);
        Physics.pd[character].add(target, offsets, torques, feedForward.inertial);
      } else {
        Physics.pd[character].addUnaided(target, offsets, torques);
      }
    }
  },
};
