import { hasComponent } from 'bitecs';
import { stateOf } from '../engine/simulation/assist/falls.ts';
import { standingQuery } from '../engine/simulation/queries.ts';
import type { System } from '../engine/simulation/world.ts';

const simulated = standingQuery('Physics', 'Reference', 'DesiredTorque');

// A tracker's joints are stiff, and lightly damped: damping asks for quick changes of torque, which muscles give late.
// Strained muscles cannot keep up with stiff joints at all, and swing them to and fro, so then the joints soften.
const STIFFENING = { eased: 3.5, strained: 1.3 };
const CONTACT_TRUST = { eased: 0.1, strained: 0.5 };
const tracking = { stiffening: STIFFENING.eased, dampingTime: 0.028, contactTrust: CONTACT_TRUST.eased };
const BREAKING_FALL = { stiffening: 1, dampingTime: 0.1, contactTrust: 0.15 };
const SLACK = { stiffening: 0.3, dampingTime: 0.1, contactTrust: 0.15 };

/** The joint torques that would take each simulated skeleton to its reference: a feed-forward, and Stable PD on top. */
export const desireTorques: System = {
  name: 'desire-torques',
  run(world) {
    const { Controller, DesiredTorque, Gait, Physics, Reference, Tracker } = world.components;
    for (const character of simulated(world)) {
      const present = Reference.goals[character][world.substep];
      const target = Reference.goals[character][world.substep + 1];
      const offsets = Reference.offsets[character];
      const torques = DesiredTorque.torques[character].fill(0);
      const pd = Physics.pd[character];
      const state = stateOf(world, character);
      const tracks = hasComponent(world, character, Tracker);
      if (state === 'down' || (state === 'falling' && !tracks)) {
        pd.addDamping(torques, SLACK);
      } else if (tracks) {
        tracking.stiffening = byStrain(STIFFENING, Tracker.strain[character]);
        tracking.contactTrust = byStrain(CONTACT_TRUST, Tracker.strain[character]);
        torques.set(Tracker.torques[character]);
        pd.addTracking(target, offsets, torques, state === 'falling' ? BREAKING_FALL : tracking);
      } else if (hasComponent(world, character, Gait)) {
        Gait.stepper[character].drive.add(pd, world.substep, present, target, offsets, torques);
      } else if (hasComponent(world, character, Controller)) {
        const feedForward = Controller.feedForward[character];
        feedForward.add(present, target, offsets, torques);
        pd.add(target, offsets, torques, feedForward.inertial);
      } else {
        pd.addUnaided(target, offsets, torques);
      }
    }
  },
};

const byStrain = ({ eased, strained }: typeof STIFFENING, strain: number) => eased + strain * (strained - eased);
