import { SKELETON_STEP } from '../../core/time.ts';
import { Coactivation } from '../control/coactivation.ts';
import { dofGains } from '../control/gains.ts';
import { ACTIVATION_TIME, remaining } from '../lines/activation.ts';
import type { Lines } from '../lines/lines.ts';
import { relax } from '../lines/relax.ts';
import { perFigure } from '../skeleton/figure.ts';

/** Few sweeps are needed, as each solve starts from the last. */
const RECRUIT = { effortWeight: 0.5, sweeps: 8 };
const LINGERING = remaining(SKELETON_STEP, ACTIVATION_TIME.fall);

const relaxationOf = perFigure((figure) => ({
  weights: Float64Array.from(dofGains(figure), ({ torqueScale }) => 1 / torqueScale),
  least: new Float64Array(figure.lines.length),
  damping: 0,
  stepDivisors: new Float64Array(figure.lines.length).fill(1),
  excitations: new Float64Array(figure.lines.length),
  ...RECRUIT,
}));

/**
 * Recruits for stiff joints, which a late torque would shake. A muscle lets go slowly, so the solve is told how little each
 * can pull in this step, and has its antagonists make up for that. @returns An excitation a line, good until the next call.
 */
export function recruitPromptly(
  lines: Lines,
  desiredTorques: Float64Array,
  tensions: Float64Array,
  activations: Float64Array,
): Float64Array {
  const relaxation = relaxationOf(lines.figure);
  const { least, excitations } = relaxation;
  const tones = Coactivation.of(lines.figure).estimate(tensions);
  for (let line = 0; line < least.length; line++) least[line] = Math.max(tones[line], LINGERING * activations[line]);
  excitations.set(activations);
  relax(lines, excitations, desiredTorques, relaxation);
  return excitations;
}
