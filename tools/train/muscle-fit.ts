import type { Site } from '../../engine/authoring/emg/sites.ts';
import { clamp } from '../../engine/core/math.ts';
import { dofGains, EFFORT_WEIGHT } from '../../engine/simulation/control/gains.ts';
import type { MuscleNetwork } from '../../engine/simulation/control/muscle-network.ts';
import type { Lines } from '../../engine/simulation/lines/lines.ts';
import { type Routes, routeLines } from '../../engine/simulation/lines/routes.ts';
import type { Learner } from '../../engine/simulation/networks/learner.ts';
import type { Figure } from '../../engine/simulation/skeleton/figure.ts';
import { EmgPrior } from './emg-prior.ts';
import type { Random } from './random.ts';
import { type Rows, splitRows } from './rows.ts';
import { SETTINGS } from './settings.ts';

/** A weighted squared residual, N m, past which an example counts for less: no muscles could have given it. */
const OUTLIER = 40;
/** The share of the gradient that reaches a clamped output when it points back inside, so that none dies for good. */
const LEAK = 0.02;

export function exampleWidth({ dofs, entryDof, rigidLength }: Routes, inputs: number): number {
  return inputs + rigidLength.length + dofs.length + entryDof.length + 1;
}

/** An example is the network's input, the trimmed excitations, minus the torques wanted of it, the entries of L, and the phase. */
export function writeExample(
  { network, wanted, excitations }: MuscleNetwork,
  lines: Lines,
  phase: number,
  example: Float32Array,
) {
  const [input] = network.inputs;
  example.set(input);
  example.set(excitations, input.length);
  const start = input.length + excitations.length;
  for (let dof = 0; dof < wanted.length; dof++) example[start + dof] = -wanted[dof];
  example.set(lines.activeTorques, start + wanted.length);
  example[example.length - 1] = phase;
}

/** Teaches the muscle network the cost that `ActivationSolver` minimises, on the states that the policy has met. */
export class MuscleFit {
  private readonly routes: Routes;
  private readonly weights: Float64Array;
  private readonly residual: Float64Array;
  private readonly slopes: Float64Array;
  private readonly prior: EmgPrior;
  private examples: Float32Array[] = [];

  constructor(figure: Figure, prior: readonly Site[]) {
    this.prior = new EmgPrior(figure, prior);
    this.slopes = new Float64Array(figure.lines.length);
    this.routes = routeLines(figure);
    this.weights = Float64Array.from(dofGains(figure), ({ torqueScale }) => 1 / torqueScale);
    this.residual = new Float64Array(this.weights.length);
  }

  remember(examples: readonly Rows[]): void {
    const fresh = examples.flatMap(splitRows);
    const fromEnd = exampleWidth(this.routes, 0);
    this.prior.refit(fresh.map((row) => ({ phase: row[row.length - 1], excitations: row.subarray(-fromEnd) })));
    this.examples = [...this.examples, ...fresh].slice(-SETTINGS.muscleMemory);
  }

  improve(network: Learner, steps: number, rate: number, random: Random): void {
    for (let step = 0; step < steps; step++) {
      const batch = network.inputs.map((input) => {
        const example = this.examples[random.below(this.examples.length)];
        input.set(example.subarray(0, input.length));
        return example;
      });
      network.forward();
      for (const [row, example] of batch.entries()) {
        this.differentiate(example, network.outputs[row], network.outputGradients[row]);
      }
      network.backward();
      network.descend(rate);
    }
  }

  /** The gradient of OUTLIER √(1 + E / OUTLIER) + EFFORT_WEIGHT Σ a² / 2 + prior; E is the weighted squared residual. */
  differentiate(example: Float32Array, output: Float32Array, gradient: Float32Array): void {
    const { weights, residual, slopes } = this;
    const { firstEntry, entryDof } = this.routes;
    const dofs = residual.length;
    const start = example.length - 1 - entryDof.length;
    const L = example.subarray(start);
    for (let dof = 0; dof < dofs; dof++) residual[dof] = example[start - dofs + dof];
    for (let line = 0; line < output.length; line++) {
      const activation = Math.min(output[line], 1);
      if (activation <= 0) continue;
      for (let e = firstEntry[line]; e < firstEntry[line + 1]; e++) residual[entryDof[e]] += L[e] * activation;
    }
    let error = 0;
    for (let dof = 0; dof < dofs; dof++) error += weights[dof] * residual[dof] ** 2;
    const trust = 1 / Math.sqrt(1 + error / OUTLIER);
    for (let dof = 0; dof < dofs; dof++) residual[dof] *= trust * weights[dof];
    this.prior.differentiate(example[example.length - 1], output, slopes.fill(0));
    for (let line = 0; line < output.length; line++) {
      const activation = clamp(output[line], 0, 1);
      let slope = slopes[line] + EFFORT_WEIGHT * activation;
      for (let e = firstEntry[line]; e < firstEntry[line + 1]; e++) slope += L[e] * residual[entryDof[e]];
      const beyond = output[line] - activation;
      gradient[line] = beyond === 0 ? slope : slope * beyond > 0 ? LEAK * slope : 0;
    }
  }
}
