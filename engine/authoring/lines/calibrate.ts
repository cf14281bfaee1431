import type { Figure } from '../../simulation/skeleton/figure.ts';
import { humanFigure } from '../human/generate.ts';
import type { HumanOptions } from '../human/options.ts';

/** The built-in human as it runs. Its tables give lines that follow its flesh, and these are fitted to measurements. */
export function calibratedHuman(options: HumanOptions = {}): Figure {
  const figure = humanFigure(options);
  const lines = figure.lines.map((line) => ({ ...line, slackLength: 1.3 }));
  return { ...figure, lines, uncalibratedLines: figure.lines };
}
