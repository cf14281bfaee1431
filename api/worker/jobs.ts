// What a runtime's workers can be asked. One steps the tissue, and each step of building has another for as long as it takes.

import { type RunShellJob, runShellJobsOn } from '../../engine/authoring/skin/shell-jobs.ts';
import { readBody } from '../../engine/formats/body-file.ts';
import type { Body } from '../../engine/simulation/anatomy/body.ts';
import type { TissueBackend } from '../../engine/simulation/tissue/backend.ts';
import { packTissue } from '../../engine/simulation/tissue/packing/pack.ts';
import { type PlainPacked, plainPacked, revivePacked } from '../../engine/simulation/tissue/packing/plain.ts';
import type { TissueSettings } from '../../engine/simulation/tissue/settings.ts';
import { type Call, SolverServer } from '../../engine/simulation/tissue/worker/server.ts';
import type { JobContext } from './channel.ts';

export type CommonJobs = ReturnType<typeof commonJobs>;

/** @param openCpu Opens the platform's CPU back end on the worker's own thread. */
export function commonJobs(openCpu: (threads: number | undefined) => Promise<TissueBackend>) {
  let server: SolverServer;
  return {
    async openSolver(threads: number | undefined): Promise<string> {
      const backend = await openCpu(threads);
      server = new SolverServer(backend);
      return backend.adapter;
    },
    runBatch: async (calls: readonly Call[], { give }: JobContext) => give(await server.runBatch(calls)),
    readBody: ({ bytes, file }: { bytes: Uint8Array; file: string }, { give }: JobContext) =>
      give(readBody(bytes, file)),
    pack: ({ body, settings }: { body: Body; settings: TissueSettings }, { give }: JobContext) =>
      give(plainPacked(packTissue(body, settings))),
    async shell({
      job,
      input,
      packed,
    }: {
      job: Parameters<RunShellJob>[0];
      input: { body: Body };
      packed?: PlainPacked;
    }) {
      const backend = await openCpu(1);
      const whole = { ...input, packed: packed && revivePacked(packed, input.body) };
      return runShellJobsOn(() => backend)(job, whole as never);
    },
  };
}
