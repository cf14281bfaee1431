import { parentPort, workerData } from 'node:worker_threads';
import { nodePlatform } from '../../api/node/platform.ts';
import { writeBody } from '../../engine/formats/body-file.ts';
import type { BuildRequest, WorkerMessage } from './build-body.ts';

const { recipe, quality }: BuildRequest = workerData;
const tell = (event: WorkerMessage) => parentPort?.postMessage(event);

const body = await nodePlatform.buildBody(recipe, {
  quality,
  onProgress: (share, step) => tell({ share, step }),
  onWarning: (warning) => tell({ warning }),
});
tell({ bytes: writeBody(body) });
