/** A capped force and torque on a simulated character's root. No muscle gives them, and nothing else helps it. */
export const createAssist = () => ({
  /** The share of the cap that it may use, from 0 to 1. */
  share: [] as number[],
  /** What hits have left of that share, from 0 to 1. It returns with time. */
  poise: [] as number[],
  /** In the last step: a force (N) at the root's joint in the world's axes, then a torque (N m) in the root's own. */
  wrench: [] as Float64Array[],
  totals: [] as AssistTotals[],
});

/** Over every step: sums and peaks of the force, in body weights, and of the torque, in body weights times metres. */
export interface AssistTotals {
  steps: number;
  force: number;
  peakForce: number;
  torque: number;
  peakTorque: number;
}

export const createAssistTotals = (): AssistTotals => ({ steps: 0, force: 0, peakForce: 0, torque: 0, peakTorque: 0 });
