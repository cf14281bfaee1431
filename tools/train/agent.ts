import { z } from 'zod';
import { type Controller, markClip, wasTrainedOn } from '../../engine/simulation/control/controller.ts';
import { muscleInputs } from '../../engine/simulation/control/muscle-network.ts';
import { Observer } from '../../engine/simulation/control/observer.ts';
import type { Rhythm } from '../../engine/simulation/control/rhythm.ts';
import { Learner } from '../../engine/simulation/networks/learner.ts';
import { companionsOf } from './companions.ts';
import { Random } from './random.ts';
import type { Rows } from './rows.ts';
import { SETTINGS } from './settings.ts';
import { absorbObservations } from './statistics.ts';
import type { Task } from './task.ts';

/** What borrowed statistics count as, so that the borrowed policy's inputs change slowly. */
const BORROWED_SAMPLES = 2e5;
/** That of a line which EMG does not guide. Above 1, the first lines of a sweep leave some of the trim to the rest. */
const TRIM_DIVISOR = 1.5;

/** How a controller did from evenly spread starts, without noise. */
const gradeSchema = z.object({
  survived: z.number(),
  seconds: z.number(),
  reward: z.number(),
  cost: z.number().optional(),
  samples: z.number(),
});

export const historySchema = z.object({
  seed: z.int(),
  samples: z.int(),
  policyRate: z.number(),
  /** The count of samples at which polish began. */
  polishFrom: z.int().optional(),
  /** Whether the policy and the observations' statistics began as another controller's. */
  borrowed: z.boolean().default(false),
  best: gradeSchema.optional(),
  grades: z.array(gradeSchema).default([]),
});

export type Grade = z.infer<typeof gradeSchema>;
export type History = z.infer<typeof historySchema>;

/** All that training carries from one round to the next, but for the simulations and the muscle examples. */
export class Agent {
  readonly networks: { readonly policy: Learner; readonly value: Learner; readonly muscles: Learner };
  readonly observationMean: Float32Array;
  readonly observationSpread: Float32Array;
  history: History;
  rhythm: Rhythm | undefined;
  /** A training that is resumed goes on under the physics that it began with. */
  physicsRevision: number;
  private readonly mark: ReturnType<typeof markClip>;

  constructor(
    readonly task: Task,
    seed: number,
    Kind: typeof Learner = Learner,
  ) {
    const { figure, motion } = task;
    const { policyLayers, muscleLayers, minibatch, muscleMinibatch } = SETTINGS;
    this.physicsRevision = task.plan.physicsRevision;
    this.mark = markClip(figure, motion.target);
    const dofs = this.mark.meanAngles.length;
    const { observation, actions } = new Observer(figure, motion.symmetric);
    const observed = observation.length;
    const random = new Random(seed);
    const normal = () => random.normal();
    this.networks = {
      policy: new Kind([observed, ...policyLayers, actions], minibatch).randomise(normal, 0.01),
      value: new Kind([observed, ...policyLayers, 1], minibatch).randomise(normal, 0.1),
      // Every muscle starts a little active, where its gradient is alive.
      muscles: new Kind(
        [muscleInputs(dofs, task.prior.length > 0), ...muscleLayers, figure.lines.length],
        muscleMinibatch,
      ).randomise(normal, 0.05, 0.05),
    };
    this.observationMean = new Float32Array(observed);
    this.observationSpread = new Float32Array(observed).fill(1);
    this.history = { seed, samples: 0, policyRate: SETTINGS.policyRate, borrowed: false, grades: [] };
  }

  /** Takes another controller's muscle network, and its policy too if that is of this clip or both clips are gaits. */
  borrow(other: Controller): void {
    const { figure, motion, plan } = this.task;
    const { muscles, policy } = this.networks;
    // One may have inputs for the phase that the other lacks. They come last.
    const [first, ...rest] = other.muscles;
    const weights = new Float32Array(muscles.sizes[0] * first.biases.length);
    weights.set(first.weights.subarray(0, weights.length));
    muscles.load([{ ...first, weights }, ...rest]);
    const knowsClip = wasTrainedOn(other, figure, motion.target);
    if (!knowsClip && !(other.symmetric && motion.symmetric)) return;
    policy.load(other.policy);
    this.rhythm = other.rhythm;
    this.observationMean.set(other.observationMean);
    this.observationSpread.set(other.observationSpread);
    this.history.borrowed = true;
    if (!knowsClip || plan.polishSamples + plan.refineSamples === 0) return;
    // Wide exploration would only spoil it, so it starts at the plan's last stage.
    this.history.polishFrom = plan.refineSamples > 0 ? -plan.polishSamples : 0;
    this.history.policyRate = SETTINGS.borrowedRate;
  }

  /** A copy of what it has learnt so far. */
  controller(): Controller {
    return {
      ...this.mark,
      physicsRevision: this.physicsRevision,
      symmetric: this.task.motion.symmetric,
      trimDivisors: trimDivisorsOf(this.task),
      disturbances: { steer: this.task.plan.steer, load: this.task.plan.load },
      phased: this.task.prior.length > 0,
      observationMean: this.observationMean.slice(),
      observationSpread: this.observationSpread.slice(),
      policy: this.networks.policy.save(),
      rhythm: this.rhythm,
      muscles: this.networks.muscles.save(),
    };
  }

  /** Counts a round's samples, and pools their mean and spread with those so far. */
  absorb(observations: readonly Rows[]): void {
    const seen = this.history.samples + (this.history.borrowed ? BORROWED_SAMPLES : 0);
    this.history.samples += absorbObservations(this, observations, seen);
  }
}

function trimDivisorsOf({ figure, prior, plan }: Task): Float32Array {
  const divisors = new Float32Array(figure.lines.length).fill(TRIM_DIVISOR);
  for (const site of prior) {
    for (const line of site.lines) divisors[line] *= plan.emgHold;
    for (const { line, hold } of companionsOf(figure, site)) divisors[line] *= Math.min(hold, plan.emgHold);
  }
  return divisors;
}
