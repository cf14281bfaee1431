import { smoothstep } from '../../core/math.ts';
import { SKELETON_STEP } from '../../core/time.ts';
import { Coactivation } from '../control/coactivation.ts';
import { dofGains } from '../control/gains.ts';
import { ACTIVATION_TIME, remaining } from '../lines/activation.ts';
import type { Lines } from '../lines/lines.ts';
import { relax } from '../lines/relax.ts';
import { LEG_DOF } from './legs.ts';
import { phaseOf, type Stepping } from './stride.ts';
import { TUNING } from './tuning.ts';

const LINGERING = remaining(SKELETON_STEP, ACTIVATION_TIME.fall);
/** The pattern of a walk comes in between these speeds, m/s. */
const PATTERNED = { from: 0.2, to: 1 };
/** It is taken to be stumbling as its haste goes between these. */
const STUMBLING = { from: 1.15, to: 1.35 };

/** Shares a playable character's torques out among its muscles, for the least effort above the pattern of a person's walk. */
export class Recruiter {
  private readonly excitations: Float64Array;
  private readonly relaxation;

  constructor(private readonly stepping: Stepping) {
    const { figure, legs } = stepping.walker;
    const { hipTwist, ankleRoll } = TUNING.recruit;
    const weights = Float64Array.from(dofGains(figure), ({ torqueScale }) => 1 / torqueScale);
    for (const { dofs } of legs) {
      weights[dofs[LEG_DOF.hipTwist]] *= hipTwist;
      weights[dofs[LEG_DOF.ankleRoll]] *= ankleRoll;
    }
    this.excitations = new Float64Array(figure.lines.length);
    const [least, stepDivisors] = [this.excitations.slice(), this.excitations.slice().fill(1)];
    this.relaxation = { weights, least, stepDivisors, damping: 0, effortWeight: least.slice(), sweeps: 6 };
  }

  /** @returns An excitation a line, good until the next call. */
  recruit(lines: Lines, torques: Float64Array, tensions: Float64Array, activations: Float64Array): Float64Array {
    const { excitations, relaxation } = this;
    const { least, effortWeight } = relaxation;
    const { effort, offBeat } = TUNING.recruit;
    effortWeight.fill(effort);
    const { walker, stride } = this.stepping;
    const tones = Coactivation.of(lines.figure).estimate(tensions);
    for (let line = 0; line < least.length; line++) least[line] = Math.max(tones[line], LINGERING * activations[line]);
    const share = stride.standing ? 0 : smoothstep(PATTERNED.from, PATTERNED.to, stride.pace) * (1 - stride.run);
    // In a stumble, any muscle will do.
    const strictness = offBeat * share * smoothstep(STUMBLING.to, STUMBLING.from, stride.haste);
    for (const { channel, foot, lines: group, curve } of walker.patterns) {
      const usual = curve[Math.floor(curve.length * phaseOf(stride, foot))];
      for (const line of group) {
        least[line] = Math.max(least[line], share * TUNING.peaks[channel] * usual);
        effortWeight[line] *= 1 + strictness * (1 - usual) ** 4;
      }
    }
    excitations.set(activations);
    relax(lines, excitations, torques, relaxation);
    return excitations;
  }
}
