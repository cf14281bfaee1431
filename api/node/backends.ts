import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { TissueBackend } from '../../engine/simulation/tissue/backend.ts';
import type { StartWorker } from '../../engine/simulation/tissue/cpu/backend.ts';
import { openGpu } from '../open-gpu.ts';
import { type Platform, usefulThreads } from '../platform.ts';
import type { StartJobWorker } from '../worker/channel.ts';
import { requestAdapter } from './dawn.ts';
import { packagePath } from './package-path.ts';

export const openBackend: Platform['openBackend'] = async (choice, threads, cpu = openCpu) => {
  if (choice === 'gpu' || (choice === 'auto' && (await hasHardwareAdapter()))) return openGpu(await requestAdapter());
  return cpu(threads);
};

/** @param spared Cores that the default number of threads leaves to others. */
export async function openCpu(threads: number | undefined, spared = 0): Promise<TissueBackend> {
  const { createCpuBackend } = await import('../../engine/simulation/tissue/cpu/backend.ts');
  return createCpuBackend({ threads: threads ?? usefulThreads(availableParallelism() - spared), startWorker });
}

export const startJobWorker: StartJobWorker = async (onMessage, onDeath) => {
  // A flag of the host's, such as --input-type, could stop it from starting.
  const worker = new Worker(packagePath('dist', 'job-worker.js'), { execArgv: [] });
  worker.on('message', (message) => onMessage(message as never)).on('error', onDeath);
  worker.on('exit', (code) => onDeath(new Error(`It ended with code ${code}.`)));
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    hold: (isNeeded) => (isNeeded ? worker.ref() : worker.unref()),
    stop: () => void worker.terminate(),
  };
};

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
