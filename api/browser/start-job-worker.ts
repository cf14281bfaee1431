import type { StartJobWorker } from '../worker/channel.ts';
import { startWorker, workerFailure } from './embedded.ts';

export const startJobWorker: StartJobWorker = async (onMessage, onDeath) => {
  const worker = await startWorker(await import('embedded:worker/api/browser/job-worker.ts'));
  worker.onerror = (event) => {
    event.preventDefault();
    onDeath(workerFailure(event));
  };
  worker.onmessage = ({ data }) => {
    if (typeof data === 'string') navigator.locks.request(data, () => onDeath(new Error('It was ended.')));
    else onMessage(data as never);
  };
  return { post: (message, transfer) => worker.postMessage(message, transfer), stop: () => worker.terminate() };
};
