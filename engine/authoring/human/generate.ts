import { HUMAN_TABLES } from '../../../assets/human/index.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { withHumanoidControl } from '../rig/humanoid-control.ts';
import { buildFigure } from './figure.ts';
import { layOut } from './layout.ts';
import { checkOptions, type HumanOptions } from './options.ts';

/** The built-in human's bones and line muscles, in the T-pose. */
export function humanFigure(options: HumanOptions = {}): Figure {
  return withHumanoidControl(buildFigure(layOut(HUMAN_TABLES, checkOptions(options))));
}
