import { z } from 'zod';
import { InputError } from '../../../engine/core/errors.ts';
import { PHYSICS_REVISION } from '../../../engine/core/physics-revision.ts';
import { readJson } from '../../../engine/formats/json.ts';
import { readSafetensors, writeSafetensors } from '../../../engine/formats/safetensors.ts';
import { packVector, unpackTensor } from '../../../engine/simulation/control/controller.ts';
import { Learner } from '../../../engine/simulation/networks/learner.ts';
import { GaitActions } from '../../../engine/simulation/play/actions.ts';
import { packGaitController, unpackGaitController } from '../../../engine/simulation/play/controller.ts';
import { GaitObserver } from '../../../engine/simulation/play/observer.ts';
import type { GaitController } from '../../../engine/simulation/play/policy.ts';
import type { Figure } from '../../../engine/simulation/skeleton/figure.ts';
import { Random } from '../random.ts';
import { RECIPE } from './recipe.ts';

const historySchema = z.object({
  version: z.literal(1),
  seed: z.int(),
  samples: z.int(),
  policyRate: z.number(),
  /** How many steps Adam has taken for the policy, and for the value. */
  steps: z.tuple([z.int(), z.int()]),
});

/** All that a playable character's training carries from one round to the next, but for the simulations. */
export class GaitAgent {
  readonly policy: Learner;
  readonly value: Learner;
  readonly observationMean: Float32Array;
  readonly observationSpread: Float32Array;
  history: Omit<z.infer<typeof historySchema>, 'version' | 'steps'>;

  constructor(
    private readonly figure: Figure,
    seed: number,
    Kind: typeof Learner = Learner,
  ) {
    const { observation } = new GaitObserver(figure);
    const actions = new GaitActions(figure).count;
    const random = new Random(seed);
    const create = (outputs: number, scale: number) =>
      new Kind([observation.length, ...RECIPE.layers, outputs], RECIPE.minibatch).randomise(
        () => random.normal(),
        scale,
      );
    this.policy = create(actions, 0.01);
    this.value = create(1, 0.1);
    this.observationMean = new Float32Array(observation.length);
    this.observationSpread = new Float32Array(observation.length).fill(1);
    this.history = { seed, samples: 0, policyRate: RECIPE.policyRate };
  }

  /** A copy of what it has learnt so far. */
  controller(): GaitController {
    return {
      physicsRevision: PHYSICS_REVISION,
      observationMean: this.observationMean.slice(),
      observationSpread: this.observationSpread.slice(),
      policy: this.policy.save(),
    };
  }

  /** The latest controller with the learners' own state beside it, so it can also be run as it is. */
  checkpoint(): Uint8Array {
    const { metadata, tensors } = packGaitController(this.controller());
    const steps = [this.policy, this.value].map(({ optimiser }) => optimiser.steps);
    const learning = this.learningState().map(([name, array]) => [name, packVector(array)]);
    return writeSafetensors({
      metadata: { ...metadata, training: JSON.stringify({ version: 1, ...this.history, steps }) },
      tensors: { ...tensors, ...Object.fromEntries(learning) },
    });
  }

  restore(bytes: Uint8Array, file: string): void {
    const contents = readSafetensors(bytes, file);
    const controller = unpackGaitController(contents, this.figure, file);
    if (!contents.metadata.training) {
      const remedy = 'Delete it, and leave out --resume, to train afresh.';
      throw new InputError(file, 'it is a controller, not a checkpoint', remedy);
    }
    const { version: _, steps, ...history } = readJson(contents.metadata.training, file, historySchema);
    for (const [name, array] of this.learningState())
      array.set(unpackTensor(contents.tensors, name, [array.length], file));
    [this.policy.optimiser.steps, this.value.optimiser.steps] = steps;
    this.policy.load(controller.policy);
    this.observationMean.set(controller.observationMean);
    this.observationSpread.set(controller.observationSpread);
    this.history = history;
  }

  private learningState(): [string, Float32Array][] {
    const moments = (['policy', 'value'] as const).flatMap((name): [string, Float32Array][] => [
      [`adam.${name}.mean`, this[name].optimiser.mean],
      [`adam.${name}.square`, this[name].optimiser.square],
    ]);
    return [['value', this.value.parameters], ...moments];
  }
}
