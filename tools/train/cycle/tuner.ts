import { Observer } from '../../../engine/simulation/control/observer.ts';
import type { Rhythm } from '../../../engine/simulation/control/rhythm.ts';
import type { Rollout } from '../rollouts.ts';
import { rowOf } from '../rows.ts';
import type { Stage } from '../stages.ts';
import type { Task } from '../task.ts';
import { findFaults } from './faults.ts';
import { layOutReading } from './readings.ts';
import { Response, type Stretch } from './response.ts';

/** Updates of the policy between corrections, and the weight that each correction leaves to the responses before it. */
const UPDATES = 4;
const KEPT = 0.75;
/** At a pace of 1: the share of a correction that is made, and of the rhythm that fades, so that noise does not pile up in it. */
const STRIDE = { correction: 1.4, fading: 0.03 };

/**
 * Tunes a gait's `Rhythm`. PPO learns from one number an action, and needs millions of them to shape a steady cycle.
 * This learns how each of some sixty readings answers to each action, and solves for the change.
 */
export class CycleTuner {
  private readonly response: Response;
  private stretches: Stretch[] = [];
  private updates = 0;

  constructor(private readonly task: Task) {
    this.response = new Response(layOutReading(task).width, new Observer(task.figure, false).actions);
  }

  /** @param stage That of the rollouts. */
  improve(rhythm: Rhythm | undefined, rollouts: readonly Rollout[], { noise, pace }: Stage): Rhythm | undefined {
    this.stretches.push(...rollouts.flatMap((rollout) => stretchesOf(rollout, noise)));
    if (++this.updates % UPDATES !== 0 || this.stretches.length === 0) return rhythm;
    const stretches = this.stretches.splice(0);
    this.response.learn(stretches, KEPT);
    const correction = this.response.correct(findFaults(this.task, stretches.flat()));
    const [kept, stride] = [1 - pace * STRIDE.fading, pace * STRIDE.correction];
    return Float32Array.from(correction, (change, i) => kept * (rhythm?.[i] ?? 0) + stride * change);
  }
}

/** A rollout that ends in a fall says nothing of the steady gait. */
function stretchesOf({ readings, actions, means, outcomes }: Rollout, noise: number): Stretch[] {
  if (outcomes.includes('failed')) return [];
  const stretches: Stretch[number][][] = [];
  for (const [t, reading] of readings.entries()) {
    if (!reading) continue;
    if (!readings[t - 1]) stretches.push([]);
    const mean = rowOf(means, t);
    stretches
      .at(-1)
      ?.push({ ...reading, probe: rowOf(actions, t).map((action, i) => (action - mean[i]) / noise ** 2) });
  }
  return stretches;
}
