import { clamp } from '../../core/math.ts';
import type { Goal } from '../motion/course.ts';
import { layerSizes, Network } from '../networks/network.ts';
import type { Figure } from '../skeleton/figure.ts';
import type { MotionState } from '../skeleton/kinematics.ts';
import type { Controller } from './controller.ts';
import { Observer } from './observer.ts';
import { addRhythm } from './rhythm.ts';

/** Standard deviations from the mean at which an observation is cut off. */
const OBSERVATION_LIMIT = 5;

export type Statistics = Pick<Controller, 'observationMean' | 'observationSpread'>;

/** Keeps a figure on its clip by aiming its joints a little off it. It holds no state between actions. */
export class Policy {
  readonly observer: Observer;
  private readonly network: Network;
  private readonly action: Float32Array;

  /** @param burden Kilograms of load that are part of the figure. */
  constructor(
    figure: Figure,
    private controller: Controller,
    private readonly burden = 0,
  ) {
    this.observer = new Observer(figure, controller.symmetric);
    this.network = new Network(layerSizes(controller.policy));
    this.action = new Float32Array(this.observer.actions);
    this.load(controller);
  }

  /** Of the physics that it was trained under. */
  get physicsRevision(): number {
    return this.controller.physicsRevision;
  }

  /** Takes on newer weights of the same shape. */
  load(controller: Controller): void {
    this.controller = controller;
    this.network.load(controller.policy);
  }

  act(state: MotionState, goal: Goal, offsets: Float64Array, carried: number): void {
    this.observer.aim(
      this.withRhythm(this.infer(this.observer.observe(state, goal, goal.phase)), goal.phase, carried),
      offsets,
    );
  }

  /** An action as it is carried out at a phase, with so many kilograms of load. Good until the next call. */
  withRhythm(action: Float32Array, phase: number, carried: number): Float32Array {
    const { rhythm } = this.controller;
    this.action.set(action);
    if (rhythm) addRhythm(rhythm, phase, this.action, this.burden + carried);
    return this.action;
  }

  /** The mean action, one a dof. */
  infer(observation: Float32Array): Float32Array {
    standardise(this.controller, observation, this.network.inputs[0]);
    this.network.forward();
    return this.network.outputs[0];
  }
}

export function standardise(
  { observationMean, observationSpread }: Statistics,
  observation: Float32Array,
  out: Float32Array,
): void {
  for (let i = 0; i < out.length; i++) {
    const deviations = (observation[i] - observationMean[i]) / observationSpread[i];
    out[i] = clamp(deviations, -OBSERVATION_LIMIT, OBSERVATION_LIMIT);
  }
}
