import type { Vec3 } from '../../core/geometry/vectors.ts';
import { SKELETON_STEP } from '../../core/time.ts';

export interface Push {
  /** It acts on this bone's centre of mass. */
  readonly bone: number;
  /** Newtons, in the world's axes. */
  readonly force: Vec3;
  /** The skeleton steps that are left of it. */
  steps: number;
}

/** The pushes that act on one skeleton. They add up. */
export class PushQueue {
  pending: Push[] = [];

  add(bone: number, force: Vec3, seconds: number): void {
    this.pending.push({ bone, force, steps: seconds / SKELETON_STEP });
  }

  /** Spends the next `steps` of each push, and gives `apply` its mean force over them. */
  spend(steps: number, apply: (bone: number, force: readonly number[]) => void): void {
    if (this.pending.length === 0) return;
    this.pending = this.pending.filter((push) => push.steps > 0);
    for (const push of this.pending) {
      const share = Math.min(push.steps / steps, 1);
      const force = push.force.map((newtons) => newtons * share);
      apply(push.bone, force);
      push.steps -= steps;
    }
  }
}
