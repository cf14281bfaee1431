import { Coactivation } from '../control/coactivation.ts';
import { dofGains } from '../control/gains.ts';
import { LeastActivation } from '../lines/least-activation.ts';
import type { Lines } from '../lines/lines.ts';
import { mainJoints } from '../lines/main-joints.ts';
import { type Figure, perFigure, type Recruitment } from '../skeleton/figure.ts';

/** Up to this activation a joint's muscles give all that is asked. What is asked beyond it is fitted into the rest. */
const LINEAR_RANGE = 0.7;

/**
 * Recruits the muscles of a posed skeleton, whose keyed clip may ask for several times what a person has. A bounded solve
 * would then call up every muscle that helps at all, and none would stand out. So the solve has no bound, and each joint's
 * muscles are scaled down together, as an exposure is: their ratios stay, and more always shows as more.
 */
export class Effort {
  /** It keeps nothing between calls, so the characters of one figure share one. */
  static readonly of = perFigure(
    (figure) =>
      new Effort(
        figure,
        figure.lines.map(({ recruitment }) => recruitment),
      ),
  );
  /** As it was before `SYNERGIES`. */
  static readonly byForceAlone = perFigure((figure) => new Effort(figure, []));
  private readonly solver: LeastActivation;
  private readonly synergies: readonly { line: number; leader: number; share: number }[];
  private readonly wanted: Float64Array;
  private readonly tones: Float64Array;
  private readonly peaks: Float64Array;
  private readonly excitations: Float64Array;

  private constructor(figure: Figure, recruitments: readonly (Recruitment | undefined)[]) {
    this.solver = new LeastActivation(
      figure,
      recruitments.map((recruitment) => recruitment?.cost ?? 1),
    );
    this.synergies = recruitments.flatMap((recruitment, line) => {
      const [name, share = 0] = recruitment?.synergist ?? [];
      const leader = name ? figure.lines.findIndex((other) => other.name === name) : -1;
      return leader < 0 ? [] : [{ line, leader, share }];
    });
    this.wanted = new Float64Array(dofGains(figure).length);
    this.tones = new Float64Array(figure.lines.length);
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
    activations: Float64Array,
    held: Float64Array,
    lag: number,
  ): Float64Array {
    const { wanted, tones, excitations } = this;
    const { figure } = lines;
    const coactivations = Coactivation.of(figure).estimate(tensions);
    lines.torques(coactivations, wanted);
    for (let dof = 0; dof < wanted.length; dof++) wanted[dof] = desiredTorques[dof] - wanted[dof];
    for (let line = 0; line < held.length; line++) excitations[line] = held[line] - coactivations[line];
    for (const { line, leader, share } of this.synergies) tones[line] = share * activations[leader];
    this.solver.solve(lines, wanted, tones, excitations, excitations);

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
