import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { BackendChoice, TissueBackend } from '../../engine/simulation/tissue/backend.ts';
import type { StartWorker } from '../../engine/simulation/tissue/cpu/backend.ts';
import { openGpu } from '../open-gpu.ts';
import { MAX_USEFUL_THREADS } from '../platform.ts';
import { requestAdapter } from './dawn.ts';
import { packagePath } from './package-path.ts';

export async function openBackend(choice: BackendChoice, threads?: number): Promise<TissueBackend> {
  if (choice === 'gpu' || (choice === 'auto' && (await hasHardwareAdapter()))) return openGpu(await requestAdapter());
  const { createCpuBackend } = await import('../../engine/simulation/tissue/cpu/backend.ts');
  return createCpuBackend({ threads: threads ?? Math.min(availableParallelism(), MAX_USEFUL_THREADS), startWorker });
}

/** Asks in another process, because on a machine without a GPU, Dawn and its drivers fill stderr with complaints. */
async function hasHardwareAdapter(): Promise<boolean> {
  const [code] = await once(
    spawn(process.execPath, [packagePath('dist', 'probe-gpu.js')], { stdio: 'ignore' }),
    'exit',
  );
  return code === 0;
}

const startWorker: StartWorker = async (context) => {
  const worker = new Worker(packagePath('dist', 'tissue-worker.js'), { workerData: context });
  await once(worker, 'message');
  worker.unref();
  return () => void worker.terminate();
};
