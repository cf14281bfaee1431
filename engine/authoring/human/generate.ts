import { HUMAN_TABLES } from '../../../assets/human/index.ts';
import type { Surface } from '../../core/geometry/surface.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import type { AnatomyDescription } from '../anatomy/description.ts';
import { withHumanoidControl } from '../rig/humanoid-control.ts';
import { describeAnatomy } from './description.ts';
import { buildFigure } from './figure.ts';
import { layOut } from './layout.ts';
import { checkOptions, type HumanOptions } from './options.ts';
import { selectRegion } from './sides.ts';
import { buildSurfaces } from './surfaces.ts';

/** The built-in human's bones and line muscles, in the T-pose. */
export function humanFigure(options: HumanOptions = {}): Figure {
  return withHumanoidControl(buildFigure(layOut(HUMAN_TABLES, checkOptions(options))));
}

/** The same human's bone and muscle surfaces, standing, and the description that `buildBody` needs with them. */
export function humanAnatomy(options: HumanOptions = {}): { description: AnatomyDescription; surfaces: Surface[] } {
  const layout = layOut(HUMAN_TABLES, checkOptions(options));
  const selection = selectRegion(layout);
  return { description: describeAnatomy(layout, selection), surfaces: buildSurfaces(layout, selection) };
}
