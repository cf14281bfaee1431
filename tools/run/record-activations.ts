import Papa from 'papaparse';
import { TICK_SECONDS } from '../../engine/core/time.ts';
import type { Save } from '../cli/output.ts';
import { endsAction, fileOf, type Recorder, type Run } from './recorder.ts';

/** Each gives the lines of a file. */
const FORMATS = {
  csv: (names: string[], rows: number[][]) => [
    Papa.unparse([names], { escapeFormulae: true }),
    ...rows.map((row) => row.join(',')),
  ],
  /** OpenSim's storage file, whose labels cannot be quoted. */
  sto: (names: string[], rows: number[][]) => [
    ...['activations', 'version=1', `nRows=${rows.length}`, `nColumns=${names.length}`, 'inDegrees=no', 'endheader'],
    names.map((name) => name.replace(/\s/g, '_')).join('\t'),
    ...rows.map((row) => row.join('\t')),
  ],
};

export function recordActivations({ runtime, characters }: Run, save: Save, format: keyof typeof FORMATS): Recorder {
  const { Character, Tendon } = runtime.world.components;
  const tables = characters.map((character) => ({ tendons: Character.tendons[character], rows: [] as number[][] }));
  return {
    record(tick) {
      if (!endsAction(tick)) return;
      for (const { tendons, rows } of tables) {
        const values = [tick * TICK_SECONDS, ...tendons.map((tendon) => Tendon.activation[tendon])];
        rows.push(values.map((value) => +value.toFixed(5)));
      }
    },
    async finish() {
      for (const [index, { tendons, rows }] of tables.entries()) {
        const lines = FORMATS[format](['time', ...tendons.map((tendon) => Tendon.name[tendon])], rows);
        await save(fileOf(index, `activations.${format}`), `${lines.join('\n')}\n`);
      }
    },
  };
}
