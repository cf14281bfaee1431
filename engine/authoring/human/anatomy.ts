import { HUMAN_TABLES } from '../../../assets/human/index.ts';
import type { BodySource } from '../anatomy/build.ts';
import { curlFingers } from './curl-fingers.ts';
import { describeAnatomy } from './description.ts';
import { layOut } from './layout.ts';
import { checkOptions, type HumanOptions } from './options.ts';
import { selectRegion } from './sides.ts';
import { buildSurfaces } from './surfaces.ts';

/** The built-in human's bone and muscle surfaces, standing, and what `buildBody` needs with them. */
export function humanAnatomy(options: HumanOptions = {}): Omit<BodySource, 'figure'> {
  const layout = layOut(HUMAN_TABLES, checkOptions(options));
  const selection = selectRegion(layout);
  return {
    description: describeAnatomy(layout, selection),
    surfaces: buildSurfaces(layout, selection),
    finish: (body) => curlFingers(body, layout),
  };
}
