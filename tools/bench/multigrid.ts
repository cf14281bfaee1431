import type { TissueSettings } from '../../engine/simulation/tissue/settings.ts';
import { type BenchOptions, type BenchResult, percent, type SolverSetup, tissueBench } from './bench.ts';
import { CANTILEVER, LOAD_CASES, measureBias } from './bias.ts';
import { loadBunny, type Recovery, recoverBunny } from './bunny.ts';
import { costOfError, recordSurfaces, rmsDistanceMm, type Trial } from './convergence.ts';
import { loadSubject, recordScene } from './recordings.ts';
import { timeToRest } from './tensing.ts';

const BUNNY_SUBSTEPS = { cycled: [1, 2, 4], plain: [1, 2, 4, 8, 16] };
const BODY_SUBSTEPS = { cycled: [2, 8], plain: [16, 32, 64, 128], reference: 320 };
/** One step of the walk. */
const BODY_SECONDS = 0.6;

export const benchMultigrid = tissueBench(async (setup, options, progress) => {
  const parts: BenchResult[] = [];
  for (const part of [bunnyPart, biasPart, tensingPart, bodyPart]) {
    progress(parts.length / 4);
    parts.push(await part(setup, options));
  }
  return {
    figures: Object.assign({}, ...parts.map(({ figures }) => figures)),
    lines: parts.flatMap(({ lines }) => lines),
    plots: Object.assign({}, ...parts.map(({ plots }) => plots)),
  };
});

async function biasPart(setup: SolverSetup): Promise<BenchResult> {
  const bars = [];
  for (const [name, load] of Object.entries(LOAD_CASES))
    bars.push({ name, ...(await measureBias(setup, CANTILEVER, load)) });
  const bias = Math.max(...bars.map((bar) => bar.bias));
  const lines = bars.map(
    ({ name, tipMm, referenceMm, restSeconds }) =>
      `${name}: the tip goes ${tipMm.toFixed(2)} mm (converged plain: ${referenceMm.toFixed(2)}), at rest after ${restSeconds.toFixed(1)} s`,
  );
  return { figures: { bias, bars }, lines: [...lines, `bias ${percent(bias)}`] };
}

async function tensingPart(setup: SolverSetup, { quality }: BenchOptions): Promise<BenchResult> {
  const arm = await loadSubject({ scene: 'curl', quality });
  const plain = { ...setup.settings, multigrid: false, substeps: BODY_SUBSTEPS.reference };
  const [seconds, referenceSeconds] = [
    await timeToRest(setup, arm),
    await timeToRest({ ...setup, settings: plain }, arm),
  ];
  return {
    figures: { tensing: { seconds, referenceSeconds } },
    lines: [
      `a tensed arm's muscles rest after ${seconds.toFixed(2)} s (converged plain: ${referenceSeconds.toFixed(2)})`,
    ],
  };
}

async function bunnyPart(setup: SolverSetup): Promise<BenchResult> {
  const lattice = await loadBunny();
  const runs = { cycled: [] as Recovery[], plain: [] as Recovery[] };
  for (const kind of ['cycled', 'plain'] as const) {
    for (const substeps of BUNNY_SUBSTEPS[kind])
      runs[kind].push(await recoverBunny(setup, lattice, kind === 'cycled', substeps));
  }
  const quickest = (all: readonly Recovery[]): Recovery => all.reduce((best, run) => (run.ms < best.ms ? run : best));
  const on = quickest(runs.cycled);
  const off = quickest(runs.plain.filter(({ substeps }) => substeps === on.substeps));
  const tuned = quickest(runs.plain);
  const describe = (kind: string, { substeps, recovered, ms, ticks }: Recovery): string =>
    `bunny, ${kind}, ${substeps} substeps: ${recovered ? 'recovered in' : 'not recovered after'} ${ms.toFixed(0)} ms, ${ticks} ticks`;
  const ratio = (run: Recovery): string => `${run.recovered ? '' : 'over '}${(run.ms / on.ms).toFixed(1)}×`;
  const series = (name: string, { substeps, curve }: Recovery) => ({
    name: `${name}, substeps: ${substeps}`,
    points: curve,
  });
  return {
    figures: {
      bunnySpeedup: off.ms / on.ms,
      bunnySpeedupOverSubstepping: tuned.ms / on.ms,
      bunny: { tets: lattice.fill.length, ...runs },
    },
    lines: [
      ...runs.cycled.map((run) => describe('V-cycle', run)),
      ...runs.plain.map((run) => describe('plain', run)),
      `bunnySpeedup ${ratio(off)} with the V-cycle off; ${ratio(tuned)} against the best substepping`,
    ],
    plots: {
      bunny: {
        title: `A squashed bunny of ${lattice.fill.length} tets recovers`,
        x: { label: 'time to compute, ms', log: true },
        y: { label: 'distortion left' },
        series: [series('V-cycle', on), series('V-cycle off', off), series('best plain', tuned)],
      },
    },
  };
}

async function bodyPart(setup: SolverSetup, options: BenchOptions): Promise<BenchResult> {
  const subject = await loadSubject(options);
  const recording = await recordScene(subject, options.seconds ?? BODY_SECONDS);
  const reference = await recordSurfaces(setup, subject, recording, {
    multigrid: false,
    substeps: BODY_SUBSTEPS.reference,
  });
  async function trial(change: Partial<TissueSettings>): Promise<Trial> {
    const { surfaces, ...cost } = await recordSurfaces(setup, subject, recording, change);
    return { ...cost, errorMm: rmsDistanceMm(surfaces, reference.surfaces) };
  }
  const own = await trial({});
  const cycled = [own];
  const plain: Trial[] = [];
  for (const substeps of BODY_SUBSTEPS.cycled) if (substeps !== own.substeps) cycled.push(await trial({ substeps }));
  for (const substeps of BODY_SUBSTEPS.plain) plain.push(await trial({ multigrid: false, substeps }));
  cycled.sort((a, b) => a.substeps - b.substeps);

  // If no plain setting gets as close, it would take at least what the dearest one does.
  const matched = costOfError(plain, own.errorMm);
  const bodySpeedup = (matched ?? plain[plain.length - 1].msPerTick) / own.msPerTick;
  const describe = (kind: string, { substeps, errorMm, msPerTick }: Trial): string =>
    `body, ${kind}, ${substeps} substeps: ${errorMm.toFixed(2)} mm from ${reference.substeps} plain substeps, ${msPerTick.toFixed(1)} ms a tick`;
  const series = (name: string, trials: readonly Trial[]) => ({
    name,
    points: trials.map((t) => [t.msPerTick, t.errorMm] as const),
  });
  return {
    figures: { bodySpeedup, body: { scene: subject.scene.file, referenceSubsteps: reference.substeps, cycled, plain } },
    lines: [
      ...cycled.map((run) => describe('V-cycle', run)),
      ...plain.map((run) => describe('plain', run)),
      `bodySpeedup ${matched ? '' : 'over '}${bodySpeedup.toFixed(1)}× at ${own.errorMm.toFixed(2)} mm`,
    ],
    plots: {
      multigrid: {
        title: 'The walking body, with more and more substeps',
        x: { label: 'ms a tick', log: true },
        y: { label: 'rms distance from converged, mm', log: true },
        series: [series('V-cycle', cycled), series('V-cycle off', plain)],
      },
    },
  };
}
