import { HUMAN_TABLES } from '../../../assets/human/index.ts';
import type { Surface } from '../../core/geometry/surface.ts';
import type { AnatomyDescription } from '../anatomy/description.ts';
import { describeAnatomy } from './description.ts';
import { layOut } from './layout.ts';
import { checkOptions, type HumanOptions } from './options.ts';
import { selectRegion } from './sides.ts';
import { buildSurfaces } from './surfaces.ts';

/** The built-in human's bone and muscle surfaces, standing, and the description that `buildBody` needs with them. */
export function humanAnatomy(options: HumanOptions = {}): { description: AnatomyDescription; surfaces: Surface[] } {
  const layout = layOut(HUMAN_TABLES, checkOptions(options));
  const selection = selectRegion(layout);
  return { description: describeAnatomy(layout, selection), surfaces: buildSurfaces(layout, selection) };
}
