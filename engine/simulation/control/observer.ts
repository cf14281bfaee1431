import { type Dof, listDofs } from '../skeleton/dofs.ts';
import type { Figure, JointControl } from '../skeleton/figure.ts';
import { standsOnFloor } from '../skeleton/figure.ts';
import { type MotionState, rotationAt, spinAt } from '../skeleton/kinematics.ts';
import { mirrorAxis, mirrorBones } from '../skeleton/mirror.ts';
import { along, rotate } from '../skeleton/rotations.ts';
import { dofGains } from './gains.ts';
import { TrackingError } from './tracking-error.ts';

const HARMONICS = 4;
/** An observation begins with the phase's harmonics, and then the root's height. */
export const HEIGHT_AT = 2 * HARMONICS;
/** For one unit of the policy's output: a force (N/kg), then a moment (N m/kg), to be got from the floor. */
const PRESS_SCALE = [0.7, 1, 0.7, 0.25, 0.1, 0.25];
const MIRRORED_PRESS = [true, false, false, false, true, true];
const ROOT_DOFS: readonly Dof[] = [
  { bone: 0, axis: [1, 0, 0] },
  { bone: 0, axis: [0, 1, 0] },
  { bone: 0, axis: [0, 0, 1] },
];

/** The body as the policy takes it: as it is, or with left and right changed over. */
interface View {
  /** The root's three, then those that are steered. */
  readonly dofs: readonly Dof[];
  readonly endEffectors: readonly number[];
  /** What x is multiplied by. */
  readonly side: 1 | -1;
}

/**
 * The policy's observations and actions. Vectors are in the frame of the clip's root, so that neither place nor heading
 * shows. In the second half of a symmetric cycle both are mirrored: one step is learnt, and serves both legs.
 */
export class Observer {
  readonly observation: Float32Array;
  /** How many dofs the policy steers: those that balance a free figure, or all of a fixed one. */
  readonly actions: number;
  readonly error: TrackingError;
  private readonly plain: View;
  private readonly mirrored: View | undefined;
  private readonly gains: readonly JointControl[];
  private readonly vector = new Float64Array(3);
  private view: View;

  constructor(figure: Figure, symmetric: boolean) {
    this.error = new TrackingError(figure);
    const { endEffectors } = this.error;
    const [all, gains] = [listDofs(figure), dofGains(figure)];
    const balancing = [...all.keys()].filter((dof) => gains[dof].balances);
    const steered = figure.bones[0].joint.type === 'free' && balancing.length > 0 ? balancing : [...all.keys()];
    const dofs = [...ROOT_DOFS, ...steered.map((dof) => all[dof])];
    this.gains = steered.map((dof) => gains[dof]);
    this.actions = steered.length + (standsOnFloor(figure) ? PRESS_SCALE.length : 0);
    const twins = symmetric ? mirrorBones(figure) : undefined;
    this.plain = { dofs, endEffectors, side: 1 };
    this.mirrored = twins && {
      dofs: dofs.map(({ bone, axis }) => ({ bone: twins[bone], axis: mirrorAxis(axis) })),
      endEffectors: endEffectors.map((bone) => twins[bone]),
      side: -1,
    };
    this.view = this.plain;
    this.observation = new Float32Array(2 * HARMONICS + 1 + 2 * dofs.length + 3 * (endEffectors.length + 2));
  }

  observe(state: MotionState, goal: MotionState, phase: number): Float32Array {
    const { observation, error } = this;
    error.measure(state, goal);
    this.view = this.mirrored && phase >= 0.5 ? this.mirrored : this.plain;
    const angle = 2 * Math.PI * (this.view === this.plain ? phase : phase - 0.5);
    let n = 0;
    for (let harmonic = 1; harmonic <= HARMONICS; harmonic++) {
      observation[n++] = Math.sin(harmonic * angle);
      observation[n++] = Math.cos(harmonic * angle);
    }
    observation[n++] = state.posture[1];
    for (const { bone, axis } of this.view.dofs) {
      observation[n++] = along(axis, error.turns, spinAt(bone));
      observation[n++] = along(axis, state.velocity, spinAt(bone));
    }
    for (const bone of this.view.endEffectors) n = this.writeVector(goal, error.reaches, 3 * bone, n);
    n = this.writeVector(goal, state.velocity, 0, n);
    this.writeVector(goal, error.velocity, 0, n);
    return observation;
  }

  /** Turns the answer to the last observation into offsets for the PD targets. */
  aim(action: Float32Array, offsets: Float64Array): void {
    offsets.fill(0);
    for (let i = 0; i < this.gains.length; i++) {
      const { bone, axis } = this.view.dofs[ROOT_DOFS.length + i];
      for (let k = 0; k < 3; k++) offsets[spinAt(bone) + k] += axis[k] * this.gains[i].actionScale * action[i];
    }
    for (let k = 0, i = this.gains.length; i < this.actions; k++, i++) {
      offsets[k] = PRESS_SCALE[k] * action[i] * (MIRRORED_PRESS[k] ? this.view.side : 1);
    }
  }

  private writeVector(goal: MotionState, vectors: Float64Array, offset: number, n: number): number {
    rotate(goal.posture, rotationAt(0), vectors, offset, this.vector, -1);
    this.vector[0] *= this.view.side;
    this.observation.set(this.vector, n);
    return n + 3;
  }
}
