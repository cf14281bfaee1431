import { parentPort } from 'node:worker_threads';
import type { Quality } from '../../engine/simulation/tissue/quality.ts';
import type { BodyRecipe } from '../platform.ts';
import { answer, type JobContext, type Request } from '../worker/channel.ts';
import { commonJobs } from '../worker/jobs.ts';
import type { BuildNews } from '../worker/workers.ts';
import { openCpu } from './backends.ts';
import { nodePlatform } from './platform.ts';

const jobs = {
  ...commonJobs((threads) => openCpu(threads, 1)),
  buildBody: ({ recipe, quality }: { recipe: BodyRecipe; quality: Quality }, { tell }: JobContext) =>
    nodePlatform.buildBody(recipe, {
      quality,
      onProgress: (share, step) => tell({ share, step } satisfies BuildNews),
      onWarning: (warning) => tell({ warning } satisfies BuildNews),
    }),
};

parentPort?.on('message', (request: Request) => answer(jobs, request, (...reply) => parentPort?.postMessage(...reply)));
