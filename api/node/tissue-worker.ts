import { parentPort, workerData } from 'node:worker_threads';
import { SolverThread } from '../../engine/simulation/tissue/cpu/thread.ts';

const thread = await SolverThread.join(workerData);
parentPort?.postMessage('ready');
thread.serve();
