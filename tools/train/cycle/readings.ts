import { siteActivation } from '../../../engine/authoring/emg/sites.ts';
import { STEPS_PER_ACTION } from '../../../engine/core/time.ts';
import { dofGains } from '../../../engine/simulation/control/gains.ts';
import { spinAt } from '../../../engine/simulation/skeleton/kinematics.ts';
import { along } from '../../../engine/simulation/skeleton/rotations.ts';
import type { Environment } from '../environment.ts';
import type { Task } from '../task.ts';

/** One action of a steady gait. */
export interface Reading {
  /** As it began. */
  readonly phase: number;
  /** As `layOutReading` has them. */
  readonly values: Float32Array;
}

/**
 * The cost of each squared value, in SI units. Stamping is in body weights past the plan's, and effort is the norm of the activations.
 * These are empirical, from the built-in human's walk.
 */
const WEIGHTS = {
  residual: 0.02,
  joint: 4,
  root: 30,
  velocity: 170,
  foot: [250, 600, 250],
  stamp: 180,
  effort: 0.1,
};

/** A reading begins with each guided group's activation. `weights` are for the values after those. */
export function layOutReading({ figure, prior }: Task) {
  const { bones } = figure;
  const gains = dofGains(figure);
  const steered = [...gains.keys()].filter((dof) => gains[dof].balances);
  const feet = [...bones.keys()].filter((bone) => bones[bone].endEffector && bones[bone].contact);
  const weights = [
    ...steered.map(() => WEIGHTS.residual),
    ...steered.map(() => WEIGHTS.joint),
    ...[0, 1, 2].flatMap((axis) => [WEIGHTS.root, WEIGHTS.velocity, ...feet.map(() => WEIGHTS.foot[axis])]),
    WEIGHTS.stamp,
    WEIGHTS.effort,
  ];
  return { steered, feet, weights, width: prior.length + weights.length };
}

/** Takes an environment's readings. Call `sample` after each skeleton step, and `finish` after each action. */
export class Gauge {
  private readonly layout: ReturnType<typeof layOutReading>;
  private values: Float32Array;

  constructor(private readonly task: Task) {
    this.layout = layOutReading(task);
    this.values = new Float32Array(this.layout.width);
  }

  sample({ muscles: { activations, torques }, desiredTorques }: Environment): void {
    let at = 0;
    for (const site of this.task.prior) this.values[at++] += siteActivation(site, activations) / STEPS_PER_ACTION;
    for (const dof of this.layout.steered) this.values[at++] += (torques[dof] - desiredTorques[dof]) / STEPS_PER_ACTION;
  }

  finish({ observer, muscles, groundForce }: Environment, phase: number): Reading {
    const { values, task } = this;
    const { steered, feet } = this.layout;
    const { turns, velocity, reaches } = observer.error;
    let at = task.prior.length + steered.length;
    for (const dof of steered) {
      const { axis, bone } = muscles.lines.routes.dofs[dof];
      values[at++] = along(axis, turns, spinAt(bone));
    }
    for (let axis = 0; axis < 3; axis++) {
      values[at++] = turns[spinAt(0) + axis];
      values[at++] = velocity[axis];
      for (const foot of feet) values[at++] = reaches[3 * foot + axis];
    }
    values[at++] = Math.max(groundForce - (task.plan.groundForce ?? Number.POSITIVE_INFINITY), 0);
    values[at] = Math.hypot(...muscles.activations);
    this.values = new Float32Array(values.length);
    return { phase, values };
  }
}
