import { standardise } from '../control/policy.ts';
import type { Goal } from '../motion/course.ts';
import { type Layer, layerSizes, Network } from '../networks/network.ts';
import type { Figure } from '../skeleton/figure.ts';
import { GaitActions } from './actions.ts';
import { GaitObserver } from './observer.ts';
import type { Stepper } from './stepper.ts';

/** What training makes for a playable character, of any build. Plain data. */
export interface GaitController {
  /** The `PHYSICS_REVISION` that it was trained under. */
  readonly physicsRevision: number;
  readonly observationMean: Float32Array;
  readonly observationSpread: Float32Array;
  readonly policy: readonly Layer[];
}

/** Corrects a stepper: where its joints aim, what it asks of the ground, and where and when it next lands. */
export class GaitPolicy {
  readonly observer: GaitObserver;
  readonly actions: GaitActions;
  private readonly network: Network;

  constructor(
    figure: Figure,
    private controller: GaitController,
  ) {
    this.observer = new GaitObserver(figure);
    this.actions = new GaitActions(figure);
    this.network = new Network(layerSizes(controller.policy));
    this.load(controller);
  }

  /** Takes on newer weights of the same shape. */
  load(controller: GaitController): void {
    this.controller = controller;
    this.network.load(controller.policy);
  }

  act(stepper: Stepper, goal: Goal, offsets: Float64Array): void {
    const action = this.infer(this.observer.observe(stepper, goal));
    this.actions.apply(action, stepper.stride, offsets);
  }

  /** The mean action. */
  infer(observation: Float32Array): Float32Array {
    standardise(this.controller, observation, this.network.inputs[0]);
    this.network.forward();
    return this.network.outputs[0];
  }
}
