import { query } from 'bitecs';
import { mean } from '../../engine/core/math.ts';
import { measureTissue, type TissueFigures, worseOf } from '../../engine/simulation/tissue/measure.ts';
import { warn } from '../cli/terminal.ts';
import type { Recorder, Run } from './recorder.ts';

/** A share of inverted tets far beyond that of any hard pose. */
const BROKEN = 0.02;

/** The tissue's figures, each in its worst tick and character. */
export function recordTissue({ runtime: { world } }: Run): Recorder {
  const { Anatomy } = world.components;
  const characters = [...query(world, [Anatomy])];
  let worst: TissueFigures | undefined;
  return {
    async record() {
      for (const character of characters) {
        const tissue = Anatomy.tissue[character];
        const figures = measureTissue(tissue.packed, await tissue.readShape(), Anatomy.poses[character]);
        worst = worst ? worseOf(worst, figures) : figures;
      }
    },
    finish(report) {
      if (!worst) return;
      if (!(worst.invertedShare < BROKEN)) {
        warn('the tissue broke down. Raise tissue.substeps: with multigrid off, it needs 64 or more.');
      }
      const { settings, muscles } = Anatomy.tissue[characters[0]].packed;
      const scales = Float64Array.from(muscles, ({ massScale }) => massScale);
      const detailMassScale = { mean: mean(scales), max: Math.max(...scales) };
      report.tissue = { ...worst, detailMassScale, settings };
    },
  };
}
