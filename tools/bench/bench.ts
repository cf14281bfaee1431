import { openBackend } from '../../api/node/backends.ts';
import { packagePath } from '../../api/node/package-path.ts';
import type { BackendChoice, TissueBackend } from '../../engine/simulation/tissue/backend.ts';
import type { Quality } from '../../engine/simulation/tissue/quality.ts';
import { type TissueSettings, tissueSettings } from '../../engine/simulation/tissue/settings.ts';
import { type Progress, withProgress } from '../cli/terminal.ts';
import type { Plot } from '../picture/plot.ts';
import { hardwareOf } from '../run/report.ts';

export interface BenchOptions {
  readonly scene?: string;
  readonly character?: string;
  readonly seconds?: number;
  readonly backend: BackendChoice;
  readonly quality: Quality;
  readonly threads?: number;
  readonly seeds?: number;
  readonly only?: 'assisted' | 'playable';
  readonly controller?: string;
}

export interface BenchResult {
  /** What `--json` prints: the headline figures and the raw measurements. */
  readonly figures: object;
  readonly lines: readonly string[];
  /** By file name. */
  readonly plots?: Record<string, Plot>;
}

export type Bench = (options: BenchOptions) => Promise<BenchResult>;

/** What a measurement of the tissue runs on. */
export interface SolverSetup {
  readonly backend: TissueBackend;
  readonly settings: TissueSettings;
}

/** A bench that is handed a back end and the body's own settings, and whose result names both. */
export function tissueBench(
  measure: (setup: SolverSetup, options: BenchOptions, progress: Progress) => Promise<BenchResult>,
): Bench {
  return async (options) => {
    const backend = await openBackend(options.backend, options.threads);
    try {
      const settings = tissueSettings(options.quality);
      const result = await withProgress('measuring', (progress) => measure({ backend, settings }, options, progress));
      const hardware = hardwareOf(backend);
      return {
        ...result,
        figures: { ...result.figures, quality: options.quality, settings, backend: backend.kind, hardware },
        lines: [...result.lines, `${options.quality} quality, ${settings.substeps} substeps, on ${hardware}`],
      };
    } finally {
      backend.dispose();
    }
  };
}

export function sceneOf({ scene }: Pick<BenchOptions, 'scene'>): string {
  return scene ?? (process.env.FASCICLE_DATA ? packagePath('scenes', 'real', 'walk.json') : 'walk');
}

/** Milliseconds until the back end has done `work`. */
export async function timed(backend: TissueBackend, work: () => void): Promise<number> {
  await backend.finish();
  const start = performance.now();
  work();
  await backend.finish();
  return performance.now() - start;
}

export const percent = (share: number, digits = 1): string => `${(100 * share).toFixed(digits)} %`;

export const median = (values: readonly number[]): number => Float64Array.from(values).sort()[values.length >> 1];
