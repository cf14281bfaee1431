import type { EntityId } from 'bitecs';
import { ActivationSolver } from '../control/activation-solver.ts';
import { dofGains } from '../control/gains.ts';
import type { World } from '../world.ts';

/**
 * A joint is saturated if a muscle that would help is fully excited, and it lacks more than this share of the torque
 * that it needs and of the torque that is usual for it.
 */
const SATURATED_SHARE = 0.1;

/** For each bone, the torque that its joint lacked in the last update if it was saturated, and otherwise 0. N m. */
export function findSaturation(world: World, character: EntityId): Float64Array {
  const { Character, DesiredTorque, Musculoskeleton, Tendon } = world.components;
  const lines = Musculoskeleton.lines[character];
  const desired = DesiredTorque.torques[character];
  const { dofs, firstEntry, entryDof } = lines.routes;
  // What shows is scaled to keep its contrast, so the muscles are asked afresh for all that they have.
  const shown = Float64Array.from(Character.tendons[character], (tendon) => Tendon.excitation[tendon]);
  const excitations = ActivationSolver.of(lines.figure).recruit(lines, desired, shown, new Float64Array(shown.length));
  const missing = lines.torques(excitations, desired.slice()).map((given, dof) => desired[dof] - given);
  const [lacks, needs, shortfalls] = [0, 1, 2].map(() => new Float64Array(lines.figure.bones.length));
  for (const [dof, { torqueScale }] of dofGains(lines.figure).entries()) {
    lacks[dofs[dof].bone] += missing[dof] ** 2;
    needs[dofs[dof].bone] += desired[dof] ** 2 + torqueScale ** 2;
  }
  for (let line = excitations.indexOf(1); line >= 0; line = excitations.indexOf(1, line + 1)) {
    const helps = new Float64Array(lacks.length);
    for (let e = firstEntry[line]; e < firstEntry[line + 1]; e++) {
      helps[dofs[entryDof[e]].bone] += lines.activeTorques[e] * missing[entryDof[e]];
    }
    for (const [bone, lack] of lacks.entries()) {
      if (helps[bone] > 0 && lack > SATURATED_SHARE ** 2 * needs[bone]) shortfalls[bone] = Math.sqrt(lack);
    }
  }
  return shortfalls;
}
