import { withHumanoidControl } from '../engine/authoring/rig/humanoid-control.ts';
import { applyMends } from '../engine/simulation/skeleton/edits.ts';
import type { Figure } from '../engine/simulation/skeleton/figure.ts';
import type { FigureDescription } from '../scenes/schema.ts';
import { MAX_MEGABYTES } from './limits.ts';
import { type Platform, readText } from './platform.ts';

/** @param from The file that holds the description. */
export async function loadFigure(platform: Platform, description: FigureDescription, from: string): Promise<Figure> {
  if (description.source === 'human') {
    const { source: _, ...options } = description;
    return (await import('../engine/authoring/lines/calibrate.ts')).calibratedHuman(options);
  }
  const read = async (reference: string) => {
    const file = platform.resolve(reference, from);
    return { file, text: await readText(platform, file, MAX_MEGABYTES.figure) };
  };
  const { readMassFigure } = await import('../engine/formats/mass.ts');
  const figure = readMassFigure(await read(description.skeleton), await read(description.muscles));
  return applyMends(withHumanoidControl(figure), description.mends, `${from} mends`);
}
