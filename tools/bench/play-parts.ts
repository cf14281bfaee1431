import type { Bench, BenchResult } from './bench.ts';
import { benchPlay as benchAssisted } from './play.ts';
import { benchPlayable } from './playable/bench.ts';

/** Both kinds of character that a game plays, or the one that `only` names. */
export const benchPlay: Bench = async (options) => {
  const results: BenchResult[] = [];
  if (options.only !== 'playable') results.push(await benchAssisted(options));
  if (options.only !== 'assisted') results.push(await benchPlayable(options));
  return {
    figures: Object.assign({}, ...results.map(({ figures }) => figures)),
    lines: results.flatMap(({ lines }) => lines),
  };
};
