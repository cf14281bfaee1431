import { surfaceOf } from '../../engine/simulation/tissue/measure.ts';
import type { TissueSettings } from '../../engine/simulation/tissue/settings.ts';
import { median, type SolverSetup, timed } from './bench.ts';
import { play, type Recording, type Subject, startTissue } from './recordings.ts';

const SAMPLE_TICKS = 4;

export interface Trial {
  readonly substeps: number;
  /** The median, which a busy core disturbs least. */
  readonly msPerTick: number;
  /** The rms distance of the render surfaces from the reference's. */
  readonly errorMm: number;
}

/** Plays the recording, and keeps every muscle's surface at regular ticks. */
export async function recordSurfaces(
  setup: SolverSetup,
  { body }: Subject,
  recording: Recording,
  change: Partial<TissueSettings>,
) {
  const settings = { ...setup.settings, ...change };
  const tissue = startTissue({ ...setup, settings }, body, recording[0]);
  const times: number[] = [];
  const surfaces: Float32Array[] = [];
  for (const [tick, frame] of recording.entries()) {
    times.push(await timed(setup.backend, () => play(tissue, frame)));
    if ((tick + 1) % SAMPLE_TICKS !== 0) continue;
    const shape = await tissue.readShape();
    surfaces.push(...body.muscles.map((_, muscle) => surfaceOf(tissue.packed, muscle, shape)));
  }
  tissue.dispose();
  return { substeps: settings.substeps, msPerTick: median(times), surfaces };
}

/** Between two lists of point sets, in millimetres. */
export function rmsDistanceMm(a: readonly Float32Array[], b: readonly Float32Array[]): number {
  let sum = 0;
  let points = 0;
  for (const [set, positions] of a.entries()) {
    for (let i = 0; i < positions.length; i++) sum += (positions[i] - b[set][i]) ** 2;
    points += positions.length / 3;
  }
  return 1000 * Math.sqrt(sum / points);
}

/** What `trials`, in order of cost, take to reach an error: interpolated on log axes. Undefined if none does. */
export function costOfError(trials: readonly Trial[], errorMm: number): number | undefined {
  const reached = trials.findIndex((trial) => trial.errorMm <= errorMm);
  if (reached <= 0) return trials[reached]?.msPerTick;
  const [before, after] = [trials[reached - 1], trials[reached]];
  const share = Math.log(errorMm / before.errorMm) / Math.log(after.errorMm / before.errorMm);
  return before.msPerTick * (after.msPerTick / before.msPerTick) ** share;
}
