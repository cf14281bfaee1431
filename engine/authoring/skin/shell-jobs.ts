// The slow steps of putting a skin over tissue. Each takes and gives plain data, so that a worker can do it.

import { HUMAN_TABLES } from '../../../assets/human/index.ts';
import { type Poses, restPoses } from '../../core/geometry/poses.ts';
import { pause } from '../../core/pause.ts';
import type { Body } from '../../simulation/anatomy/body.ts';
import { createRetargeter } from '../../simulation/anatomy/retarget.ts';
import type { Figure } from '../../simulation/skeleton/figure.ts';
import { Drape, type Probes } from '../../simulation/skin/drape.ts';
import type { Envelope } from '../../simulation/skin/shell.ts';
import type { TissueBackend } from '../../simulation/tissue/backend.ts';
import { Tissue } from '../../simulation/tissue/tissue.ts';
import type { AnatomyModel } from '../../simulation/world.ts';
import { layOut } from '../human/layout.ts';
import { checkOptions, type HumanOptions } from '../human/options.ts';
import { buildShell, movingFirst } from './build-shell.ts';
import { buildEnvelope } from './envelope.ts';
import { fleshOf } from './flesh.ts';
import { clearanceProbes, shellProbes } from './probes.ts';

/** Ticks for which tissue is held in a pose, to learn how it lies there. */
const HOLD_TICKS = 24;
/** Metres. The shell is made once for a body, so fat acts on its heights and not on its shape. */
const SHELL_FAT = 0.004;

interface Built {
  readonly body: Body;
  readonly figure: Figure;
  readonly build: HumanOptions;
}

/** What a `Drape` is made of. */
type DrapeParts = readonly [Envelope, Probes, Float32Array];
/** Gives the one that runs now. */
type Backend = () => TissueBackend;

export const SHELL_JOBS = {
  async layShell(input: Built & AnatomyModel, backend: Backend) {
    const { body, figure } = input;
    const { envelope, count } = movingFirst(await buildEnvelope(humanOf(input), SHELL_FAT, 'coarse'));
    const flesh = fleshOf(body, envelope.bindPoses);
    const { probes, floor } = shellProbes(envelope, flesh, count);
    const parts: DrapeParts = [envelope, probes, floor];
    const held = { ...input, parts, figurePoses: envelope.figurePoses };
    const relaxed = await holdTissue({ ...held, activation: 0 }, backend);
    const tensed = await holdTissue({ ...held, activation: 1 }, backend);
    const swell = tensed.map((height, vertex) => height - relaxed[vertex]);
    return { shell: buildShell(envelope, body, flesh, figure, swell), parts, relaxed };
  },
  holdTissue,
  builtInSkin: (input: Built & { fat: number }) => buildEnvelope(humanOf(input), input.fat, 'fine'),
  clearanceProbes: async ({ body, skin, fat }: { body: Body; skin: Envelope; fat: number }) =>
    clearanceProbes(skin, fleshOf(body, skin.bindPoses), fat),
};

type ShellJobs = typeof SHELL_JOBS;

export type RunShellJob = <Job extends keyof ShellJobs>(
  job: Job,
  input: Parameters<ShellJobs[Job]>[0],
) => Promise<Awaited<ReturnType<ShellJobs[Job]>>>;

export const runShellJobsOn = (backend: Backend): RunShellJob =>
  ((job: keyof ShellJobs, input: never) => SHELL_JOBS[job](input, backend)) as RunShellJob;

const humanOf = ({ body, figure, build }: Built) => ({
  layout: layOut(HUMAN_TABLES, checkOptions(build)),
  figure,
  body,
});

/** The shell's heights over tissue that has been held in a pose. */
async function holdTissue(
  input: AnatomyModel & { figure: Figure; parts: DrapeParts; figurePoses: Poses; activation: number },
  backend: Backend,
): Promise<Float32Array> {
  const { body, packed, figure, parts, figurePoses, activation } = input;
  const poses = restPoses(body.rig.bones.length);
  createRetargeter(body, figure)(figurePoses, poses);
  const started = backend();
  const tissue = new Tissue(started, packed);
  try {
    tissue.activations.fill(activation);
    for (let tick = 0; tick < HOLD_TICKS; tick++) {
      tissue.step(poses);
      await pause();
    }
    const drape = new Drape(...parts);
    drape.lattice.set((await tissue.readShape()).positions);
    return drape.heights(poses).slice();
  } catch (error) {
    // A GPU has failed, and the tissue has moved to the CPU.
    if (backend() === started) throw error;
    return holdTissue(input, backend);
  } finally {
    tissue.dispose();
  }
}
