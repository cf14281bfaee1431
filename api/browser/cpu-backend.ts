import type { TissueBackend } from '../../engine/simulation/tissue/backend.ts';
import type { StartWorker } from '../../engine/simulation/tissue/cpu/backend.ts';
import { usefulThreads } from '../platform.ts';
import { startWorker, workerFailure } from './embedded.ts';

/** @param spared Cores that the default number of threads leaves to others. */
export async function openCpu(threads: number | undefined, spared = 0): Promise<TissueBackend> {
  const { createCpuBackend } = await import('../../engine/simulation/tissue/cpu/backend.ts');
  // Only an isolated page may share memory with a worker.
  if (!globalThis.crossOriginIsolated) return createCpuBackend();
  threads ??= usefulThreads(navigator.hardwareConcurrency - spared);
  return createCpuBackend({ threads, startWorker: startSolverThread });
}

const startSolverThread: StartWorker = async (context) => {
  const worker = await startWorker(await import('embedded:worker/api/browser/tissue-worker.ts'));
  await new Promise((resolve, reject) => {
    worker.onmessage = resolve;
    worker.onerror = (event) => reject(workerFailure(event));
    worker.postMessage(context);
  });
  return () => worker.terminate();
};
