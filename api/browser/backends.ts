import type { BackendChoice, TissueBackend } from '../../engine/simulation/tissue/backend.ts';
import type { StartWorker } from '../../engine/simulation/tissue/cpu/backend.ts';
import { openGpu } from '../open-gpu.ts';
import { MAX_USEFUL_THREADS } from '../platform.ts';
import { startWorker, workerFailure } from './embedded.ts';

/** `auto` opens no device here, since the page's renderer could not draw from one that is not its own. */
export async function openBackend(choice: BackendChoice, threads?: number): Promise<TissueBackend> {
  if (choice === 'gpu') return openGpu(await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' }));
  const { createCpuBackend } = await import('../../engine/simulation/tissue/cpu/backend.ts');
  // Only an isolated page may share memory with a worker.
  if (!globalThis.crossOriginIsolated) return createCpuBackend();
  threads ??= Math.min(navigator.hardwareConcurrency, MAX_USEFUL_THREADS);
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
