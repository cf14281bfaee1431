import { Coactivation } from '../control/coactivation.ts';
import { dofGains } from '../control/gains.ts';
import { LeastActivation } from '../lines/least-activation.ts';
import type { Lines } from '../lines/lines.ts';
import { mainJoints } from '../lines/main-joints.ts';
import { type Figure, perFigure } from '../skeleton/figure.ts';

/** Up to this activation a joint's muscles give all that is asked. What is asked beyond it is fitted into the rest. */
const LINEAR_RANGE = 0.7;

/**
 * Recruits the muscles of a posed skeleton, whose keyed clip may ask for several times what a person has. A bounded solve
 * would then call up every muscle that helps at all, and none would stand out. So the solve has no bound, and each joint's
 * muscles are scaled down together, as an exposure is: their ratios stay, and more always shows as more.
 */
export class Effort {
  /** It keeps nothing between calls, so the characters of one figure share one. */
  static readonly of = perFigure((figure) => new Effort(figure));
  private readonly wanted: Float64Array;
  private readonly noTones: Float64Array;
  private readonly peaks: Float64Array;
  private readonly excitations: Float64Array;

  private constructor(figure: Figure) {
    this.wanted = new Float64Array(dofGains(figure).length);
    this.noTones = new Float64Array(figure.lines.length);
    this.peaks = new Float64Array(figure.bones.length);
    this.excitations = new Float64Array(figure.lines.length);
  }

  /**
   * @param held The activations that the tendons' forces now stand for. @param lag Of force behind activation, in updates.
   * @returns An excitation a line, good until the next call.
   */
  recruit(
    lines: Lines,
    desiredTorques: Float64Array,
    tensions: Float64Array,
    held: Float64Array,
    lag: number,
  ): Float64Array {
    const { wanted, excitations } = this;
    const { figure } = lines;
    const coactivations = Coactivation.of(figure).estimate(tensions);
    lines.torques(coactivations, wanted);
    for (let dof = 0; dof < wanted.length; dof++) wanted[dof] = desiredTorques[dof] - wanted[dof];
    for (let line = 0; line < held.length; line++) excitations[line] = held[line] - coactivations[line];
    LeastActivation.of(figure).solve(lines, wanted, this.noTones, excitations, excitations);

    const joints = mainJoints(figure);
    const peaks = this.peaks.fill(LINEAR_RANGE);
    for (let line = 0; line < joints.length; line++) {
      const needed = excitations[line] + coactivations[line];
      excitations[line] = Math.max(needed + lag * (needed - held[line]), 0);
      peaks[joints[line]] = Math.max(peaks[joints[line]], excitations[line]);
    }
    for (let line = 0; line < joints.length; line++) excitations[line] *= gain(peaks[joints[line]]);
    return excitations;
  }
}

/** Takes a peak of `LINEAR_RANGE` to itself, with the same slope, and a boundless one to 1. */
function gain(peak: number): number {
  const headroom = 1 - LINEAR_RANGE;
  return (1 - headroom ** 2 / (headroom + peak - LINEAR_RANGE)) / peak;
}
