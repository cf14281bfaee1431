import { type Dof, jointAngle, listDofs } from './dofs.ts';
import type { Figure } from './figure.ts';
import { type MotionState, spinAt } from './kinematics.ts';
import { along } from './rotations.ts';

/** N m a radian and a rad/s, for a body of this many kilograms. A foot that is much stiffer would chatter at this step. */
const ANKLE = { stiffness: 70, damping: 0.5, mass: 68 };

/** What holds a joint about an axis that it has no muscles for, as an ankle's bones keep it from twisting. */
export interface Ligament extends Dof {
  readonly dof: number;
  readonly stiffness: number;
}

export function findLigaments(figure: Figure, isHeld: (dof: Dof) => boolean, mass: number): Ligament[] {
  const stiffness = (ANKLE.stiffness * mass) / ANKLE.mass;
  return listDofs(figure).flatMap((own, dof) => (isHeld(own) ? { ...own, dof, stiffness } : []));
}

export const ligamentTorque = (ligament: Ligament, { posture, velocity }: MotionState): number =>
  -ligament.stiffness * jointAngle(ligament, posture) -
  ANKLE.damping * along(ligament.axis, velocity, spinAt(ligament.bone));
