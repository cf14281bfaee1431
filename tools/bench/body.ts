import { Worker } from 'node:worker_threads';
import { nodePlatform } from '../../api/node/platform.ts';
import { Runtime } from '../../api/runtime.ts';
import { loadScene } from '../../api/scene.ts';
import { InputError } from '../../engine/core/errors.ts';
import { Profiler } from '../../engine/core/profiler.ts';
import { systemNames } from '../../engine/core/schedule.ts';
import { SKELETON_STEPS_PER_TICK, TICK_SECONDS } from '../../engine/core/time.ts';
import type { Multibody } from '../../engine/simulation/skeleton/multibody.ts';
import { KERNELS, launchesOf } from '../../engine/simulation/tissue/backend.ts';
import { CONTROL_SCHEDULE } from '../../systems/schedule.ts';
import { warn, withProgress } from '../cli/terminal.ts';
import { hardwareOf } from '../run/report.ts';
import { describeTimings } from '../run/timings.ts';
import { type Bench, type BenchOptions, median, percent, sceneOf } from './bench.ts';
import { countTraffic } from './traffic.ts';

const SECONDS = 2;
/** Until the JIT has done its work. */
const WARM_UP_TICKS = 30;
const CONTROL_SYSTEMS = systemNames(CONTROL_SCHEDULE);

/** Whole frames as a game has them: control, skeleton, tissue, and the surfaces for drawing. */
export const benchBody: Bench = async (options) => {
  const run = await playScene(options);
  const { frameMs, systems, stages, tets, substeps, backend, traffic } = run;
  const controlMs = CONTROL_SYSTEMS.reduce((sum, name) => sum + (systems[name]?.meanMs ?? 0), 0);
  const figures = {
    ...run,
    quality: options.quality,
    realTimeFactor: (1000 * TICK_SECONDS) / frameMs,
    contactSearchShare: systems['find-contacts']?.meanMs / run.frame.meanMs,
    nsPerTetSweep: (1e6 * stages.cycle?.meanMs) / (tets * substeps),
    controlOverBareSteps: controlMs / run.bareStepsMs,
    ...(backend === 'cpu' && { threads: await compareThreads(options) }),
  };
  const { threads } = figures;
  return {
    figures,
    lines: [
      describeTimings(run),
      `frameMs ${frameMs.toFixed(2)} (median) for ${tets} tets at ${options.quality} quality, in ${(run.bytes / 1e6).toFixed(0)} MB`,
      `${figures.nsPerTetSweep.toFixed(1)} ns a tet in each of ${substeps} V-cycles; the contact search is ${percent(figures.contactSearchShare, 0)} of the frame`,
      `counted for a GPU, a V-cycle moves ${traffic.bytesPerTet.toFixed(0)} bytes a tet, and uses ${percent(traffic.laneUse, 0)} of the lanes of ${traffic.workgroups} workgroups of ${traffic.lanes}`,
      `control and skeleton take ${figures.controlOverBareSteps.toFixed(1)} times MuJoCo's bare steps`,
      threads
        ? `two threads give ${threads.gain.toFixed(2)} times one, and ${threads.gainWhenBusy.toFixed(2)} beside a busy thread`
        : `${run.dispatches} dispatches a frame, and ${(run.callMs - controlMs).toFixed(2)} ms of JavaScript for the tissue`,
    ],
  };
};

async function compareThreads(options: BenchOptions) {
  const frameMs = async (threads: number) => (await playScene({ ...options, threads })).frameMs;
  const [oneMs, twoMs] = [await frameMs(1), await frameMs(2)];
  const busy = new Worker('for (;;);', { eval: true });
  const busyMs = await frameMs(2).finally(() => busy.terminate());
  return { oneMs, twoMs, busyMs, gain: oneMs / twoMs, gainWhenBusy: oneMs / busyMs };
}

async function playScene({ seconds = SECONDS, ...options }: BenchOptions) {
  const scene = await loadScene(nodePlatform, sceneOf(options), options);
  const runtime = new Runtime(nodePlatform, { onWarning: warn });
  try {
    const characters = await withProgress('preparing', (onProgress) => runtime.load(scene, { onProgress }));
    const { backend, components } = runtime.world;
    const tissues = characters.flatMap(({ entity }) => components.Anatomy.tissue[entity] ?? []);
    const packs = tissues.map(({ packed }) => packed);
    if (!backend || packs.length === 0) throw new InputError(scene.file, 'it has no tissue', 'Give a scene with some.');
    for (const character of characters) character.drawn = true;
    for (let tick = 0; tick < WARM_UP_TICKS; tick++) runtime.step();
    await runtime.finish();

    const ticks = Math.round(seconds / TICK_SECONDS);
    const profiler = new Profiler(ticks);
    const times = { call: [] as number[], frame: [] as number[], bare: [] as number[] };
    runtime.profiler = profiler;
    for (let tick = 0; tick < ticks; tick++) {
      const start = performance.now();
      runtime.step();
      times.call.push(performance.now() - start);
      await runtime.finish();
      times.frame.push(performance.now() - start);
      times.bare.push(characters.length * bareStepsMs(components.Physics.multibody[characters[0].entity]));
    }
    return {
      scene: scene.file,
      frameMs: median(times.frame),
      /** Until `step` returns, which on a GPU is before the work is done. */
      callMs: median(times.call),
      bareStepsMs: median(times.bare),
      frame: profiler.frame(),
      systems: profiler.systems(),
      stages: profiler.stages(),
      characters: characters.length,
      tets: packs.flatMap(({ muscles }) => muscles).reduce((sum, { tets }) => sum + tets.count, 0),
      substeps: packs[0].settings.substeps,
      settings: packs[0].settings,
      dispatches: [...new Set(packs)]
        .flatMap((packed) => KERNELS.map((kernel) => launchesOf(kernel, packed)))
        .reduce((a, b) => a + b),
      traffic: await countTraffic(tissues[0]),
      bytes: backend.bytes(),
      backend: backend.kind,
      adapter: hardwareOf(backend),
    };
  } finally {
    runtime.dispose();
  }
}

/** A tick's worth of `mj_step` on a copy of the skeleton's state, after one step that warms the copy. */
function bareStepsMs(multibody: Multibody | undefined): number {
  if (!multibody) return 0;
  const { mujoco, compiled } = multibody.model;
  const { dynamics } = multibody;
  const state = {
    qpos: dynamics.qpos.slice(),
    qvel: dynamics.qvel.slice(),
    qfrc_applied: dynamics.qfrc_applied.slice(),
  };
  const data = new mujoco.MjData(compiled);
  for (const name of ['qpos', 'qvel', 'qfrc_applied'] as const) data[name].set(state[name]);
  mujoco.mj_step(compiled, data);
  const start = performance.now();
  for (let step = 0; step < SKELETON_STEPS_PER_TICK; step++) mujoco.mj_step(compiled, data);
  const ms = performance.now() - start;
  data.delete();
  return ms;
}
