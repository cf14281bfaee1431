import { basename, join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createRuntime, type Runtime, type Skin, type SkinModel, type SpawnOptions } from '../../api/node/index.ts';
import { packagePath } from '../../api/node/package-path.ts';
import { sum } from '../../engine/core/math.ts';
import { TICK_SECONDS } from '../../engine/core/time.ts';
import { withProgress } from '../cli/terminal.ts';
import { hardwareOf } from '../run/report.ts';
import { readCharacter } from '../run/skins.ts';
import { type Bench, median, percent } from './bench.ts';
import { charactersOf } from './flesh.ts';
import { measureWorker } from './worker.ts';

const CROWD = 10;
/** The tiers take turns, for so many rounds of so many frames, so that both meet the same machine. */
const ROUNDS = 7;
const FRAMES = { solver: 12, learned: 120, crowd: 24 };
/** Of each clip: ticks to settle in, and then to compare. */
const [SETTLE_TICKS, COMPARED_TICKS] = [12, 48];

/** No clip is trained on. These are recordings and a game's own where there is data, and else the shipped ones. */
function clipsToCompare(): string[] {
  const data = process.env.FASCICLE_DATA;
  if (!data)
    return ['walk', 'run', 'kick', 'deep-squat', 'overhead'].map((name) =>
      packagePath('assets', 'clips', `${name}.json`),
    );
  return [
    ...['walk_cmu_12_01', 'run_cmu_16_36_daz', 'kick_cmu_10_02_daz'].map((name) => join(data, 'motion', `${name}.bvh`)),
    ...['Punch_Cross', 'Jump_Land', 'Dance_Loop'].map(
      (name) => `${join(data, 'characters', 'human-base-animations.glb')}#${name}`,
    ),
  ];
}

const openRuntime = () => createRuntime({ backend: 'cpu', threads: 1, onWarning() {} });

async function spawnSkinned(runtime: Runtime, model: SkinModel | undefined, options: SpawnOptions) {
  const character = await runtime.spawn('follow', options);
  return { character, skin: await character.addSkin({ model }) };
}

/** What a game pays for a posed character with a skin, on one thread, with the learned model and with the solver. */
export const benchFrame: Bench = async (options) => {
  const files = charactersOf(options);
  const modelOf = async (file: string | undefined) => (file ? (await readCharacter(file)).model : undefined);
  const runtimes = { learned: await openRuntime(), crowd: await openRuntime(), solver: await openRuntime() };
  try {
    return await withProgress('measuring', async (progress) => {
      const model = await modelOf(files[0]);
      const start = await measureStart(runtimes.learned, model);
      const copy = await measureCopies(runtimes.crowd, model);
      await spawnSkinned(runtimes.solver, model, { quality: 'low' });
      const [learnedMs, crowdMs, solverMs] = timeFrames(runtimes);
      const worker = await measureWorker(model);
      const errors = [];
      for (const file of files) {
        const name = file ? basename(file) : 'the built-in skin';
        progress((errors.length + 1) / (files.length + 1), name);
        errors.push({ name, ...(await measureError(runtimes.solver, await modelOf(file))) });
      }
      const [frameRatio, crowdRatio] = [learnedMs / solverMs, crowdMs / learnedMs];
      const errorShare = Math.max(...errors.map((error) => error.errorShare));
      const hardware = hardwareOf(runtimes.solver.world.backend);
      return {
        figures: {
          learnedMs,
          solverMs,
          frameRatio,
          crowdMs,
          crowdRatio,
          ...copy,
          ...start,
          worker,
          errorShare,
          errors,
          hardware,
        },
        lines: [
          `a frame takes ${learnedMs.toFixed(2)} ms learned, and ${solverMs.toFixed(1)} ms with the solver at low quality: 1/${(1 / frameRatio).toFixed(1)}`,
          `${CROWD} learned characters take ${crowdMs.toFixed(1)} ms, ${crowdRatio.toFixed(1)} times one`,
          `another copy takes ${copy.copyMs.toFixed(0)} ms and ${copy.copyMegabytes.toFixed(2)} MB`,
          `the first muscles move after ${start.startMs.toFixed(0)} ms, and the longest task until then is ${start.longestTaskMs.toFixed(0)} ms`,
          ...Object.entries(worker).map(
            ([drawn, { aloneMs, withWorkerMs, ratio }]) =>
              `drawing ${drawn}, a worker leaves the calling thread ${withWorkerMs.toFixed(1)} of the solver's ${aloneMs.toFixed(1)} ms: ${percent(ratio)}`,
          ),
          ...errors.map(
            ({ name, motionMm, errorMm, errorShare, worstClipShare }) =>
              `${name}: the solver moves it ${motionMm.toFixed(2)} mm rms, and the model misses by ${errorMm.toFixed(2)}: ${percent(errorShare)}, and ${percent(worstClipShare)} in the worst clip`,
          ),
          `on ${hardware}`,
        ],
      };
    });
  } finally {
    for (const runtime of Object.values(runtimes)) runtime.dispose();
  }
};

/** It must come first, while nothing has been loaded or compiled. */
async function measureStart(runtime: Runtime, model: SkinModel | undefined) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  const nextTask = () => new Promise((resolve) => setTimeout(resolve, 2));
  delays.enable();
  await nextTask();
  const started = performance.now();
  await spawnSkinned(runtime, model, { quality: 'learned' });
  runtime.advance(TICK_SECONDS);
  const startMs = performance.now() - started;
  await nextTask();
  delays.disable();
  return { startMs, longestTaskMs: delays.max / 1e6 };
}

/** Leaves a crowd in the runtime. */
async function measureCopies(runtime: Runtime, model: SkinModel | undefined) {
  setFlagsFromString('--expose-gc');
  const collect: () => void = runInNewContext('gc');
  const held = () => {
    collect();
    collect();
    const { heapUsed, external } = process.memoryUsage();
    return heapUsed + external;
  };
  await spawnSkinned(runtime, model, { quality: 'learned' });
  const before = held();
  const times: number[] = [];
  for (let copy = 1; copy < CROWD; copy++) {
    const started = performance.now();
    await spawnSkinned(runtime, model, { quality: 'learned', start: 0.1 * copy, position: [copy, 0] });
    times.push(performance.now() - started);
  }
  return { copyMs: median(times), copyMegabytes: (held() - before) / times.length / 1e6 };
}

/** Milliseconds a frame: the median over the rounds, of each round's mean. */
function timeFrames(runtimes: Record<keyof typeof FRAMES, Runtime>): number[] {
  const names = ['learned', 'crowd', 'solver'] as const;
  const rounds = Array.from({ length: ROUNDS }, () =>
    names.map((name) => {
      const started = performance.now();
      for (let frame = 0; frame < FRAMES[name]; frame++) runtimes[name].advance(TICK_SECONDS);
      return (performance.now() - started) / FRAMES[name];
    }),
  );
  return names.map((_, i) => median(rounds.map((round) => round[i])));
}

/** Rms over every vertex, before skinning: the solver's from the bind shape, and the learned model's from the solver's. */
export async function measureError(runtime: Runtime, model: SkinModel | undefined, clips = clipsToCompare()) {
  for (const character of runtime.characters) character.despawn();
  // The built-in skin, as the model of both.
  const shared = model ?? (await spawnSkinned(runtime, model, { quality: 'learned' })).skin.model;
  const sums: { motion: number; error: number }[] = [];
  for (const clip of clips) {
    const [solver, learned] = [
      await spawnSkinned(runtime, shared, { clip }),
      await spawnSkinned(runtime, shared, { clip, quality: 'learned' }),
    ];
    const own = { motion: 0, error: 0 };
    for (let tick = -SETTLE_TICKS; tick < COMPARED_TICKS; tick++) {
      runtime.step();
      if (tick < 0) continue;
      own.motion += meanSquare(solver.skin, solver.skin.model) / COMPARED_TICKS;
      own.error += meanSquare(solver.skin, learned.skin) / COMPARED_TICKS;
    }
    sums.push(own);
    for (const { character } of [solver, learned]) character.despawn();
  }
  const [motionMm, errorMm] = (['motion', 'error'] as const).map(
    (key) => 1000 * Math.sqrt(sum(sums.map((own) => own[key])) / clips.length),
  );
  const worstClipShare = Math.max(...sums.map(({ motion, error }) => Math.sqrt(error / motion)));
  return { motionMm, errorMm, errorShare: errorMm / motionMm, worstClipShare };
}

function meanSquare({ meshes, scale }: Skin, other: Pick<Skin | SkinModel, 'meshes'>): number {
  const squares = meshes.map(({ positions }, mesh) =>
    sum(positions.map((x, i) => (x - other.meshes[mesh].positions[i]) ** 2)),
  );
  return (scale ** 2 * sum(squares)) / sum(meshes.map(({ positions }) => positions.length / 3));
}
