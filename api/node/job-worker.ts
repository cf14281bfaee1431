import { parentPort } from 'node:worker_threads';
import { readBody, writeBody } from '../../engine/formats/body-file.ts';
import type { Quality } from '../../engine/simulation/tissue/quality.ts';
import type { BodyRecipe } from '../platform.ts';
import { answer, type JobContext, type Request } from '../worker/channel.ts';
import { commonJobs } from '../worker/jobs.ts';
import type { BuildNews } from '../worker/workers.ts';
import { openCpu } from './backends.ts';
import { nodePlatform } from './platform.ts';

const jobs = {
  ...commonJobs((threads) => openCpu(threads, 1)),
  async buildBody({ recipe, quality }: { recipe: BodyRecipe; quality: Quality }, { tell, give }: JobContext) {
    const body = await nodePlatform.buildBody(recipe, {
      quality,
      onProgress: (share, step) => tell({ share, step } satisfies BuildNews),
      onWarning: (warning) => tell({ warning } satisfies BuildNews),
    });
    // A new body is thousands of small buffers, and one that is read is a few.
    return give(readBody(writeBody(body), 'the built body'));
  },
};

parentPort?.on('message', (request: Request) => answer(jobs, request, (...reply) => parentPort?.postMessage(...reply)));
